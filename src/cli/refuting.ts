// The refuter of `verify`, which has no agent to lend it a model and permissions.
import { createPermissions } from "../access/permissions.ts";
import type { BareEvent } from "../agent/events.ts";
import { playRefuter, type RefuterMeans } from "../agent/refuter.ts";
import { refuteNeedsProof, refuteNeedsRequest } from "../proof/refutation/phrases.ts";
import type { Refuter } from "../proof/refutation.ts";
import type { Settings } from "../settings/load.ts";
import { UserError } from "../text/phrase.ts";
import { modelOf, refuteModelOf } from "./setup.ts";

export function refuterFor(request: string, settings: Settings, emit: (event: BareEvent) => void): Refuter {
  const { values, language, secrets } = settings;
  if (!request.trim()) throw new UserError(refuteNeedsRequest);
  if (values.proof === "basic") throw new UserError(refuteNeedsProof);
  const model = refuteModelOf(settings) ?? modelOf(settings);
  const permissions = createPermissions({ allow: values.allow, yes: values.yes });
  const means: RefuterMeans = { model, language, secrets, permissions, emit, conversation: "", limits: values };
  return { request, play: (brief, signal) => playRefuter(means, brief, signal) };
}
