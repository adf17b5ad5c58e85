// A claim in brief, and its receipt.

import { here, toClaim, toRun, toSource, toWhy } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, sentence, short, sourceName, time, validity, value } from "../lib/format.js";
import { badge, dotted, kindBadge, link } from "./blocks.js";
import { icon, shape } from "./icons.js";
import { empty } from "./states.js";
import { isJudgedWrong, statusBadges } from "./status.js";
import { longText } from "./values.js";

/** Whether only a draft holds the version of a source that has this id. */
export const isUnwritten = (id) => id.startsWith("unwritten-");

/** Whether only the draft that is being viewed holds a claim. It has no history yet. */
export const isDrafted = (claim) => Boolean(moment.draft) && claim.commit > moment.last_commit;

export const FELL_BACK = "The version that you opened came later. This is the last one recorded by then.";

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

function claimBadges(claim) {
  return [kindBadge(claim.kind), isDrafted(claim) ? badge("in the draft") : statusBadges(claim), sourceBadge(claim.provenance)];
}

function sourceBadge({ source, source_id }) {
  return marked(h("span.badge.plain", { title: source }, shape("source"), h("span", sourceName(source))), source_id);
}

function marked(element, source) {
  const mark = () => {
    element.classList.replace("plain", "bad");
    element.append(h("i.wrong", " (judged wrong)"));
  };
  // The claim's own badges say so if the verdicts could not be read.
  if (!isUnwritten(source)) isJudgedWrong({ id: source }).then((wrong) => wrong && mark(), () => {});
  return element;
}

export function whyLink(id) {
  return h("a.why-link", { href: toWhy(id), title: "Why is this believed?" }, icon("why"), "Why");
}

/** A row that opens the claim, with `extra` after its badges. */
export function claimRow(claim, ...extra) {
  const opens = h("a.opens", { href: toClaim(claim.id), "data-key": claim.id }, statement(claim));
  return h("div.row", opens, whyLink(claim.id), h("div.line", claimBadges(claim), extra));
}

/** The beliefs of one subject and predicate that are `lost` and `gained`, as the lines of a diff. */
export function beliefChanges({ lost, gained }) {
  const line = (change, sign) => (belief) =>
    h(
      `div.change.${change}`,
      h("span.sign", { role: "img", "aria-label": change }, sign),
      h("span.said", statement(belief), validity(belief) && h("span.muted", ` valid ${validity(belief)}`)),
    );
  return [lost.map(line("removed", "−")), gained.map(line("added", "+"))];
}

/** A link to a receipt's source, which opens with `span` marked if that is given. */
export function sourceLink({ source, source_id }, span) {
  if (isUnwritten(source_id)) return [sourceName(source), " ", badge("in the draft")];
  return marked(h("span", link(toSource(source_id, span), sourceName(source))), source_id);
}

export const runLink = (run) => link(toRun(run), run);

/** Who made a receipt, from which version of what, in which run, and why. */
export function byline(receipt, ...before) {
  const { agent, source_digest: digest, reason } = receipt;
  const version = digest && h("span", { title: digest }, ` version ${short(digest)}`);
  const why = reason && longText(reason.replace(/(?<=^git commit [0-9a-f]{10})[0-9a-f]+$/, ""));
  return dotted(...before, agent && `by ${agent}`, [sourceLink(receipt), version], runLink(receipt.run), why);
}

/** What a claim says, above its quote and where that is. `cited` is as in an answer's receipts. */
export function citation(cited, ...extra) {
  const { claim: id, source, source_id, quote, page, quote_match } = cited;
  const origin = source_id ? sourceLink(cited) : sourceName(source);
  return h(
    "div.row.cited",
    h("div.line", h("a", { href: toClaim(id) }, statement(cited)), extra),
    whyLink(id),
    quote && h("blockquote", longText(quote)),
    dotted(origin, page && `page ${page}`, quote_match === "not_found" && h("i.wrong", "This quote is not in its text")),
  );
}

/** The id to show for a claim: its own, or that of the version that stood at an earlier moment. */
export async function versionThen(id) {
  if (!moment.past) return { id };
  const now = { id, as_of: moment.last_commit };
  const { result: claim } = await page("show", now);
  if (claim.commit <= moment.commit) return { id };
  const { items } = await page("history", { ...now, limit: 1000 });
  const notice = h("p.notice", FELL_BACK);
  return { id: items.findLast((each) => each.commit <= moment.commit)?.id, notice, later: claim };
}

/** The last active claim among a claim's versions, or null. */
export async function activeVersion(id) {
  let [found, last] = [{ next: undefined }, null];
  while (found.next !== null) {
    found = await page("history", { id, limit: 1000, cursor: found.next });
    last = found.items.findLast(({ status }) => status === "active") ?? last;
  }
  return last;
}

export function notYet(noun, { recorded_at, commit }) {
  const state = empty("Not recorded yet", `This ${noun} was recorded on ${time(recorded_at)}.`);
  state.append(h("a.button", { href: here({ as_of: commit }) }, "Go to that moment"));
  return state;
}
