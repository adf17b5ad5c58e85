// The review of a draft: what would go wrong first, and then its changes beside their quotes.

import { approve, leaveOut, reject } from "../acts/drafts.js";
import { go, here, to, toClaim, toDraft } from "../lib/address.js";
import { fresh, may, moment } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number, sentence, short, sourceName, tally, time, validity } from "../lib/format.js";
import { badge, dotted, heading, section } from "../parts/blocks.js";
import { changes } from "../parts/changes.js";
import { runLink, statement } from "../parts/claims.js";
import { action, whyNoActions } from "../parts/dialog.js";
import { growing, listed } from "../parts/lists.js";
import { withClaims } from "../parts/preview.js";
import { empty } from "../parts/states.js";
import { longText } from "../parts/values.js";
import { rowsTable } from "./answer.js";

const PAGE = 50;

export const title = ({ name = "" }) => `Draft ${clip(name, 60)}`;

/** Drafts belong to no commit, so the past has none. */
export const openDrafts = async () => (moment.past ? [] : (await fresh("drafts")).result);

export async function waitingDrafts() {
  const drafts = await openDrafts();
  const row = (draft) =>
    h("div.row", h("a.opens", { href: toDraft(draft.name), "data-stop": true }, h("span.statement", draft.name)), h("span.go", "Review →"), dotted(...summary(draft)));
  return drafts.length > 0 && section("Drafts", h("div.boxed", listed("drafts", drafts, 10, row)));
}

export async function main({ name, draft, as_of }) {
  if (!name) return empty("No draft is chosen", "The inbox lists those that wait.");
  if (draft || as_of) return go(here({ draft: null, as_of: null }), { replace: true });
  const { result: review } = await fresh("draft/show", { name, limit: PAGE });
  const isOpen = review.status === "open";
  const about = dotted(...summary(review), `revision ${short(review.revision)}`);
  const top = heading("Draft", [name, " ", badge(review.status)], about, h("div.line.aside", buttons(review)));
  if (!isOpen) return h("article.page.detail", top, closing(review));
  const { obstacles, checks, watches, overturned } = review;
  const [failed, moved] = [checks.filter((each) => each.failed), watches.filter((each) => each.error || each.rows.length)];
  const [passed, still] = [checks.length - failed.length, watches.length - moved.length];
  const calm = [
    !checks.length && "No check is saved",
    passed > 0 && `${count(passed, "check")} passed`,
    still > 0 && `${count(still, "watched answer")} would not change`,
  ];
  return h(
    "article.page.detail.draft",
    top,
    h("div.stack", verdict(review, failed), dotted(...calm), whyNoActions()),
    obstacles.length > 0 && section("What bars approval", listed(["obstacles", name], obstacles, 10, ({ cause }) => withClaims(cause), { list: h("ul.verdicts") })),
    failed.length > 0 && section("Failed checks", failed.map((each) => finding(each, name))),
    moved.length > 0 && section("Changed answers", moved.map((each) => finding(each, name))),
    overturned.length > 0 && section("Overturned decisions", decisions(review)),
    section("Changes", beliefs(review), changesOf(review)),
  );
}

function summary({ created, superseded, retracted, writers, written_at }) {
  return [tally({ new: created, superseded, retracted }) || "No changes", writers.length > 0 && `by ${writers.join(", ")}`, time(written_at)];
}

function buttons(review) {
  if (review.commit !== null) return null;
  const mayApprove = !review.obstacles.length && !review.writers.includes(moment.caller.name);
  return [
    h("a.button.small", { href: to("ask", { draft: review.name }) }, "View as if approved"),
    action("Reject", "review", () => reject(review), { id: "reject" }),
    mayApprove && action("Approve", "review", () => approve(review), { id: "approve", primary: true }),
  ];
}

function closing({ status, agent, reason, run }) {
  if (status === "closing") return h("p.notice", "It is being approved or rejected. If that was cut short, do the same again.");
  return h("div.card", h("p", `It was ${status}`, agent && ` by ${agent}`, ", in the run ", runLink(run), "."), reason && h("p.muted", reason));
}

function verdict({ obstacles, writers }, failed) {
  if (obstacles.length) return h("p.notice.bad", h("strong", "It cannot be approved as it is. "), "Run its command again, or leave out the changes that are marked.");
  const own = writers.includes(moment.caller.name) && " You wrote to it, so someone else must approve it.";
  if (failed.length) return h("p.notice.bad", h("strong", `It fails ${count(failed.length, "check")}. `), "Approving it needs a reason.", own);
  return h("p.notice.good", h("strong", "It can be approved."), own);
}

