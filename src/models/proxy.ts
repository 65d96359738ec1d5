import {
  Agent,
  type ClientRequest,
  request as httpRequest,
  type OutgoingHttpHeaders,
  type RequestOptions,
} from "node:http";
import { BlockList, isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { Duplex } from "node:stream";
import { UserError } from "../text/phrase.ts";
import { Failure } from "./failure.ts";
import { badProxy, proxyRefused } from "./phrases.ts";

export type Environment = Record<string, string | undefined>;

export interface ProxyServer {
  url: URL;
  /** The variable that named it. */
  variable: string;
}

/**
 * Starts a POST over a kept-alive connection. Node lets the process exit while such a connection is idle.
 * `signal` ends a tunnel that is still being opened; the request itself is the caller's to end.
 */
export type Route = (url: URL, headers: OutgoingHttpHeaders, signal: AbortSignal) => ClientRequest;

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, "");
const portOf = (url: URL): string => url.port || (url.protocol === "https:" ? "443" : "80");
const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");

export const isLoopback = (url: URL): boolean => /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1)$/.test(hostOf(url));

function inSubnet(host: string, network: string, bits: number): boolean {
  if (!isIP(host) || isIP(host) !== isIP(network) || bits > (isIP(host) === 6 ? 128 : 32)) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, familyOf(network));
  return subnet.check(host, familyOf(host));
}

/** Whether one entry of NO_PROXY covers the URL. */
function covers(entry: string, url: URL): boolean {
  const host = hostOf(url);
  if (entry === "*" || entry === host) return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return inSubnet(host, network, Number(bits));
  const [, name, port] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return name !== undefined && (host === name || host.endsWith(`.${name}`)) && (!port || port === portOf(url));
}

/** Loopback is never proxied: to a proxy elsewhere it would mean another machine. */
export function proxyFor(url: URL, env: Environment): ProxyServer | undefined {
  const names = url.protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy", "HTTP_PROXY"];
  const variable = names.find((name) => env[name]?.trim());
  if (!variable || isLoopback(url)) return undefined;
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  if (exempt.some((entry) => covers(entry, url))) return undefined;
  const value = env[variable]?.trim() ?? "";
  const address = value.includes("://") ? value : `http://${value}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) throw new UserError(badProxy(variable));
  return { url: new URL(address), variable };
}

/** A request to the proxy itself. Its credentials go in a header that is not passed on. */
function viaProxy(
  { url }: ProxyServer,
  path: string,
  headers: OutgoingHttpHeaders,
): RequestOptions & { servername: string } {
  const host = hostOf(url);
  const login = Buffer.from(`${percentDecode(url.username)}:${percentDecode(url.password)}`).toString("base64");
  const credentials = url.username || url.password ? { "proxy-authorization": `Basic ${login}` } : {};
  return { host, port: portOf(url), servername: isIP(host) ? "" : host, path, headers: { ...headers, ...credentials } };
}

async function clientFor(url: URL): Promise<{ request: typeof httpRequest; Agent: typeof Agent }> {
  return url.protocol === "https:" ? import("node:https") : { request: httpRequest, Agent };
}

async function tunnelRoute(origin: URL, proxy: ProxyServer): Promise<Route> {
  const [toProxy, tls] = await Promise.all([clientFor(proxy.url), import("node:tls")]);
  const https = await clientFor(origin);
  const authority = `${origin.hostname}:${portOf(origin)}`;
  const host = hostOf(origin);
  // An agent asks for a socket while the request is being made, so this is that request's signal.
  let current: AbortSignal | undefined;
  const agent = Object.assign(new https.Agent({ keepAlive: true }), {
    createConnection(_: unknown, done: (error: Error | null, socket?: Duplex) => void): undefined {
      const options = viaProxy(proxy, authority, { host: authority });
      const tunnel = toProxy.request({ ...options, method: "CONNECT", agent: false, signal: current });
      tunnel.on("error", done).end();
      tunnel.once("connect", ({ statusCode = 0 }, socket) => {
        if (statusCode === 200) return done(null, tls.connect({ socket, host, servername: isIP(host) ? "" : host }));
        socket.destroy();
        done(new Failure(proxyRefused(proxy.variable, statusCode), statusCode >= 500 ? "passing" : "final"));
      });
    },
  });
  return (url, headers, signal) => {
    current = signal;
    return https.request(url, { method: "POST", headers, agent });
  };
}

export async function routeTo(origin: URL, proxy: ProxyServer | undefined): Promise<Route> {
  if (proxy && origin.protocol === "https:") return tunnelRoute(origin, proxy);
  const client = await clientFor(proxy?.url ?? origin);
  const common = { method: "POST", agent: new client.Agent({ keepAlive: true }) };
  if (!proxy) return (url, headers) => client.request(url, { ...common, headers });
  return (url, headers) => {
    const options = viaProxy(proxy, url.origin + url.pathname + url.search, { ...headers, host: url.host });
    return client.request({ ...common, ...options });
  };
}
