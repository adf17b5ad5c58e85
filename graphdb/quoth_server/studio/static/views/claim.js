// All about one claim: what it says, its quote, receipt, reviews, versions and usage.

import { correct } from "../acts/correct.js";
import { restore, retract } from "../acts/ending.js";
import { toClaim, toEntity, toWhy } from "../lib/address.js";
import { may, page, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number, sentence, short, time, validity, value } from "../lib/format.js";
import { badge, facts, heading, kindBadge, link, section } from "../parts/blocks.js";
import { isDrafted, notYet, runLink, sourceLink, statement, versionThen } from "../parts/claims.js";
import { action } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { reviews } from "../parts/reviews.js";
import { lazy } from "../parts/states.js";
import { statusBadges } from "../parts/status.js";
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
  if (!id) return notYet("claim", later);
  const [claim, assessment] = await Promise.all(["show", "assessment"].map((route) => read(route, { id })));
  if (isDrafted(claim)) return draftedDetail(claim, assessment);
  const confirmed = await read("confirmation", { id });
  const title = await headline(claim);
  select(claim.id, wanted);
  const why = h("a.button.small", { href: toWhy(claim.id) }, icon("why"), assessment.believed ? "Why is this believed?" : "Why was this claimed?");
  const long = claim.object !== null && clip(value(claim.object)) !== value(claim.object);
  const ownClaim = claim.kind !== "system" && !claim.erased;
  return [
    notice,
    heading("Claim", title, kindBadge(claim.kind), statusBadges(claim), assessment.believed && badge("believed"), h("div.line.aside", ownClaim && acts(claim), why)),
    ending(claim) ?? belief(assessment),
    long && section("Object", h("pre", value(claim.object))),
    fields(claim),
    (claim.quote || claim.span) && section("Quote", quote(claim)),
    section("Receipt", receipt(claim, confirmed)),
    !claim.erased && section("Reviews", reviews({ claim: claim.id }, () => statement(claim), claim)),
    section("Versions", versions(claim)),
    ownClaim && section("Usage", usageMap({ claim: claim.id }, claim.kind)),
  ];
}

async function draftedDetail(claim, assessment) {
  const { provenance: by, supersedes, derived_from: inputs } = claim;
  const links = (ids) => ids.length > 0 && ids.map((id) => [link(toClaim(id), short(id)), " "]);
  return [
    heading("Claim", await headline(claim), kindBadge(claim.kind), badge("in the draft"), assessment.believed && badge("believed")),
    belief(assessment),
    fields(claim),
    claim.quote && section("Quote", h("figure.quote", h("blockquote", h("mark", claim.quote)), claim.page && h("figcaption", `Page ${claim.page}`))),
    section(
      "Receipt",
      facts([
        ["Source", sourceLink(by)],
        ["Run", by.run],
        ["Schema", by.schema_version],
        ["Agent", by.agent],
        ["Extractor", by.extractor],
        ["Derived from", links(inputs)],
        ["Replaces", links(supersedes)],
        ["Valid", validity(claim)],
      ]),
    ),
  ];
}

function fields(claim) {
  const pairs = Object.entries(claim.fields).map(([name, said]) => [name, value(said) || '""']);
  return pairs.length > 0 && section("Fields", facts(pairs));
}

function acts(claim) {
  if (claim.status !== "active") return action("Restore this version", "write", () => restore(claim));
  return [
    action("Correct", "write", () => correct(claim), { id: "correct" }),
    action("Retract", "write", () => retract(claim), { id: "retract" }),
  ];
}

function belief({ believed, reason, explanation, beliefs }) {
  if (believed) return beliefs.some(({ rivals }) => rivals.length) && h("p.notice", "Other claims disagree. ", explanation);
  if (reason === "system") return null;
  const mend = reason === "judged_wrong" && may("write") && " Correct it if you know the right value, or else retract it.";
  return h(reason === "judged_wrong" ? "p.notice.bad" : "p.notice", h("strong", "It is not believed. "), explanation, mend);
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

function ending({ erased, status, ended_at, ended_commit, superseded_by }) {
  if (erased) return h("p.notice.bad", "Its content was erased. Its receipt and links remain.");
  if (status === "active") return null;
  const next = superseded_by && link(toClaim(superseded_by), "Open the version that replaced it");
  const how = isDrafted({ commit: ended_commit }) ? `would be ${status} by the draft` : `was ${status} on ${time(ended_at)}`;
  return h("p.notice", `This claim ${how}. `, next);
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
        sourceLink(claim.provenance, found?.span),
        claim.page && h("span", `Page ${claim.page}`),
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
