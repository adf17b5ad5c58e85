// Loading, empty and failed: the states of anything that is read.

import { current, here, redraw, to } from "../lib/address.js";
import { moment } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { track } from "../lib/loading.js";

const TOAST_TIME = 4000;

export function loading() {
  return h("p.loading", { role: "status" }, "Loading…");
}

export function empty(title, ...advice) {
  return h("div.empty", h("strong", title), h("p", advice.map(withCode)));
}

export function failure(error, retry) {
  const { as_of, draft, graph } = current().params;
  const signedOut = error.status === 401;
  const missing = [403, 404].includes(error.status);
  // It may be the graph itself that is missing.
  const overview = graph === moment.graph ? to("") : "#/";
  return h(
    "div.empty",
    { role: "alert" },
    h("strong", error.status === 404 ? "Not found" : "This could not be loaded"),
    h("p", signedOut ? "You are no longer signed in." : withCode(error.graphs ? "No graph that this token opens has been made yet." : error.message)),
    h(
      "div.actions",
      // Drawing the address again leads to the way in.
      !missing && h("button", { onclick: signedOut ? redraw : retry }, signedOut ? "Sign in" : "Try again"),
      as_of && h("a.button", { href: here({ as_of: null }) }, "Look at the present"),
      draft && h("a.button", { href: here({ draft: null }) }, "Leave the draft"),
      missing && !as_of && !draft && !error.graphs && h("a.button", { href: overview }, "Go to the overview"),
    ),
  );
}

/** An element that fills with what `build` resolves to. It has a promise, `ready`. */
export function lazy(build) {
  const box = h("div.lazy");
  const load = async () => {
    fill(box, loading());
    try {
      fill(box, await build());
    } catch (error) {
      // Anything but a refusal or a lost connection is Studio's own fault.
      if (error.constructor !== Error) reportError(error);
      fill(box, failure(error, load));
    }
  };
  box.ready = track(load());
  return box;
}

export function toast(text) {
  const message = h("p", withCode(text));
  fill(document.getElementById("toast"), message);
  setTimeout(() => message.remove(), TOAST_TIME);
}

export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
}
