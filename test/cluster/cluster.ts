import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { expect, onTestFailed, onTestFinished, vi } from "vitest";
import { type Scratch, scratch } from "../support/scratch.ts";

/** This namespace's end of the link to the worker that can be cut off. */
export const NEAR = "10.77.0.1";

export const until = (condition: () => unknown, timeout = 240_000) =>
  vi.waitFor(async () => expect(await condition(), `${condition}`).toBeTruthy(), { timeout, interval: 500 });

export const sh = ({ dir, env }: Pick<Scratch, "dir" | "env">, command: string) =>
  execFileSync("bash", ["-ec", command], { cwd: dir, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });

export function start(ws: Scratch, [program, ...args]: string[], env = {}) {
  const child = spawn(program, args, { cwd: ws.dir, env: { ...ws.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const started = { child, stdout: "", stderr: "", ended: once(child, "close").then(([code]) => code) };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (started[name] += text));
  onTestFinished(() => void child.kill("SIGKILL"));
  onTestFailed(() => console.log(`${args.join(" ").slice(-200)}\n${started.stderr.slice(-2500)}`));
  return started;
}

export const planproof = (...args: string[]) => [process.execPath, process.env.CLUSTER_BINARY, ...args];

/** A real server that keeps its state in a file, and asks for a new history early. */
export function temporal() {
  const names = Object.keys(networkInterfaces()).filter((name) => name !== "lo");
  if (names.length > 0) throw new Error("Run this through `npm run test:cluster`, which isolates the network.");
  const ws = scratch();
  const env = { TEMPORAL_VERSION_CHECK_DISABLED: "1" };
  sh(ws, "ip link set lo up");
  const cli = (words: string) => sh(ws, `temporal ${words} --address 127.0.0.1:7233`);
  let server: ReturnType<typeof start>;
  return {
    cli,
    async up() {
      const flags =
        "--headless --ip 0.0.0.0 --db-filename db --dynamic-config-value limit.historyCount.suggestContinueAsNew=300";
      server = start(ws, ["temporal", "server", "start-dev", ...flags.split(" ")], env);
      await until(() => cli("operator namespace describe -n default"), 90_000);
    },
    async kill() {
      server.child.kill("SIGKILL");
      await server.ended;
    },
  };
}

/** A bare remote with one commit, and a function that gives a clone with a home of its own. */
export function sharedRemote() {
  const ws = scratch({ "README.md": "x\n" });
  const bare = join(ws.root, "remote.git");
  sh(
    ws,
    `git init -qb main; git add .; git -c user.name=T -c user.email=t@example.com commit -qm Begin; git clone -q --bare . ${bare}`,
  );
  function clone() {
    const machine = scratch();
    sh(machine, `git clone -q ${bare} .`);
    return machine;
  }
  return { clone, bare: { ...ws, dir: bare } };
}

/** A further network namespace, joined to this one by a link that can be cut. `port` on loopback is offered over it. */
export async function farSide(port: number) {
  const ws = scratch();
  const holder = start(ws, ["unshare", "-n", "sh", "-c", "echo ready; exec sleep 3600"]);
  await until(() => holder.stdout);
  const inside = ["nsenter", "-n", "-t", `${holder.child.pid}`];
  sh(
    ws,
    `ip link add name near type veth peer name far netns ${holder.child.pid}
    ip addr add ${NEAR}/24 dev near; ip link set near up
    ${inside.join(" ")} sh -ec 'ip addr add 10.77.0.2/24 dev far; ip link set far up; ip link set lo up'`,
  );
  const relay = createServer((socket) => {
    const onward = connect(port, "127.0.0.1").on("error", () => socket.destroy());
    socket
      .on("error", () => onward.destroy())
      .pipe(onward)
      .pipe(socket);
  }).listen(port, NEAR);
  onTestFinished(() => void (relay.close() && sh(ws, "ip link del near || true")));
  return { inside, link: (state: "up" | "down") => sh(ws, `ip link set near ${state}`) };
}
