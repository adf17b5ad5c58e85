// A question in Cypher, beside what the graph holds. The address holds the question that was asked.

import { go, here } from "../lib/address.js";
import { moment, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, number } from "../lib/format.js";
import { card, heading } from "../parts/blocks.js";
import { listed } from "../parts/lists.js";
import { empty, lazy } from "../parts/states.js";
import { answer } from "./answer.js";

const EXAMPLE = "MATCH (a)-[r]->(b) RETURN a, r, b LIMIT 25";

// What is typed but not yet asked outlives a redraw, such as a move to another moment.
let draft = {};

export const title = () => "Ask";

export function main({ cypher, valid_at }) {
  if (draft.asked !== cypher) draft = { asked: cypher, text: cypher ?? "" };
  const box = h("textarea", { id: "cypher", rows: 4, spellcheck: "false", autocapitalize: "off", placeholder: EXAMPLE, "aria-label": "Cypher" }, draft.text);
  const onsubmit = (event) => {
    event.preventDefault();
    go(here({ cypher: box.value.trim() || EXAMPLE }));
  };
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event);
  const oninput = () => (draft.text = box.value);
  const hint = h("span.muted.keys", h("kbd", "Ctrl"), h("kbd", "Enter"), " asks. A question only reads.");
  const form = h("form.question", { onsubmit, onkeydown, oninput }, box, h("div.line", h("button.primary", { id: "ask" }, "Ask"), hint));
  const waiting = empty("Ask what the graph believes", "Write Cypher, or choose an example. Each row of the answer opens its receipts.");
  return h(
    "article.page.wide",
    heading("Ask", "Ask the graph"),
    h("div.ask", h("div.stack", form, cypher ? lazy(() => answer(cypher, valid_at)) : waiting), lazy(() => guide(valid_at))),
  );
}

async function guide(valid_at) {
  const { labels, types, examples } = await read("query", { as_of: moment.as_of, valid_at });
  const asks = (cypher, ...content) => h("a", { href: here({ cypher }) }, content);
  const properties = (all) => all.length > 0 && h("p.muted", clip(all.map(({ name }) => name).join(", "), 200));
  const entry = (pattern, name, count, all) => [asks(pattern, h("code", clip(name, 60)), h("span.muted", number(count))), properties(all)];
  const label = ({ name, count, properties: all }) =>
    name === null
      ? entry("MATCH (n) WHERE labels(n) = [] RETURN n LIMIT 25", "no label", count, all)
      : entry(`MATCH (n:${quoted(name)}) RETURN n LIMIT 25`, name, count, all);
  const type = ({ name, count, properties: all }) => entry(`MATCH (a)-[r:${quoted(name)}]->(b) RETURN a, r, b LIMIT 25`, name, count, all);
  const list = (name, items, row) => items.length > 0 && card(name, listed(name, items, 12, row, { list: h("ul.guide") }));
  return h(
    "div.stack",
    list("Examples", examples, (cypher) => asks(cypher, h("code.example", cypher))),
    list("Labels", labels, label),
    list("Relationships", types, type),
  );
}

const quoted = (name) => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``);
