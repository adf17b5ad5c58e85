// The verdicts on a claim or a source, and the way to add one.

import { h } from "../lib/dom.js";
import { time } from "../lib/format.js";
import { badge } from "./blocks.js";
import { action, checkbox, choices, noteField, openForm, whyNoActions } from "./dialog.js";
import { paged } from "./lists.js";

/** `topic` is a `claim`, or a `source` and `digest`. The rest is as for `judge`. */
export function reviews(topic, about, claim) {
  const none = h("p.muted", "Nobody has reviewed this version yet.");
  return h(
    "div.reviews",
    paged("review", { ...topic, limit: 100 }, review, { none, list: h("ul.verdicts") }),
    action("Record verdict", "review", () => judge(topic, about, claim), { id: "verdict" }) ?? whyNoActions(),
  );
}

export function review({ verdict, reviewer, note, recorded_at }) {
  const when = h("span.muted", time(recorded_at));
  return [h("div.line", badge(verdict), h("strong", reviewer), when), note && h("p", note)];
}

/** Open the form for a verdict, on what `about()` draws: a source, or else `claim`. */
export function judge(topic, about, claim) {
  const anySource = topic.claim && checkbox("any_source", "It is wrong whichever source says it");
  const form = openForm({
    title: "Record a verdict",
    content: [h("p.about", about()), choices("Verdict", ["right", "wrong", "unsure"]), anySource],
    note: noteField(),
    submit: "Save verdict",
    done: "The verdict is recorded.",
    rests: claim ? [claim] : [],
    request: ({ choice, who, note, any_source }) => {
      const reach = choice === "wrong" && any_source ? { any_source: true } : {};
      return ["review", { ...topic, ...reach, verdict: choice, reviewer: who, note: note || null }];
    },
  });
  const offer = () => anySource && (anySource.hidden = form.elements.choice.value !== "wrong");
  form.addEventListener("change", offer);
  offer();
}
