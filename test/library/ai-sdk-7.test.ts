// The adapter's tests once more, on version 7 of the AI SDK.
import { vi } from "vitest";
import "./adapters.test.ts";
import "./ai-sdk.test.ts";

vi.mock("ai", () => import("ai-7"));
vi.mock("@ai-sdk/openai-compatible", () => import("openai-compatible-3"));
vi.hoisted(() => vi.stubEnv("ONLY_AI_SDK", "1"));
