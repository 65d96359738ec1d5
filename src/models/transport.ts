import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { codeOf, messageOf, UserError } from "../text/phrase.ts";
import { Failure, quote, reportedFailure } from "./failure.ts";
import * as say from "./phrases.ts";
import type { Fetch } from "./protocol.ts";
import { type Environment, isLoopback, proxyFor, type Route, routeTo } from "./proxy.ts";
import { type Attempt, chunksOf, eventStream, release, textOf } from "./response.ts";
import { showUrl, type Target } from "./target.ts";

export interface Patience {
  /** For the connection to open and take the request. */
  connectMs: number;
  /** For the next byte. */
  idleMs: number;
  /** For one whole attempt, since keep-alive comments count as bytes. */
  deadlineMs: number;
  /** Before the first retry. Each later wait is twice as long. */
  backOffMs: number;
}

const MINUTE = 60_000;
const MAX_REDIRECTS = 3;
const NOBODY_THERE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL)$/;
const DROPPED = /^(ECONNRESET|EPIPE)$/;
const TLS_FAULT = /CERT|^ERR_(TLS|SSL)_|^UNABLE_TO_VERIFY|^EPROTO$/;

/** A model on the user's own hardware may read a long prompt for many minutes before it sends a byte. */
export function patienceFor({ url, provider }: Target): Patience {
  const factor = isLoopback(url) || provider === "ollama" || provider === "compat" ? 3 : 1;
  return { connectMs: 30_000, idleMs: factor * 10 * MINUTE, deadlineMs: factor * 60 * MINUTE, backOffMs: 500 };
}

/** Runs one attempt, with a `fetch` for the SDK. Rejects with what went wrong, however the SDK wrapped it. */
export type Transport = <Result>(signal: AbortSignal, use: (fetch: Fetch) => Promise<Result>) => Promise<Result>;

/** HTTP on `node:http`: the built-in `fetch` is slow to start and to exit, and on Node 20 knows no proxies. */
export async function createTransport(target: Target, env: Environment, patience: Patience): Promise<Transport> {
  const proxy = proxyFor(target.url, env);
  const route: Route = await routeTo(target.url, proxy);
  const shown = target.shownUrl;
  let hasAnswered = false;

  function connectionFailure(error: unknown): UserError {
    if (error instanceof UserError) return error;
    const code = codeOf(error) ?? quote(target, messageOf(error));
    if (TLS_FAULT.test(code)) return new Failure(say.insecure(shown, code), "final");
    if (!proxy && DROPPED.test(code)) return new Failure(say.brokeOff(shown), "passing");
    // A server that has answered before is probably restarting, and is worth more attempts.
    const outlook = NOBODY_THERE.test(code) && !hasAnswered ? "unreachable" : "passing";
    return new Failure(proxy ? say.proxyUnreachable(proxy.variable, code) : say.unreachable(shown, code), outlook);
  }

  function post(url: URL, headers: OutgoingHttpHeaders, body: unknown, attempt: Attempt): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      attempt.signal.throwIfAborted();
      const request = route(url, headers, attempt.signal);
      // Not the request's own `signal` option: its error goes uncaught if the socket is just returning to the pool.
      attempt.signal.addEventListener("abort", () => {
        request.destroy();
        reject(attempt.signal.reason);
      });
      const timer = setTimeout(
        () => attempt.fail(connectionFailure(new Error("ETIMEDOUT"))),
        patience.connectMs,
      ).unref();
      request.once("socket", (socket) => {
        if (!socket.connecting) return clearTimeout(timer);
        socket.once("connect", () => clearTimeout(timer));
      });
      request.once("proxyConnect", ({ statusCode: status }: { statusCode: number }) => {
        if (!proxy || status === 200) return;
        attempt.fail(new Failure(say.proxyRefused(proxy.variable, status), status >= 500 ? "passing" : "final"));
      });
      let isAnswered = false;
      request.on("error", (error) => {
        clearTimeout(timer);
        // The server closed an idle connection just as it was taken up again: no failure, and no news to the user.
        const wasStale = !isAnswered && request.reusedSocket && DROPPED.test(codeOf(error) ?? "");
        if (wasStale && !attempt.signal.aborted) resolve(post(url, headers, body, attempt));
        else reject(connectionFailure(error));
      });
      request.once("response", (response) => {
        isAnswered = true;
        hasAnswered = true;
        resolve(response);
      });
      request.end(body);
    });
  }

  /** Follows redirects within the origin only, so that the key goes nowhere else. */
  async function send(init: RequestInit | undefined, attempt: Attempt): Promise<IncomingMessage> {
    const headers = Object.fromEntries(init?.headers instanceof Headers ? init.headers : new Headers(init?.headers));
    Object.assign(headers, target.headers);
    let url = target.url;
    for (let hops = 0; ; hops++) {
      const response = await post(url, headers, init?.body, attempt);
      const { statusCode: status = 0, headers: answered } = response;
      if (status >= 200 && status < 300) return response;
      const body = await textOf(chunksOf(target, response, attempt));
      if (proxy && status === 407) throw new Failure(say.proxyRefused(proxy.variable, status), "final");
      const location = status < 400 ? answered.location : undefined;
      if (!location || !URL.canParse(location, url.href))
        throw reportedFailure(target, body, { status, headers: answered });
      url = new URL(location, url);
      if (url.origin !== target.url.origin || hops === MAX_REDIRECTS) {
        throw new Failure(say.redirected(shown, quote(target, showUrl(url))), "final");
      }
    }
  }

  return async (signal, use) => {
    signal.throwIfAborted();
    const controller = new AbortController();
    const fail = (reason: unknown): void => controller.abort(reason);
    const interrupt = (): void => fail(signal.reason);
    const { idleMs, deadlineMs } = patience;
    const idle = setTimeout(() => fail(new Failure(say.silent(shown, idleMs / 1000), "stalled")), idleMs);
    const deadline = setTimeout(() => fail(new Failure(say.overdue(shown, deadlineMs / 1000), "stalled")), deadlineMs);
    const attempt: Attempt = { signal: controller.signal, fail, heard: () => void idle.refresh() };
    signal.addEventListener("abort", interrupt);
    let response: IncomingMessage | undefined;
    try {
      const result = await use(async (_, init) => {
        try {
          response = await send(init, attempt);
          return await eventStream(target, chunksOf(target, response, attempt), response.headers["content-type"]);
        } catch (error) {
          fail(error);
          throw error;
        }
      });
      // The SDKs take an abort for the end of the stream.
      controller.signal.throwIfAborted();
      if (response) await release(response);
      return result;
    } catch (error) {
      fail(error);
      throw controller.signal.reason;
    } finally {
      clearTimeout(idle);
      clearTimeout(deadline);
      signal.removeEventListener("abort", interrupt);
    }
  };
}
