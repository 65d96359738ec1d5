import { isRecord, parseJson, parseLooseJson } from "../text/json.ts";
import type { Message, ToolCall } from "./model.ts";
import type { Draft } from "./protocol.ts";
import { UNNAMED_TOOL } from "./wording.ts";

/** Nine letters and digits is the one form of id that every provider takes. */
const ID_LENGTH = 9;
const ID_SPACE = 36 ** ID_LENGTH;
const asId = (number: number): string => number.toString(36).padStart(ID_LENGTH, "0");

/** The id itself where it has the `form` that a provider wants, or else always the same stand-in. */
export function idIn(form: RegExp, id: string): string {
  if (form.test(id)) return id;
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(id)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return asId(Number(hash % BigInt(ID_SPACE)));
}

/** A model can call a name that no tool could have. Sent back as it is, that would get a 400 for ever. */
export const validName = (name: string): string => name.replace(/[^\w-]/g, "_").slice(0, 64);

function settleArguments(text: string, mayBeCut: boolean): Pick<ToolCall, "arguments" | "fault"> {
  if (isRecord(parseJson(text))) return { arguments: text };
  const once = parseLooseJson(text);
  const value = typeof once === "string" ? parseLooseJson(once) : once;
  if (isRecord(value)) return { arguments: JSON.stringify(value) };
  if (mayBeCut) return { arguments: "{}", fault: "cut_off" };
  const isEmpty = text.trim() === "" || once === "" || once === null;
  return isEmpty ? { arguments: "{}" } : { arguments: "{}", fault: "not_json" };
}

/** Makes a draft's calls fit to store. It remembers ids, so they stay unique after compaction has dropped a message. */
export function createCallSettler(): (draft: Draft, history: readonly Message[]) => ToolCall[] {
  const taken = new Set<string>();
  const counted = new WeakSet<Message>();
  return ({ calls, stop }, history) => {
    // A history grows only at its end, so all before a message that was counted has been counted too.
    for (const message of history.slice(history.findLastIndex((each) => counted.has(each)) + 1)) {
      counted.add(message);
      if (message.role === "assistant") for (const { id } of message.calls) taken.add(id);
    }
    return calls.map((call, index) => {
      let { id } = call;
      while (!id.trim() || taken.has(id)) id = asId(Math.floor(Math.random() * ID_SPACE));
      taken.add(id);
      const mayBeCut = index === calls.length - 1 && (stop === "length" || stop === "refusal");
      return { id, name: call.name || UNNAMED_TOOL, ...settleArguments(call.arguments, mayBeCut) };
    });
  };
}
