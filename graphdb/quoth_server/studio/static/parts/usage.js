// The usage map: an entry, the work that it informed, and how that went.

import { toEntry, toWork } from "../lib/address.js";
import { read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, day, percent } from "../lib/format.js";
import { badge, dotted, link, tone } from "./blocks.js";
import { action, choices, noteField, openForm } from "./dialog.js";
import { shape } from "./icons.js";
import { paged } from "./lists.js";
import { lazy } from "./states.js";
import { standingBadges, statusBadges } from "./status.js";

/** `topic` names a `claim` or a `source` by id. */
export function usageMap(topic, kind) {
  return lazy(async () => {
    const { standing, own_standing: own, total_uses, total_retrievals } = await read("usage/lineage", { ...topic, limit: 1 });
    const retrieved = `Retrieved ${count(total_retrievals, "time")}`;
    if (!total_uses) {
      const command = h("code", "quoth usage used");
      return h("p.muted", `${retrieved}, and no work has used it. Record a use with `, command, ".");
    }
    const others = standing.uses - (own?.uses ?? 0);
    const origin = h(
      "div.origin",
      h("strong", shape(kind), `Informed ${count(own?.works ?? 0, "piece")} of work`),
      own && outcomeBar(own),
      h("p.muted", retrieved),
      own && own.success_rate !== null && [h("p.muted", successRate(own)), h("p.muted", `Learned confidence ${own.learned_confidence.toFixed(2)}`)],
      others > 0 && h("p.muted", `Not counted: ${count(others, "use")} of versions that said something else`),
      h("div.line", standingBadges(own)),
    );
    return map(origin, topic, total_uses, (use) => link(toWork(use.work), use.work));
  });
}

/** The uses of an entry or by a piece of `work`, as branches from `origin`. `name` heads each. */
export function map(origin, topic, total, name) {
  const row = (use) => branch(use, name(use));
  return h("div.map", origin, paged("usage/uses", { ...topic, limit: 10 }, row, { total, list: h("ul") }));
}

export function entryLink(entry) {
  return [link(toEntry(entry), entry.title), statusBadges(entry, { brief: true })];
}

export function successRate({ success_rate, successes, partials, failures }) {
  return `Success rate ${percent(success_rate)} over ${count(successes + partials + failures, "outcome")}`;
}

function branch(use, name) {
  const id = `outcome-${use.entry.id}-${use.work}`;
  return h(
    `div.use.${tone(use.outcome)}`,
    h(
      "div",
      h("div.line", name, badge(use.outcome ?? "no outcome yet")),
      dotted(day(use.recorded_at), use.documents.join(", "), use.note),
    ),
    action("Record outcome", "write", () => recordOutcome(use), { id }),
  );
}

function recordOutcome({ work, entry, outcome, note }) {
  openForm({
    title: "Record an outcome",
    content: [
      h("p.about", h("strong", clip(work)), ` used ${clip(entry.title)}`),
      choices("Outcome", ["success", "partial", "failure"], outcome),
    ],
    note: noteField("Note (optional)", note),
    preview: null,
    submit: "Save outcome",
    done: "The outcome is recorded.",
    request: ({ choice, who, note }) => [
      "usage/outcome",
      { work, outcome: choice, note: note || null, agent: who, [`${entry.type}s`]: [entry.id] },
    ],
  });
}

export function outcomeBar({ uses, successes, partials, failures }) {
  const open = uses - successes - partials - failures;
  const parts = Object.entries({ success: successes, partial: partials, failure: failures, open });
  const given = parts.filter(([, n]) => n > 0);
  const label = given.map(([word, n]) => `${word}: ${n}`).join(", ");
  const bars = given.map(([word, n]) => h(`span.${tone(word)}`, { style: { "flex-grow": n } }));
  return h("div.outcomes", { role: "img", "aria-label": label, title: label }, bars);
}
