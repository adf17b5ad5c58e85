// The forms that end a claim, bring one back, or undo all that a run did.

import { toClaim, toRun } from "../lib/address.js";
import { write } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number } from "../lib/format.js";
import { changes } from "../parts/changes.js";
import { activeVersion, statement } from "../parts/claims.js";
import { consequences } from "../parts/dependants.js";
import { checkbox, newRun, noteField, openForm } from "../parts/dialog.js";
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
      noteField("Reason (optional)"),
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
  const effect = last ? (changes(last, version) ?? h("p.muted", "It says the same as the active version.")) : h("p.muted", "It becomes active again.");
  openForm({
    title: "Restore this version",
    content: [
      h("p.about", statement(version)),
      h("section.preview", { "aria-label": "What will change" }, h("h3", "What will change"), effect),
      version.judged_wrong && h("p.notice", "It is judged wrong, so it will not be believed until a later verdict lifts that."),
      last && consequences(last.id),
      noteField("Reason (optional)"),
    ],
    submit: "Restore",
    done: "The version is restored.",
    rests: last ? [last] : [],
    request: ({ who, note }) => ["revert", { id: version.id, provenance: { run, agent: who, reason: note || null } }],
    then: ([restored]) => toClaim(restored.id),
  });
}

export async function undoRun(run, { stay = false } = {}) {
  const plan = await write("revert/run", { run, dry_run: true });
  const total = plan.restored + plan.retracted;
  const left = ({ claim, reason }) => [statement(claim), h("p.muted", reason)];
  const cut = (shown, all) => all > shown.length && h("p.muted", `The first ${number(shown.length)} are listed.`);
  openForm({
    title: "Undo this run",
    content: [
      h("p.about", h("strong", clip(run))),
      h("p", `This will restore ${count(plan.restored, "claim")} and retract ${number(plan.retracted)}. Later work stays, and the undoing can be undone.`),
      listed(["undo", run], plan.changes, 10, (change) => lines(change, { planned: true }), { list: h("ol.diff") }),
      plan.changes.length === 1000 && cut(plan.changes, total),
      plan.left_alone > 0 &&
        h(
          "section.preview",
          { "aria-label": "Left alone" },
          h("h3", `${count(plan.left_alone, "claim")} will be left alone`),
          listed(["left", run], plan.left, 5, left, { list: h("ul.verdicts") }),
          cut(plan.left, plan.left_alone),
        ),
      noteField("Reason (optional)"),
    ],
    submit: "Undo the run",
    grave: true,
    done: ({ restored, retracted }) => `The run is undone: ${number(restored)} restored, ${number(retracted)} retracted.`,
    request: ({ who, note }) => ["revert/run", { run, agent: who, reason: note || null }],
    then: (reversal) => (stay ? null : toRun(reversal.run)),
  });
}
