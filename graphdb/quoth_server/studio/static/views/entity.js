// An entity: a timeline of each property with who set it, and the claims that point at it.

import { here, toClaim } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, day, number, validity, value } from "../lib/format.js";
import { badge, heading, kindBadge, section, tabs } from "../parts/blocks.js";
import { byline, claimRow, whyLink } from "../parts/claims.js";
import { empty, lazy, more, paged } from "../parts/states.js";

const PERIODS = 10;
const PROPERTIES = 20;
const PATIENCE = 600;

export const title = ({ name = "Entity" }) => clip(name, 60);

export function main({ name, kind }) {
  if (!name) return empty("No entity is chosen", "Open a claim, and choose its subject.");
  const incoming = paged(
    "claims",
    { object: name, kind, limit: 10 },
    (claim) => claimRow(claim),
    h("p.muted", "No active claim has it as its object."),
  );
  const kinds = tabs("Kinds", [
    ["Facts", here({ kind: null }), !kind],
    ["Every kind", here({ kind: "all" }), kind === "all"],
  ]);
  return h(
    "article.page",
    heading("Entity", clip(name), kinds),
    section("Properties", properties(name, kind)),
    section("Pointing at it", h("div.boxed", incoming)),
  );
}

// Timelines read all of an entity's history. Where that is slow, its active claims stand in.
function properties(name, kind) {
  const box = lazy(() => timelines(name, kind));
  const standIn = () => {
    const claims = paged("claims", { subject: name, kind, limit: 10 }, (claim) => claimRow(claim));
    const notice = h("p.muted", "Its history is still being read. Meanwhile, its active claims:");
    box.append(h("div.stack", notice, h("div.boxed", claims)));
  };
  const timer = setTimeout(standIn, PATIENCE);
  box.ready.then(() => clearTimeout(timer));
  return box;
}

async function timelines(name, kind) {
  const wanted = { name, kind, periods: PERIODS, limit: PROPERTIES };
  const [{ items }, end] = await Promise.all([page("entity/history", wanted), endOfTime()]);
  const starts = items.flatMap(({ periods }) => periods.map((p) => Date.parse(p.recorded_at)));
  const axis = { start: Math.min(...starts), end: Math.max(end, ...starts) };
  const none = h("p.muted", "Nothing is claimed of it here. It may be the object of other claims.");
  return paged("entity/history", wanted, (each) => timeline(each, axis), none, h("ul.stack"));
}

async function endOfTime() {
  if (!moment.past || !moment.commit) return Date.now();
  return Date.parse((await page("log", { limit: 1 })).items[0].recorded_at);
}

function timeline({ subject, predicate, kind, total, changes, periods }, axis) {
  const list = h("ol.periods");
  const add = (found) => {
    list.append(...found.toReversed().map((each) => period(each, axis)));
    return list.children.length < total;
  };
  const earlier = async () => {
    const wanted = { name: subject, predicate, kind, periods: 50, skip: list.children.length };
    return add((await page("entity/history", wanted)).items[0].periods);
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
    list,
    add(periods) && more(`Show earlier (${number(total)} in all)`, list, earlier),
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
    `li.period.${held.status}`,
    h(
      "div",
      h(
        "div.line",
        h("a.value", { href: toClaim(held.last_claim) }, clip(value(held.object ?? "(no object)"))),
        held.status !== "active" && badge(held.status),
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
