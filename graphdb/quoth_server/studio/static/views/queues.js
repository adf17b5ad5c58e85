// What needs a reviewer: conflicts, stale claims and misleading entries.

import { here, toEntity, toEntry } from "../lib/address.js";
import { page, read } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { clip, count, day, number, percent } from "../lib/format.js";
import { badge, link, tabs } from "../parts/blocks.js";
import { claimRow, whyLink } from "../parts/claims.js";
import { whyNoRecorder } from "../parts/recording.js";
import { reviews } from "../parts/reviews.js";
import { empty, lazy, more, paged } from "../parts/states.js";
import { usageMap } from "../parts/usage.js";

export const USAGE = { limit: 200 };
const PAGE = { limit: 10 };
const RIVALS = 10;

const sizeOf = (route) => async () => {
  const { items, next } = await page(route, PAGE);
  return `${items.length}${next ? "+" : ""}`;
};

const QUEUES = [
  { key: "conflicts", name: "Conflicts", size: sizeOf("conflicts"), list: conflicts },
  { key: "stale", name: "Stale", size: sizeOf("stale"), list: stale },
  {
    key: "misleading",
    name: "Misleading",
    size: async () => number((await read("usage", USAGE)).totals.misleading),
    list: misleading,
  },
];

export function queues(key) {
  const list = h("div.queue");
  // Switching draws only the list, so that the page and the keyboard keep their place.
  const show = (chosen) => {
    QUEUES.forEach((queue, n) => (bar.children[n].ariaCurrent = queue === chosen ? "true" : null));
    fill(list, chosen.list());
  };
  const bar = tabs("Queues", QUEUES.map((queue) => [tab(queue), here({ queue: queue.key })]));
  QUEUES.forEach((queue, n) =>
    bar.children[n].addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      history.replaceState(null, "", event.currentTarget.href);
      show(queue);
    }),
  );
  show(QUEUES.find((queue) => queue.key === key) ?? QUEUES[0]);
  return [bar, whyNoRecorder(), list];
}

function tab({ name, size }) {
  const shown = h("span.size", "…");
  // If it fails, the list says why.
  size().then((text) => fill(shown, text), () => shown.remove());
  return [name, " ", shown];
}

function toReview(claim, note) {
  return h("div.to-review", claimRow(claim, h("span.muted", note)), reviews({ claim: claim.id }, { brief: true }));
}

function conflicts() {
  const row = ({ subject, predicate, claims }) => [
    h("h3", "Sources disagree on ", link(toEntity(subject), subject), " ", clip(predicate)),
    claims.slice(-RIVALS).map((claim) => toReview(claim, day(claim.recorded_at))),
    claims.length > RIVALS && h("p.muted", `And ${count(claims.length - RIVALS, "older claim")}.`),
  ];
  const none = empty("No conflicts", "Where sources give one property different values, it shows here.");
  return paged("conflicts", PAGE, row, none, h("ul"));
}

function stale() {
  const row = ({ claim, newer_schema, ended_inputs }) => {
    const reasons = [
      newer_schema && `Under schema ${claim.provenance.schema_version}; ${newer_schema} is newer.`,
      ended_inputs.length > 0 && `Rests on ${count(ended_inputs.length, "claim")} that ended.`,
    ];
    return toReview(claim, reasons.filter(Boolean).join(" "));
  };
  const none = empty("No stale claims", "A claim on an old schema or an ended input shows here.");
  return paged("stale", PAGE, row, none, h("ul"));
}

function misleading() {
  return lazy(async () => {
    const { misleading: all, totals } = await read("usage", USAGE);
    if (!all.length) return empty("Nothing is misleading", "An entry shows here if its work keeps failing.");
    const list = h("ul");
    const add = () => {
      const next = all.slice(list.children.length).slice(0, PAGE.limit);
      list.append(...next.map((each) => h("li", misleadingEntry(each))));
      return list.children.length < all.length;
    };
    const cut = totals.misleading > all.length && h("p.muted", `Only the ${all.length} most used are listed.`);
    return [list, add() && more("Show more", list, add), cut];
  });
}

function misleadingEntry({ entry, standing }) {
  const isClaim = entry.type === "claim";
  const topic = isClaim ? { claim: entry.id } : { source: entry.title, digest: entry.digest };
  const record = `Success rate ${percent(standing.success_rate)} over ${count(standing.uses, "use")}.`;
  const ontoggle = () =>
    outcomes.children.length === 1 &&
    outcomes.append(usageMap({ [entry.type]: entry.id }, isClaim ? "fact" : "source"));
  const outcomes = h("details", { ontoggle }, h("summary", "Work and outcomes"));
  const row = h(
    "div.row",
    h("a.opens", { href: toEntry(entry) }, h("span.statement", clip(entry.title))),
    isClaim && whyLink(entry.id),
    h("div.line", badge("misleading"), badge(entry.status), h("span.muted", record)),
  );
  return [h("div.to-review", row, reviews(topic, { brief: true })), outcomes];
}
