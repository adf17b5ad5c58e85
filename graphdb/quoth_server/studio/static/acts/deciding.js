// The forms for decisions that change what is believed and leave every claim as it is.

import { toEntity } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { clip, sourceName, validity, value } from "../lib/format.js";
import { noteField, openForm, option } from "../parts/dialog.js";

/** Choose the right one among `claims` that disagree. */
export function settle({ subject, predicate, claims }) {
  const rivals = claims.filter((claim) => !claim.judged_wrong);
  const rival = (claim, index) => {
    const from = [sourceName(claim.provenance.source), claim.provenance.extractor, validity(claim)];
    return option("winner", index, false, h("strong", clip(value(claim.object), 120)), " ", h("span.muted", from.filter(Boolean).join(" · ")));
  };
  openForm({
    title: "Settle this conflict",
    content: [
      h("p.about", "Which is right for ", h("strong", clip(subject)), " ", clip(predicate), "?"),
      h("div.options", { role: "radiogroup", "aria-label": "The right value" }, rivals.map(rival)),
      h("p.muted", "Your choice is recorded as right, and is then believed. The others stay as its rivals."),
    ],
    note: noteField(),
    submit: "Settle",
    done: "The conflict is settled.",
    rests: rivals,
    request: ({ winner, who, note }) => ["review", { claim: rivals[winner].id, verdict: "right", reviewer: who, note: note || null }],
  });
}

/** Say that two names mean one thing. With no `other`, the form asks for it. */
export function merge(name, other) {
  const keep = (kept, checked) => option("canonical", kept, checked, "Keep ", h("strong", clip(kept)));
  const asked = [
    h("p.about", h("strong", clip(name)), " is another name for:"),
    h("label", "The name to keep", h("input", { name: "canonical", required: true, autocomplete: "off" })),
    h("label", "Only in this source (optional)", h("input", { name: "source", autocomplete: "off" })),
  ];
  openForm({
    title: "Merge two names",
    content: [
      other ? h("div.options", { role: "radiogroup", "aria-label": "The name to keep" }, keep(other, true), keep(name, false)) : asked,
      h("p.muted", "The claims keep their own spelling, so the names can be separated again exactly."),
    ],
    preview: { expected: ({ subject, object }) => [subject, object].some((each) => [name, other].includes(each)) },
    submit: "Merge",
    done: "The names are merged.",
    request: ({ canonical, source, who, note }) => {
      const names = other ? { name: canonical === name ? other : name, canonical } : { name, canonical: canonical.trim() };
      return ["alias/add", { ...names, source: source?.trim() || null, replace: false, agent: who, reason: note || null }];
    },
    then: (alias) => (other ? null : toEntity(alias.canonical)),
  });
}

export function separate({ name, canonical, source }) {
  openForm({
    title: "Separate two names",
    content: [
      h("p.about", h("strong", clip(name)), " will no longer mean ", h("strong", clip(canonical)), source && ` in ${clip(source)}`, "."),
    ],
    submit: "Separate",
    done: "The names are separated.",
    request: ({ who, note }) => ["alias/remove", { name, source, agent: who, reason: note || null }],
  });
}

export function distinguish(name, other) {
  openForm({
    title: "These are different",
    content: [
      h("p.about", h("strong", clip(name)), " and ", h("strong", clip(other)), " will not be suggested again."),
    ],
    preview: null,
    submit: "Keep apart",
    done: "The names are kept apart.",
    request: ({ who, note }) => ["alias/distinguish", { name, other, agent: who, reason: note || null }],
  });
}
