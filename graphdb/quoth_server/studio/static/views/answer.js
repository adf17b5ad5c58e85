// The answer to a question: a table whose rows open their receipts, and a drawing.

import { saveCheck } from "../acts/checks.js";
import { go, here, toClaim, toEntity } from "../lib/address.js";
import { ask, moment, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, number, time, value } from "../lib/format.js";
import { badge, dotted, link, section } from "../parts/blocks.js";
import { citation, runLink, statement } from "../parts/claims.js";
import { action } from "../parts/dialog.js";
import { listed } from "../parts/lists.js";
import { edgeOf, network } from "../parts/network.js";
import { lazy } from "../parts/states.js";
import { longText } from "../parts/values.js";

const ROWS = 10;
const RECEIPTS = 10;
const DRAWN_CLAIMS = 100;
const EVENTS = { recorded: " was recorded", superseded: " was superseded", retracted: " was retracted", began: " began to hold", expired: " ceased to hold" };

export async function answer({ cypher, valid_at, since }) {
  let found;
  try {
    found = await ask({ cypher, valid_at, since, why: true });
  } catch (error) {
    // A mistake's message points at its place with a caret, so its lines must stay as they are.
    if (error.status === 422) return [h("pre.notice.bad", { role: "alert" }, error.message), since && comparing(since)];
    throw error;
  }
  const { columns, rows, commit, hints } = found;
  const size = since ? `${count(rows.length, "row")} came or went after commit ${number(found.since)}, up to` : `${count(rows.length, "row")}, as of`;
  const tools = h("div.line", !moment.draft && comparing(since), h("span.aside", action("Save as a check or watch", "review", () => saveCheck(cypher, rows.length > 0), { id: "save" })));
  return h(
    "div.stack",
    hints.map((hint) => h("p.notice", hint)),
    section("Answer", h("p.muted", `${size} commit ${number(commit)}`, period(found.valid_at, valid_at)), rowsTable(cypher, columns, rows), tools),
    !since && lazy(() => drawing(rows, commit)),
  );
}

/** Rows that open their quotes. Those of a comparison say whether they came or went. */
export function rowsTable(name, columns, rows) {
  if (!rows.length) return null;
  const sign = rows[0].change && h("th.sign", h("span.unseen", "Change"));
  const head = h("thead", h("tr", sign, columns.map((name) => h("th", clip(name, 80))), h("th", "Receipts")));
  return h("div.table", listed(["answer", name], rows, ROWS, (row) => tableRow(row, columns), { list: h("table", head), wrap: "tbody" }));
}

function comparing(since) {
  const box = h("input", { id: "since", value: since, required: true, autocomplete: "off", placeholder: "A date or a commit" });
  const onsubmit = (event) => {
    event.preventDefault();
    go(here({ since: box.value.trim() }));
  };
  const stop = since && h("a", { href: here({ since: null }) }, "Show the whole answer");
  return h("form.line.since", { onsubmit }, h("label", "Changes since", box), h("button.small", "Compare"), stop);
}

// The valid time that the answer is about, with a link between one moment and every period.
function period(shown, asked) {
  if (!shown) return ".";
  if (shown !== "any") return [`, valid at ${time(shown)}. `, h("a", { href: here({ valid_at: "any" }) }, "Show every period")];
  return [", in every period. ", asked && h("a", { href: here({ valid_at: null }) }, "Show one moment")];
}

function tableRow({ row, receipts, complete, disputed, rivals, change, because }, columns) {
  const beneath = h("tr.receipts", { hidden: true });
  const toggle = () => {
    if (!beneath.children.length) beneath.append(h("td", { colspan: columns.length + (change ? 2 : 1) }, grounds(receipts, complete, rivals, because)));
    beneath.hidden = !beneath.hidden;
    button.ariaExpanded = String(!beneath.hidden);
  };
  const button = h("button.inline", { onclick: toggle, "aria-expanded": "false" }, count(receipts.length, "claim"));
  const onclick = (event) => !event.target.closest("a, button") && getSelection().isCollapsed && toggle();
  const sign = change && h("td.sign", h("span", { role: "img", "aria-label": change }, change === "added" ? "+" : "−"));
  return [h(change ? `tr.${change}` : "tr", { onclick }, sign, columns.map((name) => h("td", cell(row[name]))), h("td", disputed && [badge("disputed"), " "], button)), beneath];
}

