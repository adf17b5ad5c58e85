// Results on the left, and the chosen claim or source on the right.

import { go, here, to, toEntity, toRun, toSource, toWork } from "../lib/address.js";
import { moment, readByMeaning } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { clip, count } from "../lib/format.js";
import { back, badge, kindBadge, tabs } from "../parts/blocks.js";
import { claimRow, isUnwritten } from "../parts/claims.js";
import { growing, paged } from "../parts/lists.js";
import { empty, withCode } from "../parts/states.js";
import { standingBadges, statusBadges } from "../parts/status.js";
import { claimDetail } from "./claim.js";
import { sourceDetail } from "./source.js";

const STEP = 25;
const MOST = 1000;
const MODES = { text: "Words", hybrid: "Words and meaning", reranked: "Reranked" };

export const title = ({ q }) => (q ? `Search: ${clip(q, 60)}` : "Search");

export const steady = ({ source }, before) => source && source === before.source;

export function side(params) {
  const { q, only, mode, claim, source } = params;
  const build = () => [controls(params), q ? hits(params) : browse(only)];
  return { label: "Results", key: JSON.stringify([q, only, mode]), selected: claim ?? source, build };
}

export async function main(params) {
  const { claim, source } = params;
  if (!claim && !source) {
    const advice = "Its receipt, versions, reviews and usage will show here. Press `/` to search.";
    return empty("Choose a claim or a source", advice);
  }
  const detail = await (claim ? claimDetail(claim) : sourceDetail(params));
  return h("article.page.detail", back(here({ claim: null, source: null, mark: null, part: null }), "Results"), detail);
}

function controls({ q, only, mode, claim, source }) {
  const search = (changes) => to("search", { q, only, mode, ...changes });
  const box = h("input", { id: "query", type: "search", value: q, maxlength: 2000 });
  Object.assign(box, { placeholder: 'Words, a "phrase", a name or an id', ariaLabel: "Search" });
  const onsubmit = (event) => {
    event.preventDefault();
    go(search({ q: box.value.trim() }));
  };
  if (!claim && !source) queueMicrotask(() => document.activeElement.id.startsWith("Show") || box.focus());

  const shown = only ?? (q ? null : "claims");
  const choices = [q && ["All", null], ["Claims", "claims"], ["Sources", "sources"]].filter(Boolean);
  const modes = h(
    "select",
    { id: "mode", "aria-label": "Match by", onchange: () => go(search({ mode: modes.value })) },
    Object.entries(MODES).map(([value, text]) => h("option", { value, selected: value === mode }, text)),
  );
  return h(
    "div.controls",
    h("form", { role: "search", onsubmit }, box),
    h(
      "div.line",
      tabs("Show", choices.map(([text, only]) => [text, search({ only }), only === shown])),
      q && moment.hybrid && modes,
    ),
  );
}

function hits({ q, only, mode }) {
  const notices = h("div");
  const seen = new Set();
  const next = async (limit = STEP) => {
    const found = await readByMeaning("find", { text: q, only, mode, limit });
    fill(notices, found.warnings.map((warning) => h("p.notice", withCode(warning))));
    const all = [...found.named, ...found.hits].map((each) => [`${each.type} ${each.id}`, each]);
    const items = all.filter(([key]) => !seen.has(key) && seen.add(key)).map(([, each]) => each);
    return { items, next: found.hits.length === limit && limit < MOST ? limit + STEP : null };
  };
  const none = empty("Nothing matches", "Try other words. Search finds only what was active at the chosen moment.");
  const row = (each) => (each.scores ? hitRow(each) : namedRow(each));
  return [notices, growing(["find", q, only, mode], next, row, { none })];
}

function namedRow({ type, id, claim }) {
  if (claim) return claimRow(claim);
  const href = { entity: toEntity, work: toWork, run: toRun }[type](id);
  const opens = h("a.opens", { href, "data-key": `${type} ${id}` }, h("span.statement", clip(id)));
  return h("div.row", opens, h("div.line", badge(type)));
}

function hitRow({ id, claim, source, snippet, score, scores, own_standing, explanation }) {
  const parts = Object.entries(scores).filter(([, each]) => each !== null);
  const title = parts.map(([stage, each]) => `${stage} ${each.toPrecision(3)}`).join(", ");
  const extra = [standingBadges(own_standing), h("span.score", { title }, `score ${score.toPrecision(3)}`)];
  const doubt = explanation && !claim.judged_wrong && h("span", { title: explanation }, badge("not believed"));
  if (claim) return claimRow(claim, [doubt, ...extra]);
  const passage = h("p.passage", snippet.before, snippet.quote && h("mark", snippet.quote), snippet.after);
  const page = snippet.page && h("span.muted", `Page ${snippet.page}`);
  return sourceRow({ id, name: source.name }, snippet.span, passage, [page, ...extra]);
}

function sourceRow({ id, name }, span, passage, extra) {
  if (isUnwritten(id)) return h("div.row", h("span.statement", clip(name)), passage, h("div.line", kindBadge("source"), badge("in the draft"), extra));
  const opens = h("a.opens", { href: toSource(id, span), "data-key": id }, h("span.statement", clip(name)));
  return h("div.row", opens, passage, h("div.line", kindBadge("source"), statusBadges({ id }, { brief: true }), extra));
}

function browse(only) {
  const none = empty("Nothing here yet", "Load a file with `quoth load`, or try `quoth demo`.");
  if (only !== "sources") return paged("claims", { kind: "all" }, (claim) => claimRow(claim), { none });
  const row = ({ total, versions }) => sourceRow(versions[0], null, null, h("span.muted", count(total, "version")));
  return paged("sources", { versions: 1 }, row, { none });
}
