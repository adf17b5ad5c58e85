// The list on the left and the main pane. A view gives `title` and `main`, and perhaps `side`.

import { moment } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { lazy } from "../parts/states.js";

const [top, panes, side, main] = ["top", "panes", "side", "main"].map((id) =>
  document.getElementById(id),
);

let drawn = {};
let selected = null;

// Rows arrive after the selection is known, and with each further page.
new MutationObserver(() => select(selected)).observe(side, { childList: true, subtree: true });

/** Show something with no header: there is no graph to speak of yet. */
export function showAlone(content) {
  drawn = {};
  document.body.classList.remove("past");
  side.hidden = true;
  panes.dataset.shows = "main";
  fill(top);
  fill(main, content);
  main.querySelector("input")?.focus();
}

export function showView(view, params) {
  const list = view.side?.(params);
  const key = list && `${moment.graph} ${params.as_of} ${list.key}`;
  // While someone works down a list, it keeps its pages, scroll position and focus.
  const stays = key === drawn.key && (list?.selected || moment.commit === drawn.commit);
  const focused = document.activeElement.id;
  const refocus = () => focused && document.getElementById(focused)?.focus({ preventScroll: true });

  document.title = `${view.title(params)} · quoth Studio`;
  side.hidden = !list;
  side.ariaLabel = list?.label ?? null;
  // A phone has room for one pane.
  panes.dataset.shows = list && !list.selected ? "side" : "main";
  if (!stays) fill(side, list?.build());
  select(list?.selected);

  const content = lazy(() => view.main(params));
  fill(main, content).scrollTop = 0;
  refocus();
  if (drawn.view && !document.activeElement.checkVisibility()) main.focus();
  if (drawn.view && document.activeElement === document.body) main.focus();
  content.ready.then(() => content.isConnected && document.activeElement === main && refocus());
  drawn = { view, key, commit: stays ? drawn.commit : moment.commit };
}

/** Mark the row that has this `data-key`: with `insteadOf`, only if that is still the one chosen. */
export function select(key, insteadOf = selected) {
  if (insteadOf !== selected) return;
  selected = key;
  for (const row of side.querySelectorAll("[data-key]")) {
    row.ariaCurrent = row.dataset.key === key ? "true" : null;
  }
}
