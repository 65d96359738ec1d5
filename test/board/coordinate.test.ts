import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_STYLE } from "../../src/text/style.ts";
import { createWorkersView } from "../../src/ui/workers.ts";
import { coordinate } from "../../src/work/parallel/coordinate.ts";

const tasks = fc.array(fc.record({ refusals: fc.nat(3), isDone: fc.boolean(), back: fc.nat(3) }), { maxLength: 12 });

test("in any order of events, each task ends once, within the limits on agents, merges and rounds", () =>
  fc.assert(
    fc.asyncProperty(fc.scheduler(), tasks, fc.integer({ min: 1, max: 4 }), async (scheduler, all, jobs) => {
      const [taken, merged, ended] = [new Set<number>(), new Set<number>(), []];
      const busy = { attempt: 0, merge: 0, other: 0 };
      async function pause(step: keyof typeof busy, most: number) {
        expect(++busy[step]).toBeLessThanOrEqual(most);
        await scheduler.schedule(Promise.resolve());
        busy[step]--;
      }
      const isReady = (id: number) => !all[id].back || id < all[id].back || merged.has(id - all[id].back);
      const steps = {
        async take(count) {
          const ids = [...all.keys()].filter((id) => !taken.has(id) && isReady(id)).slice(0, count);
          for (const id of ids) taken.add(id);
          await pause("other", 99);
          return ids;
        },
        async attempt({ id, sentBack }) {
          await pause("attempt", jobs);
          return { id, round: sentBack ? sentBack.work.round + 1 : 0, isDone: all[id].isDone };
        },
        async merge(queue) {
          await pause("merge", 1);
          const kindOf = ({ id, round }) => (round < all[id].refusals ? "refused" : "merged");
          return queue.slice(-2).map((work) => ({ id: work.id, kind: kindOf(work) }));
        },
        async end({ id }, result) {
          await pause("other", 99);
          ended.push(id);
          if (result?.kind === "merged") merged.add(id);
        },
      };
      await scheduler.waitFor(coordinate(steps, jobs));
      expect(ended.sort((a, b) => a - b)).toEqual([...all.keys()].filter(isReady));
      expect(merged).toEqual(new Set(ended.filter((id) => all[id].isDone && all[id].refusals < 3)));
    }),
    { seed: 16, numRuns: 200 },
  ));

test("the live view erases as many rows as it drew, and keeps them within the screen", () => {
  const written = [];
  const screen = { write: (text) => written.push(text), columns: 40, rows: 4 };
  const view = createWorkersView(screen, { style: NO_STYLE, language: "en" }, true);
  for (const id of [1, 2, 3])
    view.onProgress({ type: "task_state", task: { id, text: `\x1b[2J${"宽".repeat(50)}` }, state: "working" });
  view.print(["note"]);
  view.close();
  const lines = written[0].split("\n");
  expect([lines[0], lines[3], written[1]]).toEqual(["note", "  +1", "\x1b[3A\r\x1b[J"]);
  expect(lines[1].length).toBeLessThan(30);
  expect(written[0]).not.toContain("\x1b[2J");
});
