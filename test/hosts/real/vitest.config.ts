import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/hosts/real/*.real.ts"],
    globalSetup: ["test/hosts/real/download.ts"],
    testTimeout: 180_000,
    fileParallelism: false,
  },
});
