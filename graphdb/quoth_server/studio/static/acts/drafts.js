// The forms that close a draft, or take changes out of it. Each names the revision that was shown.

import { h } from "../lib/dom.js";
import { clip, count, tally } from "../lib/format.js";
import { statement } from "../parts/claims.js";
import { noteField, openForm } from "../parts/dialog.js";
import { listed } from "../parts/lists.js";

export function approve({ name, revision, checks, gained, lost, changed, overturned_total: overturned }) {
  const failed = checks.filter((check) => check.failed);
  // A reason overrules any check, even one that begins to fail while the form is open.
  const note = failed.length > 0 && noteField("Why approve it anyway?");
  if (note) note.control.required = true;
  const beliefs = tally({ gained, lost, changed });
  openForm({
    title: "Approve this draft",
    content: [
      h("p.about", h("strong", name), " will go into the graph. ", beliefs ? `Beliefs: ${beliefs}.` : "No belief will change."),
      failed.map((check) => h("p.notice.bad", `It fails the check “${clip(check.name)}”.`)),
      overturned > 0 && h("p.notice", `It overturns ${count(overturned, "decision")}.`),
      h("p.muted", "To take it back later, undo the approval's run."),
    ],
    note,
    preview: null,
    submit: failed.length ? "Approve anyway" : "Approve",
    done: "The draft is approved.",
    request: ({ who, note }) => ["draft/approve", { name, revision, agent: who, reason: note?.trim() || null }],
  });
}

export function reject({ name, revision }) {
  openForm({
    title: "Reject this draft",
    content: h("p.about", h("strong", name), " will be thrown away, and cannot be brought back. What is believed stays as it is."),
    preview: null,
    submit: "Reject",
    grave: true,
    done: "The draft is rejected.",
    request: ({ who, note }) => ["draft/reject", { name, revision, agent: who, reason: note || null }],
  });
}

export function leaveOut({ name, revision }, changes) {
  const row = ({ before, after }) => [after ? "Recording " : "Retracting ", statement(after ?? before[0])];
  openForm({
    title: `Leave out ${count(changes.length, "change")}`,
    content: [
      listed(["leave out", revision], changes, 10, row, { list: h("ul.verdicts") }),
      h("p.muted", "Whatever in the draft rests on them goes too. Once it is approved, later loads leave those rows out as well."),
    ],
    note: null,
    preview: null,
    submit: "Leave out",
    done: "They are left out.",
    request: ({ who }) => ["draft/leave-out", { name, revision, ids: changes.map(({ id }) => id), agent: who }],
  });
}
