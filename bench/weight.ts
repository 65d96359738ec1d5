// What Planproof weighs on the wire and on the disk.
import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { startModelServer } from "../test/support/model-server.ts";
import { installPeer, isPeer, npmInstall, PROMPT } from "./contenders.ts";
import { type Findings, figure, table } from "./figures.ts";
import { BINARY, newPlace, ROOT, runNode } from "./place.ts";
import type { Terms } from "./race.ts";

const PROTOCOLS = { "Chat Completions": "compat/scripted", Messages: "anthropic", Responses: "openai" };

async function firstRequestBytes(scratch: string, model: string, flags: readonly string[]): Promise<number> {
  const server = await startModelServer();
  try {
    const args = [BINARY, "run", "--model", model, "--base-url", server.url, ...flags, PROMPT];
    await runNode({ ...newPlace(scratch), env: { PLANPROOF_API_KEY: "dummy-key" } }, args);
    return server.requests[0]?.bytes ?? Number.NaN;
  } finally {
    await server.close();
  }
}

export async function measureRequest({ scratch }: Terms): Promise<Findings> {
  const sizes: { protocol: string; whole: number; planning: number }[] = [];
  for (const [protocol, model] of Object.entries(PROTOCOLS)) {
    const whole = await firstRequestBytes(scratch, model, []);
    sizes.push({ protocol, whole, planning: whole - (await firstRequestBytes(scratch, model, ["--plan", "off"])) });
  }
  const limits = [
    ["Default first request", "whole", 8000],
    ["Of which planning", "planning", 2500],
  ] as const;
  return {
    verdicts: limits.map(([measure, part, limit]) => {
      const most = Math.max(...sizes.map((size) => size[part]));
      return {
        measure,
        target: `at most ${figure(limit)} bytes`,
        result: `${figure(most)} bytes`,
        isMet: most <= limit,
      };
    }),
    details: table(
      ["First request", "Bytes", "Of which planning"],
      sizes.map(({ protocol, whole, planning }) => [protocol, figure(whole), figure(planning)]),
    ),
  };
}

/** The space that it takes on the disk, as `du` counts it. */
function mebibytesIn(path: string): number {
  const stats = lstatSync(path);
  const inside = stats.isDirectory() ? readdirSync(path) : [];
  return inside.reduce((sum, name) => sum + mebibytesIn(join(path, name)), stats.blocks / 2048);
}

/** It needs the registry, so it runs before the network is cut off. */
export async function measureSize({ scratch, contenders }: Terms): Promise<Findings> {
  const { home, cwd } = newPlace(scratch);
  execFileSync("npm", ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", home], { cwd: ROOT });
  npmInstall(
    cwd,
    readdirSync(home).map((tarball) => join(home, tarball)),
  );
  const size = mebibytesIn(join(cwd, "node_modules"));
  const peers = contenders.filter(isPeer).map((peer) => [peer.title, figure(mebibytesIn(installPeer(peer)), 1)]);
  return {
    verdicts: [
      { measure: "Installed size", target: "at most 45 MiB", result: `${figure(size, 1)} MiB`, isMet: size <= 45 },
    ],
    details: table(["Installed", "MiB"], [["Planproof", figure(size, 1)], ...peers]),
  };
}
