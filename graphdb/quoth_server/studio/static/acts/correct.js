// The form that corrects a claim. It is made from the schema, and shows what will change.

import { toClaim } from "../lib/address.js";
import { page, read } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { changes } from "../parts/changes.js";
import { activeVersion, statement } from "../parts/claims.js";
import { consequences } from "../parts/dependants.js";
import { checkbox, newRun, openForm } from "../parts/dialog.js";
import { momentInput, valueInput } from "../parts/inputs.js";

const TEXT = { type: "string" };

/** `version` is the schema version to begin with. `stay` keeps the page, in place of the new claim's. */
export async function correct(claim, { version = claim.provenance.schema_version, stay = false } = {}) {
  const [schemas, derivation] = await Promise.all([schemasFor(claim), derivationOf(claim)]);
  const options = [...schemas.keys()].map((each) => h("option", { selected: each === version }, each));
  const schema = h("select", options);
  const subject = valueInput("Subject", TEXT, claim.subject, true);
  const predicate = valueInput("Predicate", TEXT, claim.predicate, true);
  const period = {
    valid_from: momentInput("Valid from (UTC)", claim.valid_from),
    valid_to: momentInput("No longer valid from (UTC)", claim.valid_to),
  };
  // The old quote may not support the new claim, so it is shown, and can be changed or cleared.
  const quoted = claim.quote ? { quote: valueInput("Quote from the source (optional)", TEXT, claim.quote) } : {};
  quoted.quote?.element.classList.add("whole");
  const [content, preview] = [h("div.inputs"), h("div", { "aria-live": "polite" })];
  const kept = new Map();
  let object, fields;

  // What was typed stays when another schema or predicate asks the same of it.
  const input = (...asked) => {
    const key = JSON.stringify(asked);
    if (!kept.has(key)) kept.set(key, valueInput(...asked));
    return kept.get(key);
  };
  const drawInputs = () => {
    const rules = declaration(schemas.get(schema.value), predicate.control.value);
    object = input("Object", rules.object === "entity" ? TEXT : rules.object, claim.object ?? undefined);
    const names = new Set([...Object.keys(rules.fields), ...Object.keys(claim.fields)]);
    const field = (name) => {
      const allowed = own(rules.fields, name) ?? rules.fields["*"];
      return [name, allowed && input(name, allowed, own(claim.fields, name), rules.required.includes(name))];
    };
    fields = [...names].filter((name) => name !== "*").map(field);
    fill(content, object.element, fields.map(([, each]) => each?.element));
  };

  const correction = () => {
    if (claim.object !== null && object.read() === undefined) throw new Error("Give an object. To say nothing in its place, retract the claim.");
    const parts = Object.entries({ subject, predicate, object, ...period, ...quoted }).filter(([, each]) => each.changed());
    // A field that the chosen schema does not allow has no control, and is removed.
    const edited = fields.filter(([, each]) => !each || each.changed()).map(([name, each]) => [name, each?.read()]);
    return {
      ...Object.fromEntries(parts.map(([name, each]) => [name, each.read() ?? null])),
      ...derivation?.read(),
      fields: Object.fromEntries(edited.filter(([, said]) => said !== undefined)),
      unset: edited.filter(([, said]) => said === undefined).map(([name]) => name),
    };
  };
  const differences = () => changes(claim, applied(claim, correction(), schema.value));
  const drawPreview = () => {
    try {
      fill(preview, differences() ?? h("p.muted", "Nothing yet."));
    } catch (error) {
      fill(preview, h("p.muted", error.message));
    }
    wrong.hidden = ![subject, predicate, object, ...Object.values(period)].some((each) => each.changed());
  };

  const wrong = checkbox("wrong", "The old claim was wrong, and not just out of date");
  const run = newRun("correction");
  drawInputs();
  drawPreview();
  const form = openForm({
    title: "Correct this claim",
    content: [
      h("p.about", statement(claim)),
      h("div.inputs", subject.element, predicate.element),
      content,
      h("div.inputs", period.valid_from.element, period.valid_to.element, schemas.size > 1 && h("label", "Schema", schema)),
      quoted.quote && h("div.inputs", quoted.quote.element),
      derivation?.element,
      wrong,
      h("section.preview", { "aria-label": "What will change" }, h("h3", "What will change"), preview),
      consequences(claim.id),
    ],
    preview: { expected: ({ claims }) => claims.includes(claim.id) },
    submit: "Save correction",
    done: "The claim is corrected.",
    request: ({ who, note, wrong: wasWrong }) => {
      if (!differences()) throw new Error("Nothing is changed yet. Edit a value, or cancel.");
      const provenance = { run, agent: who, reason: note || null, schema_version: schema.value };
      return ["supersede", { id: claim.id, correction: correction(), provenance, wrong: Boolean(wasWrong) && !wrong.hidden }];
    },
    then: ({ id }) => (stay ? null : toClaim(id)),
  });
  const oninput = ({ target }) => {
    if ([predicate.control, schema].includes(target)) drawInputs();
    drawPreview();
  };
  // This runs before the form's own listener, which reads the controls that it draws.
  form.addEventListener("input", oninput, { capture: true });
  (fields.find(([, each]) => each?.control.validity.valueMissing)?.[1] ?? object).control.focus();
}

/** A new claim cannot rest on an input that has ended, so the form asks what becomes of each. */
async function derivationOf({ derived_from }) {
  const inputs = await Promise.all(derived_from.map((id) => read("show", { id })));
  const ended = inputs.filter(({ status }) => status !== "active");
  if (!ended.length) return null;
  const successors = await Promise.all(ended.map(({ id }) => activeVersion(id)));
  const boxes = successors.map((next) => next && checkbox("", ["Rest on its new version: ", statement(next)], true));
  const row = (input, n) => [h("p", "It rests on ", statement(input), `, which is ${input.status}. The correction will not.`), boxes[n]];
  const kept = () => [...inputs.filter((input) => !ended.includes(input)), ...successors.filter((_, n) => boxes[n]?.control.checked)];
  return { element: h("div.notice", ended.map(row)), read: () => ({ derived_from: [...new Set(kept().map(({ id }) => id))] }) };
}

/** The claim's own schema version and those that follow it, by name. A built-in one is not listed. */
async function schemasFor({ provenance: { schema_version: version } }) {
  const found = new Map([[version, null]]);
  for (const each of (await page("schema", { limit: 1000 })).items) {
    if (each.version === version || found.has(each.follows)) found.set(each.version, each);
  }
  return found;
}

function declaration(schema, predicate) {
  const declared = schema && (own(schema.predicates, predicate) ?? schema.predicates["*"]);
  return declared ?? { object: {}, fields: { "*": {} }, required: [] };
}

function applied(claim, { fields, unset, ...parts }, schema_version) {
  const kept = Object.entries({ ...claim.fields, ...fields }).filter(([name]) => !unset.includes(name));
  const span = "quote" in parts ? null : claim.span;
  const rule = parts.derived_from?.length === 0 ? null : claim.rule;
  return { ...claim, ...parts, span, rule, fields: Object.fromEntries(kept), provenance: { ...claim.provenance, schema_version } };
}

const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : undefined);
