import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

/** Each starts a command in a new network namespace that has loopback alone. */
const WRAPPERS: [string, ...string[]][] = [
  ["bwrap", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/", "--"],
  ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
];

export const findWrapper = (): [string, ...string[]] | undefined =>
  WRAPPERS.find(([command, ...args]) => spawnSync(command, [...args, "true"]).status === 0);

export const hasLoopbackAlone = (): boolean =>
  Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal));
