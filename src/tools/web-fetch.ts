import * as z from "zod/mini";
import type { Action } from "../access/permission-rules.ts";
import type { Permissions } from "../access/permissions.ts";
import type { Environment } from "../models/proxy.ts";
import { head } from "../text/clip.ts";
import { defineTool } from "./arguments.ts";
import { PAGE_CHARACTERS } from "./text-page.ts";
import type { Tool } from "./tool.ts";
import type { WebPage } from "./web-page.ts";
import * as wording from "./wording.ts";

const NAME = "web_fetch";
const MAX_REDIRECTS = 5;

function addressOf(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") throw new Error(wording.notWebAddress(text));
  return url;
}

/** The host includes a port that is given, since each port of a machine is another service. */
const actionFor = ({ href, host }: URL): Action => ({ kind: "tool", name: NAME, input: { url: href }, host });

export function webFetchTool(permissions: Permissions, env: Environment): Tool {
  /** The rest of a long page comes from the same copy as its start. */
  let last: { href: string; page: WebPage } | undefined;

  async function follow(start: URL, signal: AbortSignal): Promise<WebPage> {
    const { getPage } = await import("./web-page.ts");
    for (let url = start, hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const answer = await getPage(url, env, signal);
      if (!("location" in answer)) return answer;
      const next = addressOf(answer.location, url);
      const denial = next.host === url.host ? undefined : await permissions.permit(actionFor(next), signal);
      if (denial) throw new Error(wording.redirectRefused(next.href, denial.message));
      url = next;
    }
    throw new Error(wording.tooManyRedirects(start.href, MAX_REDIRECTS));
  }

  return defineTool({
    name: NAME,
    description: wording.descriptions.fetch,
    effect: "read",
    concurrent: true,
    input: z.object({ url: z.string(), offset: z.optional(z.int().check(z.gte(0))) }),
    example: { url: "https://example.com/docs" },
    preview: ({ url }) => actionFor(addressOf(url)),
    async run({ url, offset = 0 }, { signal, attach }): Promise<string> {
      const address = addressOf(url);
      const page = offset > 0 && last?.href === address.href ? last.page : await follow(address, signal);
      last = { href: address.href, page };
      if (page.image) attach?.(page.image);
      const part = head(page.text.slice(offset), PAGE_CHARACTERS);
      const end = offset + part.length;
      return wording.webPage(page, part, end < page.text.length ? { url, offset: end } : undefined);
    },
  });
}
