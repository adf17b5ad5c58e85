// Form controls made from JSON Schemas. Each says whether it was `changed`, and can `read` itself.

import { h } from "../lib/dom.js";
import { parse, value } from "../lib/format.js";

const LINE = 80;

/** A control for one value. `was` is undefined if there is none, and so is `read()` when it is empty. */
export function valueInput(label, schema, was, required = false) {
  const options = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  const { control, read } = options ? choice(options, was) : typed(label, schema, was);
  control.required = required;
  return described(label, schema.description, control, () => (control.value.trim() === "" ? undefined : read()));
}

/** A control for a moment, in UTC. It asks for the time of day only if the moment has one. */
export function momentInput(label, was) {
  const isDay = !was || was.endsWith("T00:00:00Z");
  const kind = isDay ? { type: "date", value: was?.slice(0, 10) } : { type: "datetime-local", step: 1, value: was.slice(0, 19) };
  const control = h("input", kind);
  const read = () => (control.value ? new Date(isDay ? control.value : `${control.value}Z`).toISOString().replace(".000", "") : null);
  return described(label, null, control, read);
}

function described(label, description, control, read) {
  const first = control.value;
  const element = h("label", { title: description }, label, control);
  element.classList.toggle("whole", control.matches("textarea"));
  return { element, control, read, changed: () => control.value !== first };
}

function choice(options, was) {
  const isOld = (option) => JSON.stringify(option) === JSON.stringify(was);
  const all = options.map((option, index) => h("option", { value: index, selected: isOld(option) }, value(option)));
  const control = h("select", h("option", { value: "" }), all);
  return { control, read: () => options[control.value] };
}

function typed(label, schema, was) {
  const types = [schema.type ?? []].flat().filter((type) => type !== "null");
  // Where the schema allows several types, the value keeps the one that it has.
  const mayBeText = !types.length || types.includes("string");
  const isText = mayBeText && (types.length === 1 || typeof was === "string" || was === undefined);
  const isNumber = types.length > 0 && types.every((type) => type === "number" || type === "integer");
  const text = was === undefined ? "" : isText ? value(was) : JSON.stringify(was, null, 2);
  const isLong = text.length > LINE || text.includes("\n");
  const bounds = { min: schema.minimum, max: schema.maximum, step: types.includes("number") ? "any" : 1 };
  const kind = isNumber ? { type: "number", ...bounds } : { type: isText && schema.format === "date" ? "date" : "text" };
  const control = isLong ? h("textarea", { rows: 4 }, text) : h("input", { ...kind, value: text, autocomplete: "off" });
  const read = () => {
    if (isText) return control.value.trim();
    try {
      return parse(control.value);
    } catch {
      if (isNumber) return control.valueAsNumber;
      if (mayBeText && !/^\s*[[{]/.test(control.value)) return control.value.trim();
      throw new Error(`${label} must be written as JSON, such as 12, "text" or ["a", "b"].`);
    }
  };
  return { control, read };
}
