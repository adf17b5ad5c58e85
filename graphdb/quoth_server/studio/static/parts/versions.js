// A claim's chain of versions, with what changed at each step.

import { here, toClaim } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { clip, short, time, validity, value } from "../lib/format.js";
import { badge } from "./blocks.js";
import { byline } from "./claims.js";
import { paged } from "./states.js";

export function versions(shown) {
  const seen = new Map();
  const row = (claim) => {
    seen.set(claim.id, { claim, number: seen.size + 1 });
    return version(claim, seen, claim.id === shown.id);
  };
  return paged("history", { id: shown.id, limit: 50 }, row, null, h("ol.versions"));
}

function version(claim, seen, isShown) {
  const name = (id) => (seen.has(id) ? `version ${seen.get(id).number}` : short(id));
  const replaced = claim.supersedes.map((id) => seen.get(id)?.claim).filter(Boolean);
  const title = `Version ${seen.get(claim.id).number}`;
  const { provenance: receipt, retracted_by: retraction } = claim;
  return h(
    "div.version",
    { "aria-current": isShown && "true" },
    h(
      "div.line",
      isShown ? h("strong", title) : h("a", { href: toClaim(claim.id) }, title),
      badge(claim.status),
      claim.restores && h("span.muted", `restores ${name(claim.restores)}`),
      replaced.length > 1 && h("span.muted", `merges ${claim.supersedes.map(name).join(", ")}`),
      h("a.aside", { href: here({ as_of: claim.commit }) }, "View as of then"),
    ),
    byline(receipt, time(claim.recorded_at)),
    receipt.reason && h("p", receipt.reason),
    replaced.map((before) => changes(before, claim)),
    retraction && byline(retraction, `Retracted ${time(claim.ended_at)}`),
    retraction?.reason && h("p", retraction.reason),
  );
}

function changes(before, after) {
  if (before.erased || after.erased) return null;
  const [was, is] = [aspects(before), aspects(after)];
  const same = (name) => JSON.stringify(was.get(name)) === JSON.stringify(is.get(name));
  const changed = [...new Set([...was.keys(), ...is.keys()])].filter((name) => !same(name)).sort();
  if (!changed.length) return h("p.muted", "It says the same, with a new receipt.");
  const side = (tag, said) => (said === undefined ? "none" : h(tag, clip(value(said))));
  const row = (name) =>
    h("div", h("dt", name), h("dd", side("del", was.get(name)), " → ", side("ins", is.get(name))));
  return h("dl.changes", changed.map(row));
}

function aspects(claim) {
  const { subject, predicate, object, kind, quote, rule, provenance } = claim;
  const inputs = claim.derived_from.map(short).join(", ") || null;
  const { source, schema_version: schema } = provenance;
  const own = { subject, predicate, object, kind, valid: validity(claim), quote, rule, inputs };
  const given = Object.entries({ ...own, source, schema }).filter(([, said]) => said !== null);
  const fields = Object.entries(claim.fields).map(([name, said]) => [`field ${name}`, said]);
  return new Map([...fields, ...given]);
}
