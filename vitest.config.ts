import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";

const TESTS = "test/**/*.test.ts";

/** A file that replaces a module needs a process of its own. The others share theirs, and so load the source once. */
const mocking = readdirSync(join(import.meta.dirname, "test"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".test.ts"))
  .map((path) => `test/${path}`)
  .filter((path) => readFileSync(join(import.meta.dirname, path), "utf8").includes("vi.mock("));

// With this set, each Node.js process parses every root certificate, and takes three times as long to start.
// Tests start thousands, and connect only to their own servers.
delete process.env.NODE_EXTRA_CA_CERTS;

const plugins: Plugin[] = [
  {
    name: "markdown-as-text",
    transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)};` : undefined),
  },
];
const limits = { testTimeout: 90_000, hookTimeout: 90_000 };

export default defineConfig({
  test: {
    // Many tests wait for a timer or a terminal, which leaves room for one more worker than there are cores.
    // The projects must not inherit this, or it would outrank --maxWorkers.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        plugins,
        test: { ...limits, name: "shared", include: [TESTS], exclude: mocking, isolate: false, unstubEnvs: true },
      },
      { plugins, test: { ...limits, name: "alone", include: mocking } },
    ],
  },
});
