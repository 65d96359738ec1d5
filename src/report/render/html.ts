import { createHash } from "node:crypto";
import type { Language } from "../../text/phrase.ts";
import type { Group } from "../groups.ts";
import { diffTone } from "../marks.ts";
import type { Report } from "../report.ts";
import { describeReport } from "./describe.ts";
import { html, type Markup } from "./markup.ts";
import { phrases } from "./phrases.ts";
import { STYLESHEET } from "./stylesheet.ts";
import { renderTimeline } from "./timeline.ts";
import type { Badge, Card, Describe, Limits, Row, Section, View } from "./view.ts";

const LIMITS: Limits = { cards: 2000, rows: 400, line: 4000, block: 20_000, diff: 500_000 };
/** A longer list starts folded. */
const OPEN_ROWS = 12;
const OPEN_DIFF_LINES = 80;

const badge = ({ text, tone }: Badge): Markup => html`${text && html`<span class="badge ${tone}">${text}</span>`}`;

const list = (lines: readonly string[]): Markup | false =>
  lines.length > 0 && html`<ul class="lines">${lines.map((line) => html`<li>${line}</li>`)}</ul>`;

function row({ when, text, tone, code, note }: Row, more?: Markup | false): Markup {
  return html`<li><span class="when">${when}</span><div><span class="${tone ? `toned ${tone}` : ""}">${text}</span> ${code && html`<code>${code}</code> `}${note && html`<span class="note">${note}</span>`}${more}</div></li>\n`;
}

const rows = (all: readonly Row[]): Markup => html`<ol class="rows">${all.map((each) => row(each))}</ol>`;

const foldedRows = (title: string, all: readonly Row[]): Markup | false =>
  all.length > 0 &&
  html`<details class="panel"${all.length <= OPEN_ROWS && html` open`}><summary><h3>${title}</h3></summary>${rows(all)}</details>`;

function diff(text: string, language: Language): Markup {
  const lines = text.split("\n");
  const toned = lines.map((line) => html`<span class="${diffTone(line)}">${line}\n</span>`);
  return html`<details${lines.length <= OPEN_DIFF_LINES && html` open`}><summary>${phrases.diff[language]}</summary><pre class="diff">${toned}</pre></details>`;
}

function group({ title, mark, tone, items, more }: Group): Markup {
  const shown = items.map(
    ({ text, place, note, details }) =>
      html`<li><span class="toned" aria-hidden="true">${mark}</span><div>${text} ${place && html`<code>${place}</code> `}${note && html`<span class="note">${note}</span>`}${details.length > 0 && html`<pre>${details.join("\n")}</pre>`}</div></li>\n`,
  );
  return html`<div class="group ${tone}">${title && html`<h3 class="toned">${title}</h3>`}<ul>${shown}</ul>${more && html`<p class="note">${more}</p>`}</div>\n`;
}

function card(each: Card, language: Language): Markup {
  const { check, reason, files, runs, calls } = each;
  const field = (label: string, value: Markup): Markup =>
    html`<div class="field"><span>${label}</span><div>${value}</div></div>`;
  const runRows = runs.map((run) => {
    const isTelling = run === runs.at(-1);
    const output = html`<details${isTelling && html` open`}><summary>${phrases.output[language]}</summary><pre>${run.output}</pre></details>`;
    return row(run, run.output !== "" && output);
  });
  return html`<article class="panel card">
<header><span class="mark ${each.badge?.tone ?? "dim"}" aria-hidden="true">${each.mark}</span><h3>${each.id && html`<b>${each.id}</b> `}${each.title}</h3>${each.badge && badge(each.badge)}</header>
${each.flags.map((flag) => field(phrases.flagged[language], html`<span class="toned red">${flag}</span>`))}
${reason && field(phrases.reason[language], html`${reason}`)}
${check && field(check.label, html`${check.command && html`<code>${check.command}</code>`}`)}
${runs.length > 0 && html`<ol class="rows">${runRows}</ol>`}
${files.length > 0 && field(phrases.files[language], html`${files.map((file) => html`<code>${file}</code> `)}`)}
${list(each.remarks)}
${each.diff && diff(each.diff, language)}
${calls.length > 0 && html`<details><summary>${each.callsTitle}</summary>${rows(calls)}</details>`}
</article>\n`;
}

const section = ({ title, cards, revisions }: Section, language: Language): Markup =>
  html`<section><h2>${title}</h2>${cards.map((each) => card(each, language))}${foldedRows(phrases.revisions[language], revisions)}</section>\n`;

function verdict(view: View, language: Language): Markup {
  const audit = view.audit.map(
    ({ question, answer, mark, details }) =>
      html`<li><span class="mark ${answer.tone}" aria-hidden="true">${mark}</span><div>${question}${list(details)}</div><b class="toned ${answer.tone}">${answer.text}</b></li>\n`,
  );
  return html`<section class="panel verdict">
<header class="${view.status.tone}"><h2>${view.status.text.replace(/（.*/, "").replace("_", " ")}</h2><p>${view.meaning}</p></header>
${view.groups.map(group)}
${audit.length > 0 && html`<ul class="audit" aria-label="${phrases.audit[language]}">${audit}</ul>`}
</section>`;
}

const turn = ({ title, status, note, reasons, messages }: View["turns"][number]): Markup =>
  html`<article class="panel card"><header><h3>${title} <span class="note">${note}</span></h3>${badge(status)}</header>${list(reasons)}
${messages.map(({ label, text }) => html`<div class="message"><span class="note">${label}</span><p>${text}</p></div>`)}</article>\n`;

/** One page that loads nothing and runs nothing. Its policy admits only its own stylesheet. */
export function layOutHtml(describe: Describe, language: Language, timeline?: Markup): string {
  const view = describe(LIMITS);
  const hash = createHash("sha256").update(STYLESHEET.markup).digest("base64");
  const figures = view.figures.map(
    ({ label, value, note }) =>
      html`<div><dt>${label}</dt><dd>${value}</dd>${note && html`<dd class="note">${note}</dd>`}</div>`,
  );
  return html`<!doctype html>
<html lang="${language === "zh" ? "zh-CN" : "en"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${view.status.text} · ${view.request || view.title}</title>
<style>${STYLESHEET}</style>
</head>
<body><main>
<header class="top"><p class="brand">${view.title}</p><h1>${view.request || view.about[0]}</h1><p class="note">${view.about.join(" · ")}</p></header>
${verdict(view, language)}
<dl class="figures">${figures}</dl>
${timeline && html`<section><h2>${phrases.timeline[language]}</h2>${timeline}</section>`}
${view.sections.map((each) => section(each, language))}
${view.notices.length > 0 && html`<section><h2>${phrases.notices[language]}</h2><div class="panel scroll">${rows(view.notices)}</div></section>`}
${view.turns.length > 0 && html`<section><h2>${phrases.conversation[language]}</h2>${view.turns.map(turn)}</section>`}
${view.isShortened && html`<p class="note">${phrases.shortened[language]}</p>`}
</main></body>
</html>
`.markup;
}

export const renderHtml = (report: Report, language: Language): string =>
  layOutHtml((limits) => describeReport(report, language, limits), language, renderTimeline(report, language));
