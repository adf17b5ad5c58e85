// What a question in plain words finds: believed facts and passages, each with its citation.

import { moment, readByMeaning } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, validity } from "../lib/format.js";
import { badge, dotted, section } from "../parts/blocks.js";
import { citation, sourceLink } from "../parts/claims.js";
import { listed } from "../parts/lists.js";
import { markdown } from "../parts/markdown.js";
import { empty, withCode } from "../parts/states.js";

export async function context(question, mode) {
  const found = await readByMeaning("find/context", { question, mode, as_of: moment.as_of });
  const { facts, passages, text, tokens, warnings } = found;
  const citations = new Map(found.citations.map((each) => [each.number, each]));
  const fact = (held) => {
    const cited = citations.get(held.citations[0]);
    const marks = [held.disputed && "disputed", held.misleading && "misleading", cited.corrected && "corrected"];
    const valid = validity(held) && h("span.muted", `valid ${validity(held)}`);
    return citation({ ...cited, ...held }, marks.filter(Boolean).map(badge), valid);
  };
  const passage = ({ source, span, misleading, corrections, citation: number }, index) => {
    const { source_id, page } = citations.get(number);
    return h(
      "div.row.cited",
      h("blockquote", markdown(found.pieces[index])),
      corrections.map((each) => h("p.notice", each)),
      dotted(sourceLink({ source, source_id }, span), page && `page ${page}`, misleading && badge("misleading")),
    );
  };
  const list = (title, items, size, row) => items.length > 0 && section(title, h("div.boxed", listed([title, question], items, size, row)));
  return h(
    "div.stack",
    warnings.map((warning) => h("p.notice", withCode(warning))),
    h("div.context", list("Facts", facts, 10, fact), list("Passages", passages, 3, passage)),
    facts.length + passages.length > 0
      ? h("details", h("summary", `As a model would get it (${count(tokens, "token")})`), h("pre.json.text", text))
      : empty("Nothing was found", "Try the names and words that the sources use."),
  );
}
