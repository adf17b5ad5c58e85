// The dashboard: totals, commits over time, usage, and how much needs a reviewer.

import { to } from "../lib/address.js";
import { moment, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { card, heading } from "../parts/blocks.js";
import { empty, lazy } from "../parts/states.js";
import { standingBadges } from "../parts/status.js";
import { entryLink, outcomeBar } from "../parts/usage.js";
import { activity } from "./activity.js";
import { counts } from "./inbox.js";

const USAGE = { limit: 5 };

export const title = () => "Overview";

export function main() {
  if (!moment.commit) {
    if (moment.last_commit) return empty("Nothing had been recorded yet", "Choose a later moment.");
    const advice = "Load a file with `quoth load`. Or run `quoth demo`, and choose its graph above.";
    return empty("This graph is empty", advice);
  }
  return h(
    "article.page",
    heading("Overview", moment.graph),
    lazy(totals),
    h(
      "div.dashboard",
      card("Commits over time", lazy(activity)),
      card("Needs review", counts()),
      card("Most used", lazy(mostUsed)),
      card("Usage funnel", lazy(funnel)),
    ),
  );
}

async function totals() {
  const all = await read("totals");
  const tile = (name, n, note) => h("div.card", h("dt", name), h("dd", number(n)), h("dd.muted", note));
  return h(
    "dl.totals",
    tile("Active claims", all.active, `${number(all.superseded)} superseded, ${number(all.retracted)} retracted`),
    tile("Entities", all.entities, "every name ever used, before aliases"),
    tile("Sources", all.sources, `in ${count(all.source_versions, "version")}`),
    tile("Runs", all.runs, `with their steps, in ${count(all.commit, "commit")}`),
  );
}

async function funnel() {
  const { funnel, totals } = await read("usage", USAGE);
  if (!funnel.retrieved) {
    return empty("Nothing has been retrieved", "Searches by `quoth search` or an agent count here.");
  }
  const stage = (name, n) =>
    h(
      "li",
      h("span", name),
      h("strong", number(n)),
      h("span.track", n > 0 && h("span.span", { style: { "--from": 0, "--to": n / funnel.retrieved } })),
    );
  const signals = [count(totals.retrievals, "retrieval"), count(totals.uses, "use")].join(" and ");
  return [
    h(
      "ol.funnel",
      stage("Retrieved", funnel.retrieved),
      stage("Then used", funnel.used),
      stage("Then helped", funnel.helped),
    ),
    h("p.muted", `Claims and sources, counted over ${signals}.`),
  ];
}

async function mostUsed() {
  const { most_used } = await read("usage", USAGE);
  if (!most_used.length) return empty("Nothing has been used", "Record a use with `quoth usage used`.");
  const row = ({ entry, standing, own_standing: own }) =>
    h(
      "li",
      h("div.line", entryLink(entry)),
      own && outcomeBar(own),
      h("div.line", h("span.muted", count(standing.uses, "use"), own?.uses !== standing.uses && ", in all its versions"), standingBadges(own)),
    );
  return h("ol.most-used", most_used.map(row));
}
