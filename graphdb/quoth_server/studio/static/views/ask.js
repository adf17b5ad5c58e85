// A question in plain words or in Cypher, beside what the graph holds. The address holds the question.

import { go, here, to } from "../lib/address.js";
import { moment, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number } from "../lib/format.js";
import { card, heading, tabs } from "../parts/blocks.js";
import { listed } from "../parts/lists.js";
import { empty, lazy } from "../parts/states.js";
import { answer } from "./answer.js";
import { context } from "./context.js";

const EXAMPLE = "MATCH (a)-[r]->(b) RETURN a, r, b LIMIT 25";

// What is typed but not yet asked outlives a redraw, such as a move to another moment.
let typed = {};

export const title = () => "Ask";

export function main(params) {
  const inCypher = Boolean(params.cypher) || params.in === "cypher";
  const languages = tabs("Ask in", [
    ["Plain words", to("ask"), !inCypher],
    ["Cypher", to("ask", { in: "cypher" }), inCypher],
  ]);
  return h(
    "article.page.wide",
    heading("Ask", "Ask the graph", languages),
    inCypher ? h("div.ask", h("div.stack", askInCypher(params)), lazy(() => guide(params.valid_at))) : h("div.stack", askInWords(params)),
  );
}

function askInWords({ question, mode }) {
  const box = h("input", { id: "question", required: true, autocomplete: "off", placeholder: "Who owns checkout?", "aria-label": "Question" });
  const byMeaning = h("input", { type: "checkbox", checked: mode === "hybrid" });
  const address = () => to("ask", { question: box.value.trim(), mode: byMeaning.checked ? "hybrid" : null });
  const waiting = empty("Ask in your own words", "You get the believed facts and the passages that bear on it, each with its source. No language model is called.");
  return [
    questionForm(box, question, address, moment.hybrid && h("label.check", byMeaning, "Also find by meaning")),
    question ? lazy(() => context(question, mode)) : waiting,
  ];
}

function askInCypher(params) {
  const box = h("textarea", { id: "cypher", rows: 4, spellcheck: "false", autocapitalize: "off", placeholder: EXAMPLE, "aria-label": "Cypher" });
  const hint = h("span.muted.keys", h("kbd", "Ctrl"), h("kbd", "Enter"), " asks. A question only reads.");
  const waiting = empty("Ask what the graph believes", "Write Cypher, or choose an example. Each row of the answer opens its quotes.");
  return [
    questionForm(box, params.cypher, () => here({ cypher: box.value.trim() || EXAMPLE }), hint),
    params.cypher ? lazy(() => answer(params)) : waiting,
  ];
}

function questionForm(box, asked, address, aside) {
  if (typed.asked !== asked || typed.box !== box.id) typed = { asked, box: box.id, text: asked ?? "" };
  box.value = typed.text;
  const onsubmit = (event) => {
    event.preventDefault();
    go(address());
  };
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event);
  const oninput = () => (typed.text = box.value);
  return h("form.question", { onsubmit, onkeydown, oninput }, box, h("div.line", h("button.primary", { id: "ask" }, "Ask"), aside));
}

/** A link that asks a question, and puts it in the box even if it is the one already asked. */
function asks(cypher, ...content) {
  const href = here({ cypher, since: null });
  const onclick = () => {
    typed = {};
    if (href === location.hash) go(href);
  };
  return h("a", { href, onclick }, content);
}

async function guide(valid_at) {
  const { nodes, labels, types, examples } = await read("query", { as_of: moment.as_of, valid_at });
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
    h("p.muted", `Something is believed of ${count(nodes, "entity", "entities")}.`),
    list("Examples", examples, (cypher) => asks(cypher, h("code.example", cypher))),
    list("Labels", labels, label),
    list("Relationships", types, type),
  );
}

const quoted = (name) => (/^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``);
