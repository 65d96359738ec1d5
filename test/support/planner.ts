import { execFileSync } from "node:child_process";
import type { Surroundings } from "../../src/planner/context.ts";
import type { PlannerEvent, PlannerOptions } from "../../src/planner/options.ts";
import { openPlanner } from "../../src/planner/planner.ts";
import { scratch } from "./scratch.ts";

type Options = PlannerOptions & { files?: Record<string, string>; surroundings?: Surroundings };

/** A planner over a real workspace, with the moves that a model and its tools would make. */
export function planning({ files, surroundings = {}, ...options }: Options = {}, ws = scratch(files)) {
  const events: PlannerEvent[] = [];
  const planner = openPlanner(
    { cwd: ws.dir, allow: ["*"], onEvent: (event) => events.push(event), ...options },
    surroundings,
  );
  const call = async (name: string, input: unknown) => (await planner.call(name, input)).text;
  const set = (task_id: number, new_status: string, more = {}) => call("todo_update", { task_id, new_status, ...more });
  return {
    ws,
    planner,
    events,
    call,
    set,
    done: (id: number) => set(id, "completed"),
    plan: (...tasks: unknown[]) => call("todo_create", { tasks }),
    list: (todos: unknown[], more = {}) => call("todo_write", { todos, ...more }),
    statuses: () => planner.tasks.map((task) => task.status),
    /** Returns the refusal, if there is one. */
    async write(path: string, content = "x\n") {
      const refusal = await planner.beforeTool({ effect: "write", path });
      if (!refusal) ws.put(path, content);
      return refusal;
    },
    async sh(command: string) {
      const refusal = await planner.beforeTool({ effect: "run" });
      if (!refusal) execFileSync("bash", ["-c", command], { cwd: ws.dir, env: ws.env });
      return refusal;
    },
    /** Stops until the gate lets the turn end. */
    async finish() {
      const sendBacks: string[] = [];
      for (let note = await planner.beforeFinish(); note; note = await planner.beforeFinish()) {
        if (sendBacks.push(note) > 10) throw new Error("The finish gate never lets go.");
      }
      return { ...(await planner.endTurn()), sendBacks };
    },
  };
}
