import { execFileSync } from "node:child_process";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import tls from "node:tls";
import { expect, it, onTestFinished, vi } from "vitest";
import { proxyFor } from "../../src/models/proxy.ts";
import { scratch } from "../support/scratch.ts";
import { converse } from "./conversation.ts";

const LOGIN = `Basic ${Buffer.from("me:p@ss").toString("base64")}`;

async function listen(server): Promise<number> {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => socket.destroy())));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return server.address().port;
}

/** A proxy that wants a login and takes every host name to mean `port` on loopback. */
async function startProxy(port: number) {
  const seen: string[] = [];
  const admits = (incoming) =>
    seen.push(`${incoming.method} ${incoming.url}`) && incoming.headers["proxy-authorization"] === LOGIN;
  const server = createServer((incoming, response) => {
    if (!admits(incoming)) return void response.writeHead(407).end();
    const { method, headers, url: path } = incoming;
    incoming.pipe(request({ host: "127.0.0.1", port, method, headers, path }, (answer) => answer.pipe(response)));
  });
  server.on("connect", (incoming, socket) => {
    if (!admits(incoming)) return void socket.end("HTTP/1.1 407 Login\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
  });
  const address = `127.0.0.1:${await listen(server)}`;
  return { seen, address, url: `http://me:p%40ss@${address}` };
}

/** TLS for model.test in front of `port`. */
async function startTls(port: number) {
  const folder = scratch();
  const options =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=model.test -addext subjectAltName=DNS:model.test,IP:192.0.2.7 -keyout key -out cert";
  execFileSync("openssl", options.split(" "), { cwd: folder.dir, stdio: "ignore" });
  const cert = folder.read("cert");
  const server = tls.createServer({ key: folder.read("key"), cert }, (socket) => {
    socket.on("error", () => socket.destroy());
    socket.pipe(connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
  });
  const trust = () => {
    const create = tls.createSecureContext;
    const spy = vi.spyOn(tls, "createSecureContext").mockImplementation((given) => create({ ...given, ca: cert }));
    onTestFinished(() => spy.mockRestore());
  };
  return { port: await listen(server), trust };
}

it("sends plain HTTP through http_proxy with its login", async () => {
  const c = await converse("compat/m");
  const proxy = await startProxy(c.server.port);
  await c.connect({ baseUrl: "http://model.test/v1", env: { http_proxy: proxy.url } }).reply(c.request());
  expect(proxy.seen).toEqual(["POST http://model.test/v1/chat/completions"]);
  expect(c.server.requests[0].headers.host).toBe("model.test");
});

it("tunnels HTTPS through HTTPS_PROXY once for many requests, checking the certificate", async () => {
  const c = await converse("anthropic/m");
  const secure = await startTls(c.server.port);
  const proxy = await startProxy(secure.port);
  const at = (baseUrl: string) => c.connect({ baseUrl, env: { HTTPS_PROXY: proxy.url } });
  await expect(at("https://model.test").reply(c.request())).rejects.toThrow("NODE_EXTRA_CA_CERTS");
  secure.trust();
  await expect(at("https://other.test").reply(c.request())).rejects.toThrow("ALTNAME");
  const model = at("https://model.test");
  await model.reply(c.request());
  await model.reply(c.request());
  expect(proxy.seen.slice(2)).toEqual(["CONNECT model.test:443"]);
  expect(c.server.requests.map(({ headers }) => headers["proxy-authorization"])).toEqual([undefined, undefined]);
  await at("https://192.0.2.7").reply(c.request());
  await expect(at("https://192.0.2.8").reply(c.request())).rejects.toThrow("ALTNAME");
});

it.each(["http", "https"])("names the variable when the %s proxy wants a login", async (scheme) => {
  const c = await converse("compat/m");
  const proxy = await startProxy(c.server.port);
  const model = c.connect({ baseUrl: `${scheme}://model.test`, env: { [`${scheme}_proxy`]: proxy.address } });
  await expect(model.reply(c.request())).rejects.toThrow(`${scheme}_proxy answered 407`);
});

it("can be interrupted while a proxy keeps silent", async () => {
  const c = await converse("compat/m");
  const controller = new AbortController();
  const hungUp = vi.fn();
  const port = await listen(
    createServer().on("connect", (_, socket) => {
      socket.resume().on("end", hungUp);
      controller.abort("stop");
    }),
  );
  const model = c.connect({ baseUrl: "https://model.test", env: { HTTPS_PROXY: `127.0.0.1:${port}` } });
  await expect(model.reply(c.request({ signal: controller.signal }))).rejects.toBe("stop");
  await vi.waitFor(() => expect(hungUp).toHaveBeenCalled());
});

it.each([
  ["api.model.test", "*", false],
  ["api.model.test", "a.test, .MODEL.test", false],
  ["api.model.test", "*.model.test:443", false],
  ["api.model.test", "model.test:8443", true],
  ["mymodel.test", "model.test", true],
  ["192.0.2.7", "192.0.2.0/24", false],
  ["192.0.2.7", "192.0.2.0/99,", true],
  ["[2001:db8::1]", "2001:db8::1", false],
  ["localhost", "", false],
])("for %s with NO_PROXY=%j, use of the proxy is %s", (host, NO_PROXY, isUsed) => {
  expect(proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: "proxy.test:1", NO_PROXY }) !== undefined).toBe(isUsed);
});

it("refuses a SOCKS proxy by name", () => {
  expect(() => proxyFor(new URL("https://model.test"), { HTTPS_PROXY: "socks5://proxy.test" })).toThrow("SOCKS");
});
