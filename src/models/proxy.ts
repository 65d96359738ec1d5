import http, { type ClientRequest, type OutgoingHttpHeaders } from "node:http";
import { BlockList, isIP } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { UserError } from "../text/phrase.ts";
import { badProxy } from "./phrases.ts";

export type Environment = Record<string, string | undefined>;

export interface ProxyServer {
  url: URL;
  /** The variable that named it. */
  variable: string;
}

/**
 * Starts a request over a kept-alive connection. Node lets the process exit while such a connection is idle.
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

/** Whether one entry of NO_PROXY covers the URL. As in curl, a domain covers its subdomains, and a range its addresses. */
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
  const proxy = new URL(address);
  // The agents decode the login, and would throw at a bare percent sign.
  for (const part of ["username", "password"] as const) proxy[part] = encodeURIComponent(percentDecode(proxy[part]));
  return { url: proxy, variable };
}

export async function routeTo(origin: URL, proxy: ProxyServer | undefined, method = "POST"): Promise<Route> {
  const isSecure = origin.protocol === "https:";
  const client = isSecure ? await import("node:https") : http;
  const options = { keepAlive: true };
  if (!proxy || !isSecure) {
    const agent = proxy
      ? new (await import("http-proxy-agent")).HttpProxyAgent(proxy.url, options)
      : new client.Agent(options);
    return (url, headers) => client.request(url, { method, headers, agent });
  }
  const [{ HttpsProxyAgent }, tls] = await Promise.all([import("https-proxy-agent"), import("node:tls")]);
  const agent = new HttpsProxyAgent(proxy.url, options);
  // For a server that is named by its address, the agent would compare the certificate with the proxy's name.
  const checkServerIdentity: typeof tls.checkServerIdentity = (_, cert) =>
    tls.checkServerIdentity(hostOf(origin), cert);
  const common = { method, agent, checkServerIdentity };
  return (url, headers, signal) => {
    Object.assign(agent.connectOpts, { signal });
    return client.request(url, { ...common, headers });
  };
}
