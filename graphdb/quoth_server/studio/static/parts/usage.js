// The usage map: an entry, the work that it informed, and how that went.

import { toWork } from "../lib/address.js";
import { read, write } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, day, number, percent } from "../lib/format.js";
import { badge, dotted, link, standingBadges, tone } from "./blocks.js";
import { shape } from "./icons.js";
import { recorder, redraw } from "./recording.js";
import { lazy } from "./states.js";

const FEW = 10;
const MOST = 1000;

/** `topic` names a `claim` or a `source` by id. */
export function usageMap(topic, kind) {
  return lineage(topic, ({ standing, uses, total_retrievals }, box) => {
    const retrieved = `Retrieved ${count(total_retrievals, "time")}`;
    if (!uses.length) {
      const command = h("code", "quoth usage used");
      return h("p.muted", `${retrieved}, and no work has used it. Record a use with `, command, ".");
    }
    const learned = standing.learned_confidence;
    const origin = h(
      "div.origin",
      h("strong", shape(kind), `Informed ${count(standing.works, "piece")} of work`),
      outcomeBar(standing),
      h("p.muted", retrieved),
      standing.success_rate !== null && h("p.muted", `Success rate ${percent(standing.success_rate)}`),
      learned !== null && h("p.muted", `Learned confidence ${learned.toFixed(2)}`),
      h("div.line", standingBadges(standing)),
    );
    return map(origin, uses.map((use) => branch(use, link(toWork(use.work), use.work), box)));
  });
}

/** A lazy block that `draw` fills from a lineage, and that says what its limit left out. */
export function lineage(topic, draw) {
  let limit = FEW;
  return lazy(async (box) => {
    const found = await read("usage/lineage", { ...topic, limit });
    const { uses, total_uses } = found;
    const onclick = () => {
      limit *= 10;
      redraw(box);
    };
    const cut = h(
      "div.line.cut",
      h("span.muted", `Showing the newest ${number(uses.length)} of ${count(total_uses, "use")}.`),
      limit < MOST && h("button.small", { onclick }, "Show more"),
    );
    return [draw(found, box), total_uses > uses.length && cut];
  });
}

export const map = (origin, branches) => h("div.map", origin, h("ul", branches));

export function branch(use, title, box) {
  const save = async ({ choice, name, note }) => {
    const entry = { [`${use.entry.type}s`]: [use.entry.id] };
    await write("usage/outcome", { work: use.work, outcome: choice, note, agent: name, ...entry });
    await redraw(box);
  };
  return h(
    `li.${tone(use.outcome)}`,
    h(
      "div.use",
      h(
        "div",
        h("div.line", title, badge(use.outcome ?? "no outcome yet")),
        dotted(day(use.recorded_at), use.documents.join(", "), use.note),
      ),
      recorder("outcome", ["success", "partial", "failure"], save),
    ),
  );
}

export function outcomeBar({ uses, successes, partials, failures }) {
  const open = uses - successes - partials - failures;
  const parts = Object.entries({ success: successes, partial: partials, failure: failures, open });
  const given = parts.filter(([, n]) => n > 0);
  const label = given.map(([word, n]) => `${word}: ${n}`).join(", ");
  const bars = given.map(([word, n]) => h(`span.${tone(word)}`, { style: { "flex-grow": n } }));
  return h("div.outcomes", { role: "img", "aria-label": label, title: label }, bars);
}
