// The form by which a reviewer records a verdict or an outcome, in place.

import { here } from "../lib/address.js";
import { moment } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { tone } from "./blocks.js";
import { toast } from "./states.js";

const NAME = "quoth.reviewer";

/** A button that opens a form for one of `choices`, which calls `save({ choice, name, note })`. */
export function recorder(noun, choices, save) {
  if (moment.read_only || moment.past) return null;
  const box = h("div.recorder");
  const close = () => fill(box, opener).firstChild.focus();
  const open = () => fill(box, form(noun, choices, save, close)).querySelector("input").focus();
  const opener = h("button.small", { onclick: open }, `Record ${noun}`);
  return fill(box, opener);
}

/** Says why there is no form, where there is none. */
export function whyNoRecorder() {
  if (moment.read_only) return h("p.muted", "This server is read-only, so nothing can be recorded.");
  if (!moment.past) return null;
  const now = h("a", { href: here({ as_of: null }) }, "Go to the present");
  return h("p.muted", "The past cannot be changed. ", now, " to record something.");
}

/** Draw a lazy block again after a write, and keep the keyboard's place in it. */
export async function redraw(box) {
  await box.reload();
  box.tabIndex = -1;
  box.focus({ preventScroll: true });
}

function form(noun, choices, save, close) {
  const problem = h("p.notice.bad", { role: "alert", hidden: true });
  const submit = h("button.primary", `Save ${noun}`);
  const onsubmit = async (event) => {
    event.preventDefault();
    const { choice, name, note } = Object.fromEntries(new FormData(event.target));
    localStorage.setItem(NAME, name);
    submit.disabled = true;
    try {
      await save({ choice, name, note: note || null });
      toast(`The ${noun} is recorded.`);
    } catch (error) {
      fill(problem, error.message).hidden = false;
      submit.disabled = false;
    }
  };
  const options = choices.map((choice) => {
    const input = h("input", { type: "radio", name: "choice", value: choice, required: true });
    return h(`label.choice.${tone(choice)}`, input, choice);
  });
  const name = { name: "name", required: true, value: localStorage.getItem(NAME) };
  return h(
    "form.record",
    { onsubmit, onkeydown: (event) => event.key === "Escape" && close() },
    h("div.line", { role: "radiogroup", "aria-label": noun }, options),
    h(
      "div.fields",
      h("label", "Your name", h("input", name)),
      h("label.wide", "Note (optional)", h("input", { name: "note", autocomplete: "off" })),
    ),
    problem,
    h("div.line", submit, h("button", { type: "button", onclick: close }, "Cancel")),
  );
}
