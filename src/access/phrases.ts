import type { Phrase } from "../text/phrase.ts";

export const NOT_LINUX: Phrase = {
  en: "--sandbox needs bubblewrap, which exists only on Linux and WSL 2. Run Planproof in a container, or leave the flag out.",
  zh: "--sandbox 依赖 bubblewrap，仅支持 Linux 和 WSL 2。请在容器中运行 Planproof，或去掉此选项。",
};

export const NO_BUBBLEWRAP: Phrase = {
  en: "--sandbox needs bubblewrap, but there is no bwrap on the PATH. Install it: apt install bubblewrap, dnf install bubblewrap or pacman -S bubblewrap.",
  zh: "--sandbox 依赖 bubblewrap，但在 PATH 中找不到 bwrap。请先安装：apt install bubblewrap、dnf install bubblewrap 或 pacman -S bubblewrap。",
};

export const cannotStart = (cause: string): Phrase => ({
  en: `--sandbox cannot start bubblewrap (${cause}). It needs unprivileged user namespaces: see the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone, on Ubuntu an AppArmor profile for bwrap, and in a container its seccomp profile.`,
  zh: `--sandbox 无法启动 bubblewrap（${cause}）。它需要非特权用户命名空间：请检查 sysctl 的 user.max_user_namespaces 和 kernel.unprivileged_userns_clone；在 Ubuntu 上需为 bwrap 添加 AppArmor 配置；在容器中请检查 seccomp 配置。`,
});

export const tooScattered = (limit: number): Phrase => ({
  en: `The protected files need more than ${limit} mounts in the sandbox. Protect whole folders, as in --protect 'test/**'.`,
  zh: `受保护的文件过于分散，沙箱需要的挂载点超过了 ${limit} 个。请改为保护整个目录，例如 --protect 'test/**'。`,
});
