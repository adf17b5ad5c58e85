// An entity's history: a timeline of each predicate's values, with who set them.

import { toClaim } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, day, validity, value } from "../lib/format.js";
import { badge, kindBadge } from "../parts/blocks.js";
import { byline, whyLink } from "../parts/claims.js";
import { growing, paged } from "../parts/lists.js";
import { lazy } from "../parts/states.js";
import { statusBadges } from "../parts/status.js";

const PERIODS = 10;
const FURTHER_PERIODS = 50;
const PREDICATES = 20;

export function timelines(name, kind) {
  return lazy(async () => {
    const wanted = { name, kind, periods: PERIODS, limit: PREDICATES };
    const onlyInDraft = (error) => (moment.draft && error.status === 404 ? {} : Promise.reject(error));
    const [{ items }, end] = await Promise.all([page("entity/history", wanted).catch(onlyInDraft), endOfTime()]);
    if (!items) return h("p.muted", "Only the draft names it, so it has no history yet.");
    const starts = items.flatMap(({ periods }) => periods.map((p) => Date.parse(p.recorded_at)));
    const axis = { start: Math.min(...starts), end: Math.max(end, ...starts) };
    const none = h("p.muted", "It has never been the subject of a claim.");
    return paged("entity/history", wanted, (each) => timeline(each, axis), { none, list: h("ul.stack") });
  });
}

async function endOfTime() {
  if (!moment.past || !moment.commit) return Date.now();
  return Date.parse((await page("log", { limit: 1 })).items[0].recorded_at);
}

function timeline({ subject, predicate, kind, total, changes, periods }, axis) {
  const next = async (skip = 0) => {
    const wanted = { name: subject, predicate, kind, periods: FURTHER_PERIODS, skip };
    const found = skip ? (await page("entity/history", wanted)).items[0].periods : periods;
    const items = found.toReversed().sort((a, b) => Boolean(a.ended_at) - Boolean(b.ended_at));
    return { items, total, next: skip + found.length < total ? skip + found.length : null };
  };
  const ends = [day(axis.start), moment.past ? day(axis.end) : "now"];
  return h(
    "div.card.timeline",
    h(
      "header",
      h(
        "div.line",
        h("h3", clip(predicate)),
        kind !== "fact" && kindBadge(kind),
        h("span.muted", changes ? count(changes, "change") : "never changed"),
      ),
      h("div.axis", { "aria-hidden": "true" }, ends.map((end) => h("span", end))),
    ),
    growing([subject, predicate, kind], next, (each) => period(each, axis), { list: h("ol.periods") }),
  );
}

function period(held, { start, end }) {
  const at = (moment) => Math.max((Date.parse(moment) - start) / (end - start || 1), 0);
  const style = { "--from": at(held.recorded_at), "--to": held.ended_at ? at(held.ended_at) : 1 };
  const when = held.ended_at
    ? `${day(held.recorded_at)} to ${day(held.ended_at)}`
    : `since ${day(held.recorded_at)}`;
  const valid = validity(held);
  return h(
    `div.period.${held.status}`,
    h(
      "div",
      h(
        "div.line",
        h("a.value", { href: toClaim(held.last_claim) }, clip(value(held.object ?? "(no object)"))),
        statusBadges({ id: held.last_claim, status: held.status }, { brief: true }),
        held.returned && badge("returned"),
        valid && h("span.muted", `valid ${valid}`),
        whyLink(held.last_claim),
      ),
      byline(held.provenance),
      held.retracted_by && byline(held.retracted_by, "retracted"),
    ),
    h("div", h("span.track", h("span.span", { style })), h("p.muted", when)),
  );
}