function finding({ name, kind, error, columns, rows, hints }, draft) {
  // The rows of a check are faults, so the bad news is a row that comes.
  const [added, removed] = ["added", "removed"].map((change) => rows.filter((row) => row.change === change));
  const faults = kind === "check" && dotted(added.length > 0 && `It adds ${count(added.length, "fault")}${removed.length ? `, and mends ${number(removed.length)}` : ""}.`);
  const table = rowsTable([draft, name], columns, faults ? [...added, ...removed] : rows);
  // A row may lead to what only the draft holds.
  const onclick = ({ target }) => {
    const link = target.closest("tbody:has(> .added) a[href^='#/']");
    if (link && !new URLSearchParams(link.hash.split("?")[1]).has("draft")) link.hash += `&${new URLSearchParams({ draft })}`;
  };
  const failure = error && h("pre.notice.bad", `It could not be run: ${error}`);
  return h(faults ? "div.finding.faults" : "div.finding", { onclick }, h("div.line", h("h3", clip(name)), faults), failure, hints.map((hint) => h("p.notice", hint)), table);
}

function decisions({ name, overturned, overturned_total: total }) {
  const row = ({ decision, verdict, claim, by, reason }) =>
    h("div.row", h("a.opens", { href: toClaim(claim.id) }, statement(claim)), dotted(verdict ? `Judged ${verdict}` : `A ${decision}`, by && `by ${by}`, reason));
  const cut = total > overturned.length && h("p.muted", `The first ${number(overturned.length)} of ${number(total)} are listed.`);
  return [h("div.boxed", listed(["overturned", name], overturned, 10, row)), cut];
}

function beliefs({ name, predicates, gained, lost, changed, judged_right: right, judged_wrong: wrong }) {
  const columns = ["gained", "lost", "changed"];
  const head = h("thead", h("tr", ["predicate", ...columns].map((column) => h("th", column))));
  const row = (each) => h("tr", h("td", clip(each.predicate, 80)), columns.map((column) => h(each[column] ? "td" : "td.muted", number(each[column]))));
  const table = h("div.table.counted", listed(["predicates", name], predicates, 10, row, { list: h("table", head), wrap: "tbody" }));
  return [
    predicates.length ? h("details", h("summary", `Beliefs: ${tally({ gained, lost, changed })}`), table) : h("p.muted", "No belief would change."),
    right + wrong > 0 && h("p.muted", `Of its claims, ${number(right)} were judged right before, and ${number(wrong)} wrong.`),
  ];
}

function changesOf(review) {
  const { name, revision, obstacles } = review;
  const total = review.created + review.superseded + review.retracted;
  const [ticked, barred] = [new Set(), new Set(obstacles.map(({ change }) => change))];
  const next = async (offset = 0) => ({
    items: offset ? (await fresh("draft/changes", { name, revision, offset, limit: PAGE })).result : review.changes,
    next: offset + PAGE < total ? offset + PAGE : null,
    total,
  });
  let last;
  const row = (change) => {
    const group = [sourceName(change.source), !change.belief && "changes no belief"];
    const begins = String(group) !== last;
    last = String(group);
    const onchange = ({ target }) => ticked[target.checked ? "add" : "delete"](change);
    const tick = may("review") && h("input", { type: "checkbox", onchange, "aria-label": `Leave out ${clip(sentence(change.after ?? change.before[0]), 80)}` });
    return [begins && h("div.hunk", dotted(h("strong", group[0]), group[1])), h("div.proposed", tick, proposed(change, name, barred.has(change.id)))];
  };
  const none = h("p.muted", "It holds no changes.");
  const button = total > 0 && action("Leave out the ticked", "review", () => leaveOut(review, [...ticked]), { id: "leave-out", primary: true });
  return [
    growing(["changes", name], next, row, { none, list: h("ol.diff") }),
    button && h("div.leaving", h("p.muted", "Tick any change that you want to leave out."), button),
  ];
}

function proposed({ before, after, verdict }, draft, isBarred) {
  const line = (change, sign, claim, href, ...marks) =>
    h(`div.change.${change}`, h("span.sign", { role: "img", "aria-label": change }, sign), h("a", { href }, statement(claim)), marks);
  const { quote, page, quote_match } = after ?? before[0];
  const saysTheSame = after && before.length === 1 && sentence(before[0]) === sentence(after);
  return [
    h(
      "div",
      !saysTheSame && before.map((old) => line("removed", "−", old, toClaim(old.id))),
      after && line("added", saysTheSame ? "~" : "+", after, to("search", { claim: after.id, draft }), verdict && badge(verdict === "wrong" ? "judged wrong" : verdict), validity(after) && h("span.muted", `valid ${validity(after)}`)),
      saysTheSame && changes(before[0], after),
      isBarred && h("p.changes", h("i.wrong", "The graph has changed here since.")),
    ),
    h("div.evidence", quote && h("blockquote", longText(quote)), dotted(page && `page ${page}`, quote_match === "not_found" && h("i.wrong", "This quote is not in its text"))),
  ];
}
