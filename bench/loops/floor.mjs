// The floor: all that any agent must do in a round, with no library, no validation and no record.
import { readFileSync } from "node:fs";
import { request } from "node:http";

const [url, prompt] = process.argv.slice(2);
const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
const tools = [{ type: "function", function: { name: "read_file", description: "Read a file", parameters } }];
const messages = [{ role: "user", content: prompt }];

function post(body) {
  const headers = { "content-type": "application/json", authorization: "Bearer dummy" };
  return new Promise((resolve, reject) => {
    request(`${url}/chat/completions`, { method: "POST", headers }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("end", () => resolve(Buffer.concat(chunks).toString()));
    })
      .on("error", reject)
      .end(body);
  });
}

for (;;) {
  const stream = await post(JSON.stringify({ model: "scripted", stream: true, tools, messages }));
  let content = "";
  let call;
  for (const line of stream.split("\n").filter((each) => each.startsWith("data: {"))) {
    const delta = JSON.parse(line.slice("data: ".length)).choices[0]?.delta;
    const piece = delta?.tool_calls?.[0];
    content += delta?.content ?? "";
    if (piece?.id) call = { id: piece.id, type: "function", function: piece.function };
    else if (piece) call.function.arguments += piece.function.arguments;
  }
  if (!call) {
    console.log(content);
    break;
  }
  const text = readFileSync(JSON.parse(call.function.arguments).path, "utf8");
  messages.push(
    { role: "assistant", content, tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content: text },
  );
}