function grounds(receipts, complete, rivals, because) {
  const none = h("p.muted", "No claim lies behind this row.");
  const cited = (all) => h("div.boxed", listed(["receipts", all[0]?.claim], all, RECEIPTS, (each) => citation(each), { none }));
  const partial = "The row may rest on more: on something being absent, or on claims beyond those listed.";
  return h(
    "div.stack",
    because?.map(cause),
    cited(receipts),
    !complete && h("p.muted", partial),
    rivals.length > 0 && h("section", { "aria-label": "Disputed by" }, h("h3", "Disputed by"), cited(rivals)),
  );
}

function cause(said) {
  const { commit, run, source, agent, event } = said;
  return h("div", h("p", "Because ", statement(said), EVENTS[event]), dotted(`commit ${number(commit)}`, runLink(run), agent && `by ${agent}`, source));
}

function cell(said) {
  const joined = (parts, between) => parts.map((part, index) => [index > 0 && between, cell(part)]);
  if (said === null) return h("span.muted", "null");
  if (Array.isArray(said) && said.some((each) => each?.$type && each.$type !== "map")) return joined(said, ", ");
  if (said.$type === "node") return [link(toEntity(said.entity), said.properties.name ?? said.entity), " ", h("span.muted", said.labels.join(", "))];
  if (said.$type === "relationship") return h("a.predicate", { href: toClaim(said.claims[0]) }, clip(said.type));
  if (said.$type === "path") {
    const arrow = (tie, from) => (tie.start === from.entity ? [" –", cell(tie), "→ "] : [" ←", cell(tie), "– "]);
    return said.nodes.map((node, n) => [n > 0 && arrow(said.relationships[n - 1], said.nodes[n - 1]), cell({ ...node, labels: [] })]);
  }
  return longText(value(unwrapped(said)), 200);
}

// A map that has the key `$type` itself comes wrapped, so that it cannot pass for a node.
function unwrapped(said) {
  if (Array.isArray(said)) return said.map(unwrapped);
  if (said?.constructor !== Object) return said;
  return Object.fromEntries(Object.entries(entriesOf(said)).map(([name, each]) => [name, unwrapped(each)]));
}

const entriesOf = (map) => (map.$type === "map" ? map.entries : map);

// An answer of plain values is drawn too, as the relationships that its receipts attest.
async function drawing(rows, commit) {
  const [names, edges] = [[], []];
  const gather = (said) => {
    if (said?.$type === "node") names.push(said.entity);
    else if (said?.$type === "relationship") edges.push(said);
    else if (said && typeof said === "object") Object.values(entriesOf(said)).forEach(gather);
  };
  rows.forEach(({ row }) => Object.values(row).forEach(gather));
  const ids = edges.length ? [] : [...new Set(rows.flatMap(({ claims }) => claims))];
  if (ids.length) {
    const beliefs = await read("beliefs/behind", { id: ids.slice(0, DRAWN_CLAIMS), as_of: commit });
    for (const belief of beliefs) {
      if (belief.entity && belief.predicate !== "is-a") edges.push(edgeOf(belief));
      else names.push(belief.subject);
    }
  }
  const cut = ids.length > DRAWN_CLAIMS && h("p.muted", `It is drawn from the first ${DRAWN_CLAIMS} of the answer's ${number(ids.length)} claims.`);
  return names.length + edges.length > 0 && section("Drawing", network({ names, edges }), cut);
}
