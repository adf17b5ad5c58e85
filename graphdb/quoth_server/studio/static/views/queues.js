// The inbox's queues, and how each draws an item with the ways to deal with it.

import { correct } from "../acts/correct.js";
import { distinguish, merge, settle } from "../acts/deciding.js";
import { retract, undoRun } from "../acts/ending.js";
import { toEntity, toEntry, toSource } from "../lib/address.js";
import { page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, day } from "../lib/format.js";
import { badge, dotted, kindBadge, link } from "../parts/blocks.js";
import { claimRow, statement } from "../parts/claims.js";
import { action } from "../parts/dialog.js";
import { listed } from "../parts/lists.js";
import { judge, review } from "../parts/reviews.js";
import { lazy } from "../parts/states.js";
import { statusBadges } from "../parts/status.js";
import { successRate, usageMap } from "../parts/usage.js";

export const QUEUES = [
  { key: "conflicts", name: "Conflicts", draw: conflict, none: "No open conflicts", about: "Where sources give one property different values, it shows here until someone settles it." },
  { key: "aliases", name: "Aliases", draw: suggestion, none: "No suggested aliases", about: "Names that may mean one thing show here." },
  { key: "wrong", name: "Judged wrong", draw: wrong, none: "Nothing active is judged wrong", about: "A claim with the verdict wrong shows here until it is corrected or retracted." },
  { key: "stale", name: "Stale", draw: stale, none: "No stale claims", about: "A claim on an old schema or an ended input shows here." },
  { key: "misleading", name: "Misleading", draw: misleading, none: "Nothing is misleading", about: "An entry shows here if the work that used it keeps failing." },
];

// The usage maps that the reviewer has opened stay open when the inbox is drawn again.
const opened = new Set();

const buttons = (...all) => h("div.line.actions", all);
const verdicts = ({ reviews }) => reviews.length > 0 && h("ul.verdicts", reviews.map((each) => h("li", review(each))));

function conflict(item) {
  const { subject, predicate, claims } = item.conflict;
  const rivals = lazy(async () => {
    const { items } = await page("beliefs", { subject, predicate, limit: 1000 });
    const believed = new Set(items.flatMap((belief) => belief.claims));
    const row = (claim) => claimRow(claim, believed.has(claim.id) && badge("believed for now"), h("span.muted", day(claim.recorded_at)));
    return listed(["rivals", subject, predicate], claims.toReversed(), 5, row);
  });
  const judged = ({ claim }) => h("p.muted", "On ", statement(claims.find(({ id }) => id === claim)));
  return [
    h("h3", "Sources disagree on ", link(toEntity(subject), subject), " ", h("bdi.predicate", clip(predicate))),
    h("div.boxed", rivals),
    item.reviews.length > 0 && h("ul.verdicts", item.reviews.map((each) => h("li", judged(each), review(each)))),
    buttons(action("Settle", "review", () => settle(item.conflict), { key: "s" })),
  ];
}

function suggestion({ suggestion: { names, score, evidence } }) {
  const [first, second] = names.map((name) => link(toEntity(name), name));
  return [
    h("h3", "Are ", first, " and ", second, " the same?"),
    dotted(`Score ${score.toFixed(2)}`, evidence.join(" ")),
    buttons(
      action("Merge", "review", () => merge(...names), { key: "m" }),
      action("Different", "review", () => distinguish(...names), { key: "d" }),
    ),
  ];
}

function wrong(item) {
  if (item.claim) return [claimRow(item.claim), verdicts(item), claimButtons(item.claim)];
  const { source, run } = item;
  return [
    entryRow(toSource(source.id), source.name, kindBadge("source"), statusBadges(source), h("span.muted", "Claims that were read from this version still stand.")),
    verdicts(item),
    buttons(sourceVerdict(source.name, source.digest), action("Undo its reading", "write", () => undoRun(run, source.name), { key: "u" })),
  ];
}

function stale(item) {
  const { claim, newer_schema, ended_inputs } = item.stale;
  const reasons = [
    newer_schema && `Under schema ${claim.provenance.schema_version}; ${newer_schema} is newer.`,
    ended_inputs.length > 0 && `Rests on ${count(ended_inputs.length, "claim")} that ended.`,
  ];
  const why = h("span.muted", reasons.filter(Boolean).join(" "));
  return [claimRow(claim, item.done && badge("reviewed"), why), verdicts(item), claimButtons(claim, newer_schema)];
}

function misleading(item) {
  const { entry, standing } = item.tally;
  const ontoggle = () => {
    opened[outcomes.open ? "add" : "delete"](entry.id);
    if (outcomes.children.length === 1) outcomes.append(uses());
  };
  const uses = () => usageMap({ [entry.type]: entry.id }, item.claim?.kind ?? "source");
  const open = opened.has(entry.id);
  const outcomes = h("details", { ontoggle, open }, h("summary", "Work and outcomes"), open && uses());
  const record = [badge("misleading"), item.done && badge("reviewed"), h("span.muted", `${successRate(standing)}.`)];
  return [
    item.claim ? claimRow(item.claim, record) : entryRow(toEntry(entry), entry.title, kindBadge("source"), statusBadges(entry), record),
    verdicts(item),
    outcomes,
    item.claim ? claimButtons(item.claim) : buttons(sourceVerdict(entry.title, entry.digest)),
  ];
}

function entryRow(href, name, ...badges) {
  return h("div.row", h("a.opens", { href }, h("span.statement", clip(name))), h("div.line", badges));
}

function claimButtons(claim, version) {
  return buttons(
    action("Record verdict", "review", () => judge({ claim: claim.id }, () => statement(claim), claim), { key: "v" }),
    action("Correct", "write", () => correct(claim, { version: version ?? undefined, stay: true }), { key: "c" }),
    action("Retract", "write", () => retract(claim), { key: "r" }),
  );
}

function sourceVerdict(source, digest) {
  const open = () => judge({ source, digest: digest ?? "" }, () => h("strong", clip(source)));
  return action("Record verdict", "review", open, { key: "v" });
}
