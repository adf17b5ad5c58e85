// Loading, empty and failed: the states of anything that is read. Lists come a page at a time.

import { current, go, here, to } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";

const TOAST_TIME = 4000;

export function loading() {
  return h("p.loading", { role: "status" }, "Loading…");
}

export function empty(title, ...advice) {
  return h("div.empty", h("strong", title), h("p", advice.map(withCode)));
}

export function failure(error, retry) {
  const { as_of, graph } = current().params;
  // Drawing the address again leads to the way in.
  const onclick = error.status === 401 ? () => go(location.hash) : retry;
  const missing = error.status === 404;
  // It may be the graph itself that is missing.
  const overview = graph === moment.graph ? to("") : "#/";
  return h(
    "div.empty",
    { role: "alert" },
    h("strong", missing ? "Not found" : "This could not be loaded"),
    h("p", withCode(error.message)),
    h(
      "div.actions",
      !missing && h("button", { onclick }, "Try again"),
      as_of && h("a.button", { href: here({ as_of: null }) }, "Look at the present"),
      missing && !as_of && h("a.button", { href: overview }, "Go to the overview"),
    ),
  );
}

/** An element that fills with what `build` resolves to. It has `ready`, and can `reload`. */
export function lazy(build) {
  const box = h("div.lazy", loading());
  box.reload = async () => {
    box.ariaBusy = "true";
    try {
      fill(box, await build(box));
    } catch (error) {
      // Anything but a refusal or a lost connection is Studio's own fault.
      if (error.constructor !== Error) reportError(error);
      fill(box, failure(error, () => fill(box, loading()).reload()));
    }
    box.ariaBusy = null;
  };
  box.ready = box.reload();
  return box;
}

/** A list from a paged route: `row` draws an item, and `none` stands in for an empty list. */
export function paged(route, params, row, none = null, list = h("ul.rows")) {
  return lazy(async () => {
    const first = await page(route, { limit: 25, ...params });
    if (!first.items.length) return none;
    let cursor;
    const add = ({ items, next }) => {
      list.append(...items.map((item) => h("li", row(item))));
      return (cursor = next);
    };
    const next = async () => add(await page(route, { limit: 25, ...params, cursor }));
    return [list, add(first) && more("Show more", list, next)];
  });
}

/** A button that calls `add` to extend a list, until that says there is no more. */
export function more(label, list, add) {
  const onclick = async () => {
    const last = list.lastElementChild;
    button.disabled = true;
    try {
      if (!(await add())) button.remove();
      last.nextElementSibling?.querySelector("a")?.focus();
    } catch (error) {
      toast(error.message);
    }
    button.disabled = false;
  };
  const button = h("button.more", { onclick }, label);
  return button;
}

export function toast(text) {
  const message = h("p", text);
  fill(document.getElementById("toast"), message);
  setTimeout(() => message.remove(), TOAST_TIME);
}

function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
}
