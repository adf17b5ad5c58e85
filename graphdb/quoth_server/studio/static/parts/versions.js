// A claim's chain of versions, with what changed at each step.

import { restore } from "../acts/ending.js";
import { here, toClaim } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { short, time } from "../lib/format.js";
import { changes } from "./changes.js";
import { byline } from "./claims.js";
import { action } from "./dialog.js";
import { paged } from "./lists.js";
import { statusBadges } from "./status.js";

export function versions(shown) {
  const seen = new Map();
  const row = (claim) => {
    seen.set(claim.id, { claim, number: seen.size + 1 });
    return version(claim, seen, claim.id === shown.id);
  };
  return paged("history", { id: shown.id, limit: 50 }, row, { list: h("ol.versions") });
}

function version(claim, seen, isShown) {
  const name = (id) => (seen.has(id) ? `version ${seen.get(id).number}` : short(id));
  const replaced = claim.supersedes.map((id) => seen.get(id)?.claim).filter(Boolean);
  const title = `Version ${seen.get(claim.id).number}`;
  const { provenance: receipt, retracted_by: retraction } = claim;
  const canReturn = claim.status !== "active" && !claim.erased && claim.kind !== "system";
  return h(
    "div.version",
    { "aria-current": isShown && "true" },
    h(
      "div.line",
      isShown ? h("strong", title) : h("a", { href: toClaim(claim.id) }, title),
      statusBadges(claim),
      claim.restores && h("span.muted", `restores ${name(claim.restores)}`),
      replaced.length > 1 && h("span.muted", `merges ${claim.supersedes.map(name).join(", ")}`),
      h("a.aside", { href: here({ as_of: claim.commit }) }, "View as of then"),
      canReturn && action("Restore", "write", () => restore(claim)),
    ),
    byline(receipt, time(claim.recorded_at)),
    replaced.map((before) => difference(before, claim)),
    retraction && byline(retraction, `Retracted ${time(claim.ended_at)}`),
  );
}

function difference(before, after) {
  if (before.erased || after.erased) return null;
  return changes(before, after) ?? h("p.muted", "It says the same, with a new receipt.");
}
