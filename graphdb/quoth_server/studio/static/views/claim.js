// All about one claim: what it says, its quote, receipt, reviews, versions and usage.

import { here, toClaim, toEntity, toWhy } from "../lib/address.js";
import { page, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number, sentence, short, time, validity, value } from "../lib/format.js";
import { badge, facts, heading, kindBadge, link, section } from "../parts/blocks.js";
import { runLink, sourceLink, versionThen } from "../parts/claims.js";
import { icon } from "../parts/icons.js";
import { reviews } from "../parts/reviews.js";
import { empty, lazy } from "../parts/states.js";
import { usageMap } from "../parts/usage.js";
import { versions } from "../parts/versions.js";
import { select } from "../shell/panes.js";

const MATCHES = {
  exact: "The quote is in the source, word for word.",
  whitespace: "The quote is in the source, but for white space.",
  not_found: "This quote was not found in the source's text.",
};

export async function claimDetail(wanted) {
  const { id, notice, later } = await versionThen(wanted);
  if (!id) return notYet(later);
  const [claim, confirmed] = await Promise.all([read("show", { id }), read("confirmation", { id })]);
  const title = await headline(claim);
  select(claim.id, wanted);
  const why = h("a.button.aside", { href: toWhy(claim.id) }, icon("why"), "Why is this believed?");
  const fields = Object.entries(claim.fields).map(([name, said]) => [name, value(said) || '""']);
  const long = claim.object !== null && clip(value(claim.object)) !== value(claim.object);
  const ownClaim = claim.kind !== "system" && !claim.erased;
  return [
    notice,
    heading("Claim", title, kindBadge(claim.kind), badge(claim.status), why),
    ending(claim),
    long && section("Object", h("pre", value(claim.object))),
    fields.length > 0 && section("Fields", facts(fields)),
    (claim.quote || claim.span) && section("Quote", quote(claim)),
    section("Receipt", receipt(claim, confirmed)),
    !claim.erased && section("Reviews", reviews({ claim: claim.id })),
    section("Versions", versions(claim)),
    ownClaim && section("Usage", usageMap({ claim: claim.id }, claim.kind)),
  ];
}

export function notYet(claim) {
  const state = empty("Not recorded yet", `This claim was recorded on ${time(claim.recorded_at)}.`);
  state.append(h("a.button", { href: here({ as_of: claim.commit }) }, "Go to that moment"));
  return state;
}

async function headline(claim) {
  if (claim.erased || claim.kind === "system") return clip(sentence(claim));
  const { subject, predicate, object } = claim;
  const named = typeof object === "string" && (await takesEntity(claim));
  return [
    link(toEntity(subject), subject),
    " ",
    h("bdi.predicate", clip(predicate)),
    " ",
    object !== null && (named ? link(toEntity(object), object) : clip(value(object))),
  ];
}

async function takesEntity({ predicate, provenance }) {
  if (provenance.schema_version.startsWith("quoth/")) return false;
  const [{ predicates }] = (await page("schema", { version: provenance.schema_version })).items;
  return predicates[Object.hasOwn(predicates, predicate) ? predicate : "*"].object === "entity";
}

function ending({ erased, status, ended_at, superseded_by }) {
  if (erased) return h("p.notice.bad", "Its content was erased. Its receipt and links remain.");
  if (status === "active") return null;
  const next = superseded_by && link(toClaim(superseded_by), "Open the version that replaced it");
  return h("p.notice", `This claim was ${status} on ${time(ended_at)}. `, next);
}

function quote(claim) {
  return lazy(async () => {
    const found = await read("excerpt", { id: claim.id });
    const text = found ? [found.before, h("mark", found.quote), found.after] : claim.quote;
    const unchecked = found ? "The claim points at this span." : "The source has no text to check.";
    const said = MATCHES[claim.quote_match] ?? unchecked;
    return h(
      "figure.quote",
      h("blockquote", text),
      h(
        "figcaption.line",
        sourceLink(claim.provenance),
        h(claim.quote_match === "not_found" ? "span.badge.bad" : "span.muted", said),
      ),
    );
  });
}

function receipt(claim, confirmed) {
  const { provenance: by, derived_from: inputs } = claim;
  const digest = by.source_digest && [" ", h("code", { title: by.source_digest }, short(by.source_digest))];
  return facts([
    ["Source", [sourceLink(by), digest]],
    ["Run", runLink(by.run)],
    ["Schema", by.schema_version],
    ["Agent", by.agent],
    ["Extractor", by.extractor],
    ["Rule", claim.rule],
    ["Derived from", inputs.length > 0 && link(toWhy(claim.id), count(inputs.length, "claim"))],
    ["Recorded", time(claim.recorded_at)],
    ["Commit", number(claim.commit)],
    ["Valid", validity(claim)],
    ["Last confirmed", confirmed && time(confirmed.recorded_at)],
    ["Reason", by.reason],
    ["Key", claim.key],
    ["Name", claim.name],
    ["Claim id", h("code", { title: claim.id }, short(claim.id))],
  ]);
}
