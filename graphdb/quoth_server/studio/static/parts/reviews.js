// The verdicts on a claim or a source, and the way to add one.

import { write } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { time } from "../lib/format.js";
import { badge } from "./blocks.js";
import { recorder, redraw, whyNoRecorder } from "./recording.js";
import { lazy, paged } from "./states.js";

/** `topic` is a `claim`, or a `source` and `digest`. In a queue, it is `brief`. */
export function reviews(topic, { brief = false } = {}) {
  return lazy(async (box) => {
    const save = async ({ choice, name, note }) => {
      await write("review", { ...topic, verdict: choice, reviewer: name, note });
      await redraw(box);
    };
    const none = !brief && h("p.muted", "Nobody has reviewed this version yet.");
    const list = paged("review", { ...topic, limit: 100 }, review, none, h("ul.verdicts"));
    await list.ready;
    const form = recorder("verdict", ["right", "wrong", "unsure"], save);
    return h("div.reviews", list, form ?? (!brief && whyNoRecorder()));
  });
}

function review({ verdict, reviewer, note, recorded_at }) {
  const when = h("span.muted", time(recorded_at));
  return [h("div.line", badge(verdict), h("strong", reviewer), when), note && h("p", note)];
}
