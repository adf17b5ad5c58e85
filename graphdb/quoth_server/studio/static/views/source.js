// One version of a source: its text, the claims taken from it, its reviews and usage.

import { here, toClaim, toSource } from "../lib/address.js";
import { moment, page, read } from "../lib/api.js";
import { h, whenShown } from "../lib/dom.js";
import { clip, count, number, short, sourceName, time } from "../lib/format.js";
import { badge, facts, heading, link, section, tabs } from "../parts/blocks.js";
import { FELL_BACK, claimRow, notYet } from "../parts/claims.js";
import { paged } from "../parts/lists.js";
import { markdown, outward } from "../parts/markdown.js";
import { reviews } from "../parts/reviews.js";
import { statusBadges } from "../parts/status.js";
import { usageMap } from "../parts/usage.js";

const CLAIMS = 50;
const VERSIONS = 20;
const DATA = /\.(csv|tsv|json|jsonl|xml|ya?ml|log)$/i;

export async function sourceDetail({ source: wanted, text: form, part, mark }) {
  const { id, later } = await versionThen(wanted);
  if (!id) return notYet("source", later);
  // A place in one version's text means nothing in another's.
  const where = later ? {} : { part, mark };
  let shown = await read("source/rendered", { id, ...where, plain: form === "plain" });
  const { name, digest, uri, produced_by, commit, recorded_at, erased } = shown.source;
  if (!form && DATA.test(name)) shown = await read("source/rendered", { id, ...where, plain: true });

  const top = heading("Source", clip(sourceName(name)), statusBadges({ id, erased }, { brief: true }));
  if (erased) return [top, h("p.notice.bad", "This source was erased.")];
  const [newest] = (await page("source/versions", { name, limit: VERSIONS })).items;
  return [
    later && h("p.notice", FELL_BACK),
    top,
    facts([
      ["Recorded", time(recorded_at)],
      ["Commit", number(commit)],
      ["Digest", digest && h("code", { title: digest }, short(digest))],
      ["Address", uri && outward(uri, clip(uri))],
      ["Result of", produced_by && link(toClaim(produced_by), `effect ${short(produced_by)}`)],
    ]),
    section("Text", shown.source.text ? text(shown) : h("p.muted", "This source was recorded without its text.")),
    // With no digest at all the newest version would be meant, so the lack of one is sent as "".
    section("Reviews", reviews({ source: name, digest: digest ?? "" }, () => h("strong", clip(name)))),
    await (!newest || newest.id === id
      ? Promise.all([claims("Active claims that cite it", { name }), claims("Derived from its passages", { name, derived: true })])
      : claims("Claims that cite this version", { name, version: id })),
    section("Usage", usageMap({ source: id }, "source")),
    await versions(name, id),
  ];
}

async function claims(title, filters) {
  const wanted = { ...filters, limit: CLAIMS };
  const { total } = await page("source/claims", wanted);
  if (!total && filters.derived) return null;
  return section(title, h("p.muted", count(total, "claim")), h("div.boxed", paged("source/claims", wanted, (claim) => claimRow(claim))));
}

/** The id to show for a source: its own, or that of the newest version at an earlier moment. */
async function versionThen(id) {
  if (!moment.past) return { id };
  const { source } = await read("source/rendered", { id, as_of: moment.last_commit, plain: true });
  if (source.commit <= moment.commit) return { id };
  const { items } = await page("source/versions", { name: source.name });
  return { id: items[0]?.id, later: source };
}

function text({ pieces, plain, part, parts }) {
  const paper = h("div.document.scrolls", { id: `text-${part}`, tabindex: 0 }, markdown(pieces));
  const marked = paper.querySelector("mark");
  if (marked) whenShown(paper, () => reveal(marked, paper));
  const turn = (label, to) =>
    to >= 1 && to <= parts && h("a.button.small", { href: here({ part: to }), id: label }, label);
  return [
    h(
      "div.line",
      tabs("Show the text as", [
        ["Rendered", here({ text: "markdown" }), !plain],
        ["Plain", here({ text: "plain" }), plain],
      ]),
      parts > 1 &&
        h("div.line.aside", h("span.muted", `Part ${part} of ${parts}`), turn("Previous", part - 1), turn("Next", part + 1)),
    ),
    paper,
  ];
}

function reveal(marked, paper) {
  const [mark, frame] = [marked, paper].map((each) => each.getBoundingClientRect());
  if (mark.bottom > Math.min(frame.bottom, innerHeight)) marked.scrollIntoView({ block: "center" });
}

async function versions(name, shown) {
  const wanted = { name, limit: VERSIONS };
  if ((await page("source/versions", wanted)).items.length < 2) return null;
  const row = ({ id, digest, recorded_at }) =>
    h(
      "div.line",
      link(toSource(id), time(recorded_at)),
      digest && h("code", short(digest)),
      statusBadges({ id }, { brief: true }),
      id === shown && badge("shown"),
    );
  return section("Versions", paged("source/versions", wanted, row, { list: h("ul.verdicts") }));
}
