// A piece of work: what informed it, and the searches made for it.

import { toEntry } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { clip, count, time } from "../lib/format.js";
import { dotted, heading, link, section } from "../parts/blocks.js";
import { whyNoRecorder } from "../parts/recording.js";
import { empty } from "../parts/states.js";
import { branch, lineage, map } from "../parts/usage.js";

export const title = ({ name = "Work" }) => clip(name, 60);

export function main({ name }) {
  if (!name) return empty("No work is chosen", "Open a claim, and choose from its usage.");
  const draw = ({ uses, total_uses, retrievals, total_retrievals }, box) => {
    if (!total_uses && !total_retrievals) {
      return empty("Nothing is known to have informed it", "Record a use with `quoth usage used`.");
    }
    const origin = h(
      "div.origin",
      h("strong", `Informed by ${count(total_uses, "entry", "entries")}`),
      h("p.muted", count(total_retrievals, "search", "searches")),
    );
    const branches = uses.map((use) => branch(use, link(toEntry(use.entry), use.entry.title), box));
    return [
      section("What informed it", map(origin, branches), whyNoRecorder()),
      retrievals.length > 0 && section("Latest searches", h("ul.verdicts", retrievals.map(search))),
    ];
  };
  return h("article.page.detail", heading("Work", clip(name)), lineage({ work: name }, draw));
}

function search({ query, engine, returned, recorded_at }) {
  return h("li", h("strong", clip(query)), dotted(time(recorded_at), engine, count(returned.length, "result")));
}
