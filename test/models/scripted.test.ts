import { expect, it } from "vitest";
import { scriptedModel } from "../../src/models/scripted.ts";

it("plays its script with ids that the history lacks, then says that it is done", async () => {
  const model = scriptedModel([{ text: "Reading.", calls: [{ name: "read" }] }]);
  const events = [];
  const messages = [{ role: "assistant", text: "", calls: [{ id: "call_2", name: "read", arguments: "{}" }] }];
  const request = {
    system: "",
    tools: [],
    messages,
    signal: new AbortController().signal,
    onEvent: (event) => events.push(event.text),
  };
  const { message } = await model.reply(request);
  messages.push(message);
  await model.reply(request);
  expect(message.calls).toEqual([{ id: "call_3", name: "read", arguments: "{}" }]);
  expect(events).toEqual(["Reading.", "All done."]);
  expect(model.requests.map((seen) => seen.messages.length)).toEqual([1, 2]);
});
