// A claim in brief, and its receipt.

import { toClaim, toRun, toSource, toWhy } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, sentence, sourceName, value } from "../lib/format.js";
import { badge, dotted, kindBadge, link, sourceBadge } from "./blocks.js";
import { icon } from "./icons.js";

export function statement(claim) {
  if (claim.erased) return h("span.statement.muted", sentence(claim));
  return h(
    "span.statement",
    h("bdi", clip(claim.subject)),
    " ",
    h("bdi.predicate", clip(claim.predicate)),
    " ",
    claim.object !== null && h("bdi", clip(value(claim.object))),
  );
}

export function claimBadges(claim) {
  return [kindBadge(claim.kind), badge(claim.status), sourceBadge(claim.provenance.source)];
}

export function whyLink(id) {
  return h("a.why-link", { href: toWhy(id), title: "Why is this believed?" }, icon("why"), "Why");
}

/** A row that opens the claim, with `extra` after its badges. */
export function claimRow(claim, ...extra) {
  const opens = h("a.opens", { href: toClaim(claim.id), "data-key": claim.id }, statement(claim));
  return h("div.row", opens, whyLink(claim.id), h("div.line", claimBadges(claim), extra));
}

export const sourceLink = (receipt) => link(toSource(receipt.source_id), sourceName(receipt.source));
export const runLink = (run) => link(toRun(run), run);

/** Who made a receipt, from what, and in which run. */
export function byline(receipt, ...before) {
  const agent = receipt.agent && `by ${receipt.agent}`;
  return dotted(...before, agent, sourceLink(receipt), runLink(receipt.run));
}

/** The id to show for a claim: its own, or that of the version that stood at an earlier moment. */
export async function versionThen(id) {
  if (!moment.past) return { id };
  const now = { id, as_of: moment.last_commit };
  const { result: claim } = await page("show", now);
  if (claim.commit <= moment.commit) return { id };
  const { items } = await page("history", { ...now, limit: 1000 });
  const notice = h(
    "p.notice",
    "The version that you opened came later. This is the last one recorded by then.",
  );
  return { id: items.findLast((each) => each.commit <= moment.commit)?.id, notice, later: claim };
}
