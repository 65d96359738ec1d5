import { html } from "./markup.ts";

export const STYLESHEET = html`
:root { color-scheme: light dark; --page: #f6f6f3; --panel: #fff; --well: #f2f3f1; --line: #e2e3df; --ink: #1b1f23;
  --dim: #636a73; --green: #16753f; --yellow: #955f00; --red: #c22f2f; --cyan: #14679f; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #111316; --panel: #1a1d21; --well: #24282d; --line: #2e333a; --ink: #e7e9ec;
    --dim: #99a1ac; --green: #5ccb8a; --yellow: #e8b455; --red: #ff8580; --cyan: #6cb9f0; }
}
.green { --tone: var(--green); } .yellow { --tone: var(--yellow); } .red { --tone: var(--red); }
.cyan { --tone: var(--cyan); } .dim { --tone: var(--dim); }
* { box-sizing: border-box; margin: 0; padding: 0; min-width: 0; }
body { background: var(--page); color: var(--ink); overflow-wrap: anywhere; -webkit-text-size-adjust: 100%;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", "Noto Sans", "PingFang SC", "Noto Sans CJK SC", "Microsoft YaHei", sans-serif; }
main { max-width: 900px; margin: auto; padding: 48px 24px 72px; }
ol, ul { list-style: none; }
h1 { font-size: 26px; line-height: 1.25; letter-spacing: -.015em; margin: 6px 0 8px; overflow: hidden; }
h2 { font-size: 17px; margin: 36px 0 12px; }
h3 { font-size: 15px; font-weight: 600; }
h3 b, .lane b { color: var(--dim); font-weight: 500; }
code, pre { font: 13px/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace; background: var(--well); border-radius: 5px; }
code { padding: 2px 6px; -webkit-box-decoration-break: clone; box-decoration-break: clone; }
pre { padding: 10px 12px; margin: 4px 0; max-height: 260px; overflow: auto; white-space: pre-wrap; font-size: 12px; }
.brand { color: var(--dim); font-size: 12px; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
.note, .when, .field > span, summary, dt, .legend { color: var(--dim); font-size: 13px; font-weight: 400; }
.toned { color: var(--tone); }
.panel { background: var(--panel); border: 1px solid var(--line); border-radius: 12px; padding: 14px 18px; overflow: hidden; }
.panel + .panel { margin-top: 10px; }
.scroll { max-height: 480px; overflow-y: auto; }
.mark { flex: none; width: 22px; height: 22px; border-radius: 50%; text-align: center; font-size: 12px; line-height: 22px; font-weight: 700; }
.badge { flex: none; padding: 1px 10px; border-radius: 11px; font-size: 13px; font-weight: 600; }
.mark, .badge { color: var(--tone); background: color-mix(in srgb, var(--tone) 13%, transparent); }
.lines { color: var(--dim); font-size: 14px; }

.verdict { margin-top: 24px; padding: 0; }
.verdict header { padding: 18px 20px; background: color-mix(in srgb, var(--tone) 10%, transparent); }
.verdict h2 { margin: 0; color: var(--tone); font-size: 28px; line-height: 1.3; letter-spacing: -.015em; }
.verdict h2::first-letter { text-transform: uppercase; }
.group { padding: 11px 20px; border-top: 1px solid var(--line); }
.group ul { max-height: 420px; overflow-y: auto; }
.group li { display: flex; gap: 12px; padding: 2px 0; } .group li > span { flex: 0 0 22px; text-align: center; } .group li > div { flex: 1; }
.diff { max-height: 640px; padding: 8px 0; } .diff span { display: block; padding: 0 12px; }
.diff .green, .diff .red { background: color-mix(in srgb, var(--tone) 14%, transparent); }
.diff .cyan, .diff .dim { color: var(--tone); } .diff .bold { font-weight: 700; }
.audit > li { display: flex; gap: 12px; padding: 11px 20px; border-top: 1px solid var(--line); }
.audit div { flex: 1; } .audit b { flex: none; }

.figures { display: flex; flex-wrap: wrap; gap: 14px 28px; justify-content: space-between; margin: 22px 20px 0; }
.figures dd:not(.note) { font-size: 20px; font-weight: 600; font-variant-numeric: tabular-nums; }

.lane { display: grid; grid-template-columns: 34% 1fr; column-gap: 16px; align-items: center; padding-right: 8px; font-size: 13px; }
.lane > span { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.lane > svg { width: 100%; height: 30px; display: block; }
svg { overflow: visible; }
.axis { color: var(--dim); } text { fill: var(--dim); font-size: 11px; text-anchor: middle; }
line { stroke: var(--line); } rect { fill: var(--tone); opacity: .25; }
.pass, .fail, .flag, .nudge { stroke: var(--panel); stroke-width: 1.5; paint-order: stroke; stroke-linejoin: round; }
.pass { fill: var(--green); } .fail, .flag { fill: var(--red); } .nudge { fill: var(--yellow); }
.refused { fill: var(--panel); stroke: var(--yellow); stroke-width: 2; }
.cancelled { fill: var(--dim); }
.glyph { fill: none; stroke: var(--panel); stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; }
.legend { display: flex; flex-wrap: wrap; gap: 4px 18px; margin-top: 12px; padding-top: 12px; border-top: 1px solid var(--line); }
.legend svg { width: 14px; height: 14px; margin-right: 6px; vertical-align: -2px; }

.card > header { display: flex; gap: 10px; align-items: flex-start; } .card h3 { flex: 1; }
.card > :not(header) { margin-top: 8px; }
.card > .field, .card > .rows, .card > .lines, .card > details { margin-left: 32px; }
.field, .rows > li { display: grid; grid-template-columns: 128px 1fr; column-gap: 10px; align-items: baseline; font-size: 14px; }
.rows > li { padding: 2px 0; }
.panel:not(.card) > .rows > li { grid-template-columns: 96px 1fr; padding: 3px 0; }
summary { cursor: pointer; } summary h3 { display: inline; color: var(--ink); margin-left: 4px; }
details > .rows { margin-top: 6px; }
.message p { white-space: pre-wrap; max-height: 320px; overflow-y: auto; padding-left: 12px; border-left: 2px solid var(--line); }

@media (max-width: 600px) {
  main { padding: 24px 12px 48px; } h1 { font-size: 21px; } .top, section > h2 { padding: 0 4px; }
  .panel:not(.verdict) { padding: 12px 14px; }
  .verdict h2 { font-size: 24px; } .verdict header, .group, .audit > li { padding-inline: 14px; }
  .figures { display: grid; grid-template-columns: repeat(3, 1fr); gap: 12px 8px; margin-inline: 14px; }
  .figures dd:not(.note) { font-size: 15px; }
  .lane { display: block; padding: 0 8px 0 4px; } .lane > span { display: block; margin-top: 2px; }
  .card > .field, .card > .rows, .card > .lines, .card > details { margin-left: 0; }
  .field { display: block; } .field > div { margin-top: 2px; }
  .rows > li, .panel:not(.card) > .rows > li { grid-template-columns: 68px 1fr; column-gap: 6px; }
}
@media print { pre, .diff, .group ul, .scroll, .message p { max-height: none; } .card, .timeline { break-inside: avoid; } }
`;
