// An entity: what is believed of it, its neighbourhood, its names, and how it all came to be.

import { merge, separate, settle } from "../acts/deciding.js";
import { here, toClaim, toEntity } from "../lib/address.js";
import { fresh, moment, page, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, day, saying, validity, value } from "../lib/format.js";
import { badge, dotted, heading, kindBadge, link, section, tabs } from "../parts/blocks.js";
import { whyLink } from "../parts/claims.js";
import { action } from "../parts/dialog.js";
import { listed, paged } from "../parts/lists.js";
import { network } from "../parts/network.js";
import { empty, lazy } from "../parts/states.js";
import { timelines } from "./timelines.js";

const DECIDED = {
  verdict: "by a verdict",
  correction: "by a correction",
  preference: "by a preference",
  support: "by more support",
  confidence: "by higher confidence",
  recency: "for being newer",
};

export const title = ({ name = "Entity" }) => clip(name, 60);
export const steady = ({ name }, before) => name === before.name;

export async function main({ name: asked, kind }) {
  if (!asked) return empty("No entity is chosen", "Open a claim, and choose its subject.");
  const [{ name }, { items: aliases }] = await Promise.all([
    read("entity", { name: asked, kind, limit: 1 }),
    page("aliases", { name: asked, limit: 1000 }),
  ]);
  const kinds = tabs("Kinds", [
    ["Facts", here({ kind: null }), !kind],
    ["Every kind", here({ kind: "all" }), kind === "all"],
  ]);
  const beliefs = (route, wanted, row, nothing) =>
    lazy(async () => {
      const mark = await draftMarks(route, { ...wanted, kind });
      return h("div.boxed", paged(route, { ...wanted, kind }, (held) => row(held, mark(held)), { none: h("p.muted", nothing) }));
    });
  const merging = action("Merge with another name", "review", () => merge(name), { id: "merge" });
  return h(
    "article.page",
    name !== asked && h("p.notice", h("strong", clip(asked)), ` is another name for ${clip(name)}.`),
    heading("Entity", clip(name), kinds, h("span.aside", merging)),
    h(
      "div.entity",
      h(
        "div.stack",
        section("What is believed", beliefs("beliefs", { subject: name }, belief, "Nothing is believed of it.")),
        section("Pointing at it", beliefs("beliefs/incoming", { name, limit: 10 }, incoming, "No belief has it as its object.")),
        aliases.length > 0 && section("Other names", h("div.boxed", listed(["aliases", name], aliases, 10, alias))),
      ),
      section("Neighbourhood", network({ around: name, kind })),
    ),
    section("History", timelines(name, kind)),
  );
}

/** Gives what marks a belief that is held only with the draft that is being viewed. */
async function draftMarks(route, wanted) {
  const without = moment.draft && (await fresh(route, { ...wanted, limit: 1000 }));
  if (!without || without.next) return () => null;
  const before = new Set(without.items.map(saying));
  return (held) => !before.has(saying(held)) && badge("in the draft");
}

function belief(held, mark) {
  const { predicate, object, entity } = held;
  const said = entity ? link(toEntity(object), object) : object === null ? "yes" : clip(value(object));
  return row(held, h("bdi.predicate", clip(predicate)), [h("strong", said), mark]);
}

function incoming(held, mark) {
  return row(held, h("bdi.predicate", `${clip(held.predicate)} it`), [h("strong", link(toEntity(held.subject), held.subject)), mark]);
}

function row(held, name, said) {
  const { kind, claims, support, disputed, rivals, decided_by } = held;
  const beaten = rivals.map((rival, index) => [index > 0 && ", ", link(toClaim(rival.claims[0]), clip(value(rival.object), 60))]);
  const valid = validity(held);
  return h(
    "div.belief",
    name,
    h(
      "div",
      h("div.line", said, kind !== "fact" && kindBadge(kind), disputed && badge("disputed")),
      dotted(valid && `valid ${valid}`, rivals.length > 0 && ["Chosen over ", beaten, ` ${DECIDED[decided_by]}`]),
    ),
    h(
      "div.line",
      disputed && action("Settle", "review", () => settleDispute(held)),
      h("a.why-link", { href: toClaim(claims[0]), title: "Open the best of its claims" }, count(support, "source")),
      whyLink(claims[0]),
    ),
  );
}

async function settleDispute({ subject, predicate, claims, rivals }) {
  const best = [claims, ...rivals.map((rival) => rival.claims)].map(([id]) => read("show", { id }));
  settle({ subject, predicate, claims: await Promise.all(best) });
}

function alias(each) {
  const { name, source, agent, reason, recorded_at } = each;
  const about = dotted(source && `only in ${source}`, agent && `by ${agent}`, day(recorded_at), reason);
  return h("div.row", h("div", h("strong", clip(name)), about), action("Separate", "review", () => separate(each)));
}
