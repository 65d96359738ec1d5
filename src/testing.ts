export { type Script, type ScriptedReply, scriptedModel } from "./models/scripted.ts";
