// "/" goes to the search box, and the arrows move through the list on the left.

import { current, go, to } from "../lib/address.js";

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/" && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      const box = document.getElementById("query");
      if (current().view === "search" && box?.checkVisibility()) box.select();
      else go(to("search"));
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = step ? [...document.querySelectorAll("#query, #side [data-key]")] : [];
    if (stops.includes(event.target)) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    }
  });
}
