// The forms that close a draft, or take changes out of it. Each names the revision that was shown.

import { h } from "../lib/dom.js";
import { clip, count, number } from "../lib/format.js";
import { statement } from "../parts/claims.js";
import { noteField, openForm } from "../parts/dialog.js";
import { listed } from "../parts/lists.js";

export function approve({ name, revision, checks, gained, lost, changed, overturned_total: overturned }) {
  const failed = checks.filter((check) => check.failed);
  const note = noteField(failed.length ? "Why approve it anyway?" : "Reason (optional)");
  note.control.required = failed.length > 0;
  openForm({
    title: "Approve this draft",
    content: [
      h("p.about", h("strong", name), ` will go into the graph: ${count(gained, "belief")} gained, ${number(lost)} lost and ${number(changed)} changed.`),
      failed.map((check) => h("p.notice.bad", `It fails the check “${clip(check.name)}”.`)),
      overturned > 0 && h("p.notice", `It overturns ${count(overturned, "decision")}.`),
      h("p.muted", "To take it back later, undo the approval's run."),
    ],
    note,
    preview: null,
    submit: failed.length ? "Approve anyway" : "Approve",
    done: "The draft is approved.",
    request: ({ who, note }) => ["draft/approve", { name, revision, agent: who, reason: note.trim() || null }],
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
  if (!changes.length) throw new Error("First tick the changes to leave out.");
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
