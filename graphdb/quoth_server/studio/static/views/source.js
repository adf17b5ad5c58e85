// One version of a source: its text, the claims that cite it, its reviews and usage.

import { here, toClaim, toSource } from "../lib/address.js";
import { page, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number, short, sourceName, time } from "../lib/format.js";
import { badge, facts, heading, link, section, tabs } from "../parts/blocks.js";
import { claimRow } from "../parts/claims.js";
import { markdown, outward } from "../parts/markdown.js";
import { reviews } from "../parts/reviews.js";
import { lazy, paged } from "../parts/states.js";
import { usageMap } from "../parts/usage.js";

const DATA = /\.(csv|tsv|json|jsonl|xml|ya?ml|log)$/i;
const VERSIONS = 20;

export async function sourceDetail(id, form) {
  const { source, pieces, omitted } = await read("source/rendered", { id });
  const { name, digest, uri, produced_by } = source;
  const top = heading("Source", clip(sourceName(name)));
  if (source.erased) return [top, h("p.notice.bad", "This source was erased.")];
  const plain = (form ?? (DATA.test(name) ? "plain" : "markdown")) === "plain";
  const none = h("p.muted", "No active claim cites this source.");
  const cited = paged("claims", { source: name, kind: "all", limit: 10 }, (c) => claimRow(c), none);
  return [
    top,
    facts([
      ["Recorded", time(source.recorded_at)],
      ["Commit", number(source.commit)],
      ["Digest", digest && h("code", { title: digest }, short(digest))],
      ["Address", uri && outward(uri, clip(uri))],
      ["Result of", produced_by && link(toClaim(produced_by), `effect ${short(produced_by)}`)],
    ]),
    section("Text", source.text ? text(source, pieces, plain, omitted) : noText()),
    section("Reviews", reviews({ source: name, digest })),
    section("Active claims, from any version", h("div.boxed", cited)),
    section("Usage", usageMap({ source: id }, "source")),
    versions(source),
  ];
}

function text(source, pieces, plain, omitted) {
  return [
    tabs("Show the text as", [
      ["Rendered", here({ text: "markdown" }), !plain],
      ["Plain", here({ text: "plain" }), plain],
    ]),
    h("div.document", { tabindex: 0 }, plain ? h("pre", source.text) : markdown(pieces)),
    omitted > 0 && h("p.muted", `The last ${count(omitted, "character")} are left out.`),
  ];
}

const noText = () => h("p.muted", "This source was recorded without its text.");

function versions(source) {
  return lazy(async () => {
    const [found] = (await page("sources", { name: source.name, versions: VERSIONS })).items;
    if (!found || found.total === 1) return null;
    const row = ({ id, digest, recorded_at }) =>
      h(
        "li.line",
        link(toSource(id), time(recorded_at)),
        digest && h("code", short(digest)),
        id === source.id && badge("shown"),
      );
    const cut = `Showing the newest ${VERSIONS} of ${count(found.total, "version")}.`;
    const list = h("ul.verdicts", found.versions.map(row));
    return section("Versions", list, found.total > VERSIONS && h("p.muted", cut));
  });
}
