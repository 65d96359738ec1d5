import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { isRecord, parseJson } from "../text/json.ts";

/** Namespaces that outlive one command, so that a later command can reach, or stop, a server from an earlier one. */
export interface Namespaces {
  /** Goes before a command line, to run it in these namespaces. */
  enter: string[];
  /** The mount points that every command inherits, spelled as in an fstab. */
  mountPoints(): Set<string>;
  /** Ends every process in them. The harness's own death does the same. */
  close(): Promise<void>;
}

interface Programs {
  bwrap: string;
  nsenter: string;
  bash: string;
}

/** Resolves to nothing where the namespaces cannot be made. */
export function openNamespaces({ bwrap, nsenter, bash }: Programs, network: boolean): Promise<Namespaces | undefined> {
  const kinds = ["user", "pid", "ipc", ...(network ? [] : ["net"])];
  // `mount` serves only root. Commands run one namespace further in, as the user again.
  const settings = ["--dev-bind", "/", "/", "--proc", "/proc", "--uid", "0", "--gid", "0"];
  // The holder is the first process of the namespace, and lives until its input closes. It reaps orphans meanwhile.
  const hold = [bash, "--norc", "-c", "echo; read -r _"];
  const args = [...kinds.map((kind) => `--unshare-${kind}`), ...settings, "--as-pid-1", "--info-fd", "2", ...hold];
  const holder = spawn(bwrap, args, { env: {}, cwd: "/", detached: true });
  holder.stdin.on("error", () => {});
  const closed = new Promise<void>((resolve) => holder.once("close", () => resolve()).once("error", () => resolve()));
  const isReady = new Promise<void>((resolve) => holder.stdout.once("data", () => resolve()));
  const pid = new Promise<number>((resolve) => {
    let text = "";
    holder.stderr.on("data", (chunk: Buffer) => {
      text += chunk.toString();
      const info = parseJson(text);
      if (isRecord(info) && typeof info["child-pid"] === "number") resolve(info["child-pid"]);
    });
  });
  const opened = Promise.all([pid, isReady]).then(([target]): Namespaces => {
    holder.stdout.destroy();
    holder.stderr.destroy();
    holder.unref();
    return {
      enter: [nsenter, `--target=${target}`, "--preserve-credentials", "--mount", ...kinds.map((kind) => `--${kind}`)],
      mountPoints(): Set<string> {
        const lines = readFileSync(`/proc/${target}/mountinfo`, "utf8").split("\n");
        return new Set(lines.flatMap((line) => line.split(" ")[4] ?? []));
      },
      close(): Promise<void> {
        holder.ref();
        holder.stdin.end();
        return closed;
      },
    };
  });
  return Promise.race([opened, closed.then(() => undefined)]);
}
