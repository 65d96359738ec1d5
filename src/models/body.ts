import type { Message } from "./model.ts";

const ESCAPES = /\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)/gi;

/** A JSON text with each escaped lone surrogate replaced, since providers answer one with a 400. */
export const wellFormed = (json: string): string =>
  /\\ud/i.test(json) ? json.replace(ESCAPES, (found, lone) => (lone ? "\\ufffd" : found)) : json;

export const toJson = (value: unknown): string => wellFormed(JSON.stringify(value));

const COMMA = Buffer.from(",");
const END = Buffer.from("]}");

/** The pieces of a list's items, with commas between them. Empty items are left out. */
export function joined(items: readonly Buffer[]): Buffer[] {
  const pieces: Buffer[] = [];
  for (const item of items) {
    if (item.length === 0) continue;
    if (pieces.length > 0) pieces.push(COMMA);
    pieces.push(item);
  }
  return pieces;
}

/**
 * Makes request bodies: `fields`, and then under `key` a list that is already encoded. The pieces that a body shares
 * with the last one are not copied singly, which for thousands of them costs more than the round. With `isAlone`, no
 * earlier body is in use, so one that only adds to the last goes on in its memory, and a long job leaves no garbage.
 */
export function createBodyMaker(
  key: string,
): (fields: { model: string }, list: readonly Buffer[], isAlone?: boolean) => Buffer {
  let last: { head: Buffer; list: readonly Buffer[]; room: Buffer } = { head: END, list: [], room: END };
  return (fields, list, isAlone = false) => {
    let shared = 0;
    let sharedBytes = 0;
    for (const piece of list) {
      if (piece !== last.list[shared]) break;
      shared += 1;
      sharedBytes += piece.length;
    }
    const head = Buffer.from(`${toJson(fields).slice(0, -1)},"${key}":[`);
    const rest = Buffer.concat([...list.slice(shared), END]);
    const size = head.length + sharedBytes + rest.length;
    const onlyAdds = isAlone && shared === last.list.length && head.equals(last.head);
    let { room } = last;
    if (!onlyAdds || size > room.length) {
      room = Buffer.allocUnsafe(onlyAdds ? 2 * size : size);
      last.room.copy(room, head.copy(room), last.head.length, last.head.length + sharedBytes);
    }
    rest.copy(room, size - rest.length);
    last = { head, list, room };
    return room.subarray(0, size);
  };
}

export interface WireCache {
  /** Each message is encoded once, so a round costs one copy of the history and no more. */
  of(message: Message): Buffer;
  clear(): void;
  /** From now on these messages go without their `replay`. Says whether that changes any of them. */
  dropReplay(messages: readonly Message[]): boolean;
}

export function createWireCache(encode: (message: Message) => string): WireCache {
  let cache = new WeakMap<Message, Buffer>();
  const bare = new WeakSet<Message>();
  return {
    of(message): Buffer {
      let bytes = cache.get(message);
      if (!bytes) {
        bytes = Buffer.from(
          encode(message.role === "assistant" && bare.has(message) ? { ...message, replay: undefined } : message),
        );
        cache.set(message, bytes);
      }
      return bytes;
    },
    clear(): void {
      cache = new WeakMap();
    },
    dropReplay(messages): boolean {
      const changed = messages.filter(
        (message) => message.role === "assistant" && message.replay && !bare.has(message),
      );
      for (const message of changed) {
        bare.add(message);
        cache.delete(message);
      }
      return changed.length > 0;
    },
  };
}
