// The form behind every write. It lies over the page, so what was typed outlives a redraw, a lost
// reply and a new token. After the write the whole view is drawn again, so that its parts agree.

import { go, here, redraw, toClaim } from "../lib/address.js";
import { latest, may, moment, write } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { keepToken, whyTokenEnded } from "../lib/session.js";
import { tone } from "./blocks.js";
import { previewOf, withClaims } from "./preview.js";
import { toast, withCode } from "./states.js";

const NAME = "quoth.reviewer";
const CHANGED = ["changed", "already_superseded", "already_retracted"];
const UNKNOWN_TOKEN = "You are no longer signed in; the server may have restarted.";
const SIGN_IN = "Paste a token or the address that the server printed, and save again. What you typed is kept.";

/** A button that calls `open`, if the caller has the role. `key` presses it within an inbox item. */
export function action(label, role, open, { key, id, primary } = {}) {
  if (!may(role)) return null;
  const onclick = async () => {
    // A click does not move the keyboard in every browser, and the dialog gives it back here.
    button.focus();
    try {
      await open();
    } catch (error) {
      toast(error.message);
    }
  };
  const hint = key && h("kbd", { "aria-hidden": "true" }, key);
  const button = h(primary ? "button.small.primary" : "button.small", { onclick, id, "aria-keyshortcuts": key }, label, hint);
  return button;
}

/**
 * Open a form. `request({ who, ...values })` gives the route and the body to send, or throws an
 * Error that says what to mend. `done` is the message of success, and `then(result)` an address.
 * `rests` holds claims that must not have ended meanwhile, where the write itself would not mind.
 * `preview` holds the options of `previewOf`, or is null for a write that cannot change a belief.
 */
export function openForm({ title, content, note = noteField("Reason (optional)"), submit, request, done, then, rests = [], preview = {}, grave = false }) {
  const problem = h("div.notice.bad", { role: "alert", hidden: true });
  const signIn = h("label", { hidden: true }, "Address or token", h("input", { type: "password", autocomplete: "off" }));
  const save = h(grave ? "button.primary.grave" : "button.primary", submit);
  const key = crypto.randomUUID();
  let checked = false;

  // Who signs a write, and why, does not change what it does.
  const unsigned = () => {
    if (form.querySelector(":invalid:not([name=who], .preview *)")) throw new Error("Fill in the form to see this.");
    return request({ ...Object.fromEntries(new FormData(form)), who: moment.caller.name ?? "preview", note: "" });
  };
  const effect = preview && previewOf(unsigned, preview);

  const onsubmit = async (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form));
    if (values.who) localStorage.setItem(NAME, values.who);
    if (signIn.control.value) keepToken(signIn.control.value);
    save.disabled = true;
    try {
      const [route, body] = request({ who: moment.caller.name, ...values });
      // After a lost reply, it may be this form's own write that ended them.
      if (!checked) {
        await Promise.all(rests.map(refuseIfChanged));
        await effect?.confirm();
      }
      checked = true;
      const result = await write(route, body, key);
      finish(typeof done === "string" ? done : done(result), then?.(result));
    } catch (error) {
      if (error.code === "already_applied") return finish("It is recorded.");
      if (error.status < 500 && error.status !== 401) checked = false;
      signIn.hidden = error.status !== 401;
      signIn.control.value = "";
      fill(problem, explain(error)).hidden = false;
      save.disabled = false;
      (signIn.hidden ? save : signIn.control).focus();
    }
  };
  const finish = (message, address) => {
    dialog.close();
    toast(message);
    go(address ?? location.hash);
  };
  const explain = (error) => {
    if (error.status === 401) return [h("p", withCode(whyTokenEnded() ?? UNKNOWN_TOKEN)), h("p", SIGN_IN)];
    const look = h("button.small", { type: "button", onclick: () => (dialog.close(), redraw()) }, "See how it stands now");
    if (error.code === "key_reused") return [h("p", "Your first attempt was recorded after all."), look];
    if (!CHANGED.includes(error.code)) return [h("p.text", withClaims(error.message)), error.status === 409 && look];
    const next = error.successor_id && h("a.button.small", { href: toClaim(error.successor_id) }, "Open the new version");
    return [h("p", h("strong", "Someone has changed this claim since you opened it. "), withClaims(error.message)), next || look];
  };

  const name = h("input", { name: "who", required: true, value: localStorage.getItem(NAME) });
  const form = h(
    "form",
    { onsubmit, oninput: () => effect?.follow().then((found) => found && (save.disabled = false)) },
    h("h2", title),
    content,
    effect?.element,
    h("div.inputs.signing", note, !moment.caller.name && h("label", "Your name", name)),
    problem,
    signIn,
    h("div.line", save, h("button", { type: "button", onclick: () => dialog.close() }, "Cancel")),
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.appendChild(dialog).showModal();
  effect?.begin().then((isFutile) => isFutile && (save.disabled = true));
  // A link in the form's text comes first, but Enter there would leave the form.
  (form.querySelector("[type=radio]:checked") ?? form.querySelector(":is(input, textarea, select):not([hidden] *)") ?? save).focus();
  return form;
}

async function refuseIfChanged(claim) {
  const now = await latest(claim.id);
  if (now.status === claim.status) return;
  throw Object.assign(new Error(`It is now ${now.status}. Nothing was written.`), { code: "changed", successor_id: now.superseded_by });
}

/** An id for the run of one act, so that it can be found and undone by itself. */
export const newRun = (act) => `${act}-${crypto.randomUUID().slice(0, 8)}`;

/** A choice of one word, sent as `choice`. */
export function choices(label, words, chosen) {
  const option = (word) => {
    const input = h("input", { type: "radio", name: "choice", value: word, required: true, checked: word === chosen });
    return h(`label.choice.${tone(word)}`, input, word);
  };
  return h("div.line", { role: "radiogroup", "aria-label": label }, words.map(option));
}

/** One of several choices that need a sentence each. */
export const option = (name, sent, checked, ...label) =>
  h("label.choice.info", h("input", { type: "radio", name, value: sent, checked, required: true }), h("span", label));

/** A line of text, sent as `note`. */
export function noteField(label = "Note (optional)", value = null) {
  return h("label", label, h("input", { name: "note", autocomplete: "off", value }));
}

export function checkbox(name, label, checked = false) {
  return h("label.check", h("input", { type: "checkbox", name, checked }), h("span", label));
}

/** Says why there are no buttons, where there are none. */
export function whyNoActions(role = "review") {
  if (may(role)) return null;
  const { name, role: held } = moment.caller;
  if (moment.past) {
    const now = h("a", { href: here({ as_of: null }) }, "Go to the present");
    return h("p.muted", "The past cannot be changed. ", now, " to record something.");
  }
  if (moment.draft) return h("p.muted", h("a", { href: here({ draft: null }) }, "Leave the draft"), " to record something.");
  if (name && held !== "write") return h("p.muted", `Recording this needs the role ${role}, and your token has ${held}.`);
  return h("p.muted", "This server is read-only, so nothing can be recorded.");
}
