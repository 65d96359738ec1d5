// The calls that a scripted model makes, for both the in-process model and the scripted server.
export const call = (name: string, input: Record<string, unknown> = {}) => ({ name, input });
export const reply = (...calls: ReturnType<typeof call>[]) => ({ calls });
export const plan = (...tasks: unknown[]) => call("todo_create", { tasks });
export const set = (task_id: number, new_status: string, more = {}) =>
  call("todo_update", { task_id, new_status, ...more });
export const done = (id: number) => set(id, "completed");
export const write = (path: string, content = "x\n") => call("write_file", { path, content });
export const read = (path: string) => call("read_file", { path });
export const bash = (command: string) => call("bash", { command });
export const ask = (question: string) => call("ask_user", { question });
export const makes = (file: string) => ({ text: `Create ${file}`, check: `test -f ${file}` });
