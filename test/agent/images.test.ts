import { describe, expect, onTestFinished, test } from "vitest";
import { connectModel } from "../../src/models/connect.ts";
import { thaw } from "../formats/samples.ts";
import { KEY, runScripted, scriptedAgent } from "../support/agent.ts";
import { startModelServer } from "../support/model-server.ts";
import { read, reply } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const GIF = Buffer.from("GIF89a\x01\0\x01\0").toString("base64");
const files = { "shot.jpg": Buffer.from(PIXEL, "base64"), "bad.gif": Buffer.from(GIF, "base64"), "a.txt": "a" };
const png = { mediaType: "image/png", data: PIXEL };
const URL = `data:image/png;base64,${PIXEL}`;

async function served(name, script, options = {}) {
  const server = await startModelServer(script, { rewrites: options.rewrites });
  onTestFinished(() => server.close());
  const open = (more) =>
    scriptedAgent([], { model: connectModel({ model: name, apiKey: KEY, baseUrl: server.url, env: {} }), ...more });
  const ws = scratch(files);
  return { server, open, ...(await open({ ws, home: ws.home })) };
}

describe.each([
  ["anthropic/m", { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } }],
  ["openai/m", { type: "input_image", image_url: URL, detail: "auto" }],
  ["compat/m", { type: "image_url", image_url: { url: URL } }],
  ["compat/mistral", { type: "image_url", image_url: { url: URL } }],
])("%s", (name, part) => {
  test("sees the images of a request and of read_file, and the same after a resume", async () => {
    const { server, open, agent, ws } = await served(name, [reply(read("shot.jpg"), read("a.txt"))]);
    await agent.run("Compare", { images: [png] });
    await agent.close();
    await (await open({ ws, home: ws.home, resume: agent.conversation })).agent.run("And now?");
    const bodies = server.requests.map(({ raw }) => raw.replaceAll(',"cache_control":{"type":"ephemeral"}', ""));
    expect(bodies.map((body) => body.split(JSON.stringify(part)).length - 1)).toEqual([1, 2, 2]);
    expect(bodies[2].startsWith(bodies[1].slice(0, -"]}".length))).toBe(true);
    expect(server.faults).toEqual([]);
  });
});

test.each([
  [400, "unknown variant, expected `text`"],
  [404, "No endpoints found that support image input"],
  [413, "Request Entity Too Large"],
  [500, "image input is not supported"],
])("a model that answers an image with %i is told that it cannot see, and goes on", async (status, message) => {
  const refusal = { status, body: JSON.stringify({ error: { message } }) };
  const { server, agent, events } = await served("compat/m", ({ raw }) => (raw.includes(PIXEL) ? refusal : undefined), {
    rewrites: true,
  });
  expect((await agent.run("What is this?", { images: [png] })).answer).toBe("All done.");
  expect(server.requests[1].latest).toMatch(/What is this\?\n\[You cannot see/);
  await agent.run("Never mind");
  expect(server.requests).toHaveLength(3);
  expect(events.filter(({ type }) => type === "warning")).toHaveLength(1);
});

test("a refused image takes no accepted one with it", async () => {
  const script = ({ raw }, index) => (raw.includes(GIF) ? { status: 400 } : [reply(read("bad.gif"))][index]);
  const { server, agent } = await served("anthropic/m", script, { rewrites: true });
  await agent.run("Look", { images: [png] });
  expect(server.requests[2].results[0]).toContain("cannot see");
  expect(server.requests[2].raw).toContain(PIXEL);
});

test("a refusal with another cause costs no image", async () => {
  const { server, agent } = await served("compat/m", [{ status: 400 }, { status: 400 }], { rewrites: true });
  expect((await agent.run("Look", { images: [png] })).status).toBe("error");
  await agent.run("Again");
  expect(server.requests[2].raw).toContain(PIXEL);
});

test("what is no image, or too large a one, is refused by name", async () => {
  const big = Buffer.concat([files["shot.jpg"], Buffer.alloc(10 * 2 ** 20)]);
  const { agent, results } = await scriptedAgent([reply(read("big.png"))], { files: { "big.png": big } });
  await expect(agent.run("Look", { images: [{ ...png, data: "aGk=" }] })).rejects.toThrow("PNG, JPEG");
  await agent.run("Look");
  expect(results()[0]).toMatch(/over 10(\.0)? MB/);
});

test("the sample journal of version 2 still has its images", async () => {
  const ws = thaw("v2/images");
  const { requests } = await runScripted([], ["run", "--continue", "And now?"], { ws });
  expect(requests[0].raw.split(URL)).toHaveLength(3);
});
