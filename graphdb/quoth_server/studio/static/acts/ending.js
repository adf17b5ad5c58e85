// The forms that end a claim, bring one back, or undo all that a run did.

import { toClaim, toRun } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { clip, count, number, tally } from "../lib/format.js";
import { changes } from "../parts/changes.js";
import { activeVersion, statement } from "../parts/claims.js";
import { consequences } from "../parts/dependants.js";
import { checkbox, newRun, openForm } from "../parts/dialog.js";
import { lines } from "../parts/diff.js";
import { listed } from "../parts/lists.js";

export function retract(claim) {
  const run = newRun("retraction");
  // As on the command line, the retraction cites the claim's own version of its source.
  const name = claim.provenance.first_name ?? claim.provenance.source;
  const source = { name, digest: claim.provenance.source_digest ?? "" };
  openForm({
    title: "Retract this claim",
    content: [
      h("p.about", statement(claim)),
      h("p.muted", "It ends with no successor. It stays in the history, and can be restored."),
      consequences(claim.id),
      !claim.judged_wrong && checkbox("wrong", "It was wrong, and not just out of date"),
    ],
    submit: "Retract",
    grave: true,
    done: "The claim is retracted.",
    request: ({ who, note, wrong }) => [
      "retract",
      { id: claim.id, provenance: { source, run, agent: who, reason: note || null }, wrong: Boolean(wrong) },
    ],
  });
}

export async function restore(version) {
  const last = await activeVersion(version.id);
  const run = newRun("restoration");
  const differences = last && changes(last, version);
  openForm({
    title: "Restore this version",
    content: [
      h("p.about", statement(version)),
      differences && h("section.preview", { "aria-label": "What will change" }, h("h3", "What will change"), differences),
      version.judged_wrong && h("p.notice", "It is judged wrong, so it will not be believed until a later verdict lifts that."),
      last && consequences(last.id),
    ],
    submit: "Restore",
    done: "The version is restored.",
    rests: last ? [last] : [],
    request: ({ who, note }) => ["revert", { id: version.id, provenance: { run, agent: who, reason: note || null } }],
    then: ([restored]) => toClaim(restored.id),
  });
}

/** Undo a run or, with the name of a `source`, only what it did to that source's claims. */
export function undoRun(run, source = null) {
  openForm({
    title: source ? "Undo its reading" : "Undo this run",
    content: [
      h("p.about", source && [h("strong", clip(source)), ", as read by "], h("strong", clip(run))),
      h("p.muted", "Later work stays, such as people's corrections. The undoing can be undone."),
    ],
    preview: { describe: reversal },
    submit: source ? "Undo the reading" : "Undo the run",
    grave: true,
    done: ({ restored, retracted }) => `It is undone: ${tally({ restored, retracted }) || "nothing changed"}.`,
    request: ({ who, note }) => ["revert/run", { run, source, agent: who, reason: note || null }],
    then: (done) => (source ? null : toRun(done.run)),
  });
}

function reversal({ reverted, restored, retracted, changes: planned, left_alone, left }) {
  const fold = (summary, items, all, row, list) =>
    all > 0 &&
    h(
      "details",
      h("summary", summary),
      listed([summary, reverted], items, 10, row, { list }),
      all > items.length && h("p.muted", `The first ${number(items.length)} are listed.`),
    );
  const change = (each) => lines(each, { planned: true });
  const spared = ({ claim, reason }) => [statement(claim), h("p.muted", reason)];
  const acts = [restored > 0 && `restore ${count(restored, "claim")}`, retracted > 0 && `retract ${count(retracted, "claim")}`];
  return [
    fold(`This will ${acts.filter(Boolean).join(" and ")}`, planned, restored + retracted, change, h("ol.diff")),
    fold(`${count(left_alone, "claim")} will be left alone`, left, left_alone, spared, h("ul.verdicts")),
  ];
}
