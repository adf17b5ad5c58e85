// "/" goes to the search box, the arrows move through a list, and an item's buttons have letters.

import { current, go, to } from "../lib/address.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };
const ITEM = ":is(.item, [data-stop])";

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
    const typing = event.target.matches("input, textarea, select");
    const handle = typing ? event.key.startsWith("Arrow") && inResults : anywhere;
    if (handle && handle(event)) event.preventDefault();
  });
}

const anywhere = (event) => toSearch(event) || inResults(event) || inInbox(event);

function toSearch({ key }) {
  if (key !== "/") return false;
  const box = document.getElementById("query");
  if (current().view === "search" && box?.checkVisibility()) box.select();
  else go(to("search"));
  return true;
}

function inResults({ key, target }) {
  const stops = [...document.querySelectorAll("#query, #side [data-key]")];
  if (!STEPS[key] || !stops.includes(target)) return false;
  stops[stops.indexOf(target) + STEPS[key]]?.focus();
  return true;
}

function inInbox({ key, target }) {
  const items = [...document.querySelectorAll(`#main ${ITEM}`)];
  const item = target.closest(ITEM);
  if (STEPS[key] && items.length) {
    const next = item ? items[items.indexOf(item) + STEPS[key]] : items[0];
    (next ?? (STEPS[key] > 0 && document.querySelector("#main .queue > .lazy > .more")))?.focus?.();
    return true;
  }
  const shortcut = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const button = item?.querySelector(shortcut) ?? document.querySelector(`#main nav ${shortcut}`);
  button?.click();
  return Boolean(button);
}
