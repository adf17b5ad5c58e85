// What rests on a claim.

import { toClaim, toWork } from "../lib/address.js";
import { read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { link } from "./blocks.js";
import { statement } from "./claims.js";
import { shape } from "./icons.js";
import { paged } from "./lists.js";
import { lazy } from "./states.js";
import { statusBadges } from "./status.js";

const WORKS = 5;

/** The claims derived directly from it. `address` gives where each one's link leads, from its id. */
export function dependants(id, address) {
  const row = (claim) => [
    shape(claim.kind),
    h("div", h("a", { href: address(claim.id) }, statement(claim)), " ", statusBadges(claim, { brief: true })),
  ];
  const none = h("p.muted", "Nothing is derived from this claim.");
  return paged("impact/claims", { claim: id, limit: 10 }, row, { none, list: h("ul.dependants") });
}

/** For a form that will end a claim: the claims and the work that may need another look. */
export function consequences(id) {
  const summary = lazy(async () => {
    // Unlike the impact, the lineage also has the work that used an earlier version.
    const asked = ["impact", "usage/lineage"].map((route) => read(route, { claim: id, limit: WORKS }));
    const [{ active }, { uses, total_uses }] = await Promise.all(asked);
    const derived = Object.values(active).reduce((sum, n) => sum + n, 0) - 1;
    if (!derived && !total_uses) return h("p.muted", "No active claim is derived from it, and no work has used it.");
    const works = [...new Set(uses.map((use) => use.work))].map((work, n) => [n > 0 && ", ", link(toWork(work), work)]);
    return [
      derived > 0 && [h("p", `${count(derived, "active claim rests", "active claims rest")} on it. Those derived directly become stale:`), dependants(id, toClaim)],
      total_uses > 0 && h("p", `Work has used it ${count(total_uses, "time")}${total_uses > WORKS ? ", such as" : ":"} `, works, "."),
    ];
  });
  return h("section.preview", { "aria-label": "What rests on it" }, h("h3", "What rests on it"), summary);
}
