// The list on the left and the main pane. A view gives `title` and `main`, and perhaps `side`.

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

export function showView(view, params, pinned) {
  const list = view.side?.(params);
  const key = list && `${pinned} ${params.as_of} ${list.key}`;
  const place = view.place?.(params);
  const stays = view === drawn.view && place !== undefined && place === drawn.place;
  const focused = document.activeElement.id;
  const refocus = () => focused && document.getElementById(focused)?.focus({ preventScroll: true });

  document.title = `${view.title(params)} · quoth Studio`;
  side.hidden = !list;
  side.ariaLabel = list?.label ?? null;
  // A phone has room for one pane.
  panes.dataset.shows = list && !list.selected ? "side" : "main";
  // The same list stays as it is, with its pages, scroll position and focus.
  if (key !== drawn.key) fill(side, list?.build());
  select(list?.selected);

  const scroll = stays ? main.scrollTop : 0;
  const content = lazy(() => view.main(params));
  fill(main, content);
  refocus();
  if (drawn.view && !document.activeElement.checkVisibility()) main.focus();
  if (drawn.view && document.activeElement === document.body) main.focus();
  content.ready.then(() => {
    if (!content.isConnected) return;
    main.scrollTop = scroll;
    if (document.activeElement === main) refocus();
  });
  drawn = { view, key, place };
}

/** Mark the row of the list that has this `data-key`. */
export function select(key) {
  selected = key;
  for (const row of side.querySelectorAll("[data-key]")) {
    row.ariaCurrent = row.dataset.key === key ? "true" : null;
  }
}
