// Results on the left, and the chosen claim or source on the right.

import { go, here, to, toSource } from "../lib/address.js";
import { moment, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count } from "../lib/format.js";
import { back, badge, kindBadge, standingBadges, tabs } from "../parts/blocks.js";
import { claimRow } from "../parts/claims.js";
import { empty, lazy, more, paged } from "../parts/states.js";
import { claimDetail } from "./claim.js";
import { sourceDetail } from "./source.js";

const STEP = 25;
const MOST = 1000;
const MODES = { text: "Words", hybrid: "Words and meaning", reranked: "Reranked" };

export const title = ({ q }) => (q ? `Search: ${clip(q, 60)}` : "Search");

export function side(params) {
  const { q, only, mode, claim, source } = params;
  const build = () => [controls(params), q ? hits(params) : browse(only)];
  return { label: "Results", key: JSON.stringify([q, only, mode]), selected: claim ?? source, build };
}

export async function main({ claim, source, text }) {
  if (!claim && !source) {
    const advice = "Its receipt, versions, reviews and usage will show here. Press `/` to search.";
    return empty("Choose a claim or a source", advice);
  }
  const detail = await (claim ? claimDetail(claim) : sourceDetail(source, text));
  return h("article.page.detail", back(here({ claim: null, source: null }), "Results"), detail);
}

function controls({ q, only, mode, claim, source }) {
  const search = (changes) => to("search", { q, only, mode, ...changes });
  const box = h("input", { id: "query", type: "search", value: q, maxlength: 2000 });
  Object.assign(box, { placeholder: "Search claims and sources", ariaLabel: "Search" });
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
  return lazy(async () => {
    const list = h("ul.rows");
    const seen = new Set();
    let limit = 0;
    let warnings;
    const add = async () => {
      // A reviewer who looks around is not retrieving for work, so nothing is recorded.
      const found = await read("search", { text: q, only, mode, limit: limit + STEP, record: false });
      limit += STEP;
      warnings = found.warnings;
      for (const hit of found.hits.filter(({ id }) => !seen.has(id))) {
        seen.add(hit.id);
        list.append(h("li", hitRow(hit)));
      }
      return found.hits.length === limit && limit < MOST;
    };
    const button = (await add()) && more("Show more", list, add);
    const advice = "Try other words. Search finds only what was believed at the chosen moment.";
    const notices = warnings.map((warning) => h("p.notice", warning));
    return seen.size ? [notices, list, button] : [notices, empty("Nothing matches", advice)];
  });
}

function hitRow({ id, claim, source, score, scores, standing }) {
  const parts = Object.entries(scores).filter(([, each]) => each !== null);
  const title = parts.map(([stage, each]) => `${stage} ${each.toPrecision(3)}`).join(", ");
  const extra = [standingBadges(standing), h("span.score", { title }, `score ${score.toPrecision(3)}`)];
  if (claim) return claimRow(claim, extra);
  return sourceRow(id, source.name, h("p.passage", source.text), [badge("active"), extra]);
}

function sourceRow(id, name, passage, extra) {
  const opens = h("a.opens", { href: toSource(id), "data-key": id }, h("span.statement", clip(name)));
  return h("div.row", opens, passage, h("div.line", kindBadge("source"), extra));
}

function browse(only) {
  const none = empty("Nothing here yet", "Load a file with `quoth load`, or try `quoth demo`.");
  if (only !== "sources") return paged("claims", { kind: "all" }, (claim) => claimRow(claim), none);
  const row = ({ name, total, versions }) =>
    sourceRow(versions[0].id, name, null, h("span.muted", count(total, "version")));
  return paged("sources", { versions: 1 }, row, none);
}
