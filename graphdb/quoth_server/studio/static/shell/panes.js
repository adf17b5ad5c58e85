// The list on the left and the main pane. A view gives `title` and `main`, and perhaps `side`, and
// `steady`, which says whether a new address only changes a part of the page that is shown.

import { moment } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { beginLoading, pause } from "../lib/loading.js";
import { lazy } from "../parts/states.js";
import { arrive, leave, place, restoreFocus, restoreScroll } from "./places.js";

const PATIENCE = 1500;

const [top, panes, side, main] = ["top", "panes", "side", "main"].map((id) =>
  document.getElementById(id),
);

let drawn = {};
let selected = null;

// Rows arrive after the selection is known, and with each further page.
new MutationObserver(() => select(selected)).observe(side, { childList: true, subtree: true });

/** Say that what is on the screen is about to be replaced. Showing anything else ends it. */
export const showBusy = () => (panes.ariaBusy = "true");

/** Show something with no header: there is no graph to speak of yet. */
export function showAlone(content) {
  drawn = {};
  document.body.classList.remove("past", "drafted");
  side.hidden = top.hidden = true;
  panes.dataset.shows = "main";
  panes.ariaBusy = null;
  fill(main, content);
  main.querySelector("input")?.focus();
}

/** Draw a view. What stays on the screen is drawn out of sight first, so that nothing jumps. */
export async function showView(view, params) {
  const { entry, left } = arrive();
  const before = drawn;
  if (before.entry) leave(before.entry);
  const list = view.side?.(params);
  const key = list && `${moment.graph} ${params.as_of} ${params.draft} ${list.key}`;
  const sameList = list && key === before.key;
  const samePage =
    view === before.view && (location.hash === before.address || view.steady?.(params, before.params));
  const now = (drawn = { view, params, key, entry, address: location.hash, head: before.head });

  const loaded = beginLoading();
  select(list?.selected);
  const rows = sameList && moment.head === before.head ? null : (list?.build() ?? []);
  const content = lazy(() => view.main(params));
  const replace = (pane, children, stays) => {
    const was = place();
    fill(pane, children);
    if (pane === side) now.head = moment.head;
    if (stays) restoreScroll(was);
    else pane.scrollTop = 0;
    return was;
  };

  document.title = `${view.title(params)} · quoth Studio`;
  top.hidden = false;
  side.hidden = !list;
  side.ariaLabel = list?.label ?? null;
  // A phone has room for one pane.
  panes.dataset.shows = list && !list.selected ? "side" : "main";
  showBusy();
  let was = place();
  if (!sameList) replace(side, rows);
  if (!samePage) replace(main, content);
  if (!sameList || !samePage) keepKeyboard(was, before);

  await Promise.race([loaded(), pause(PATIENCE)]);
  if (drawn !== now) return;
  if (document.activeElement !== main) was = place();
  if (sameList && rows) replace(side, rows, true);
  if (samePage) replace(main, content, true);
  keepKeyboard(was, before);

  await loaded();
  if (drawn !== now) return;
  if (left && !samePage) {
    restoreScroll(left);
    restoreFocus(left);
  } else if (document.activeElement === main) restoreFocus(was);
  if (samePage && !main.scrollTop) restoreScroll(was, ["main"]);
  panes.ariaBusy = null;
}

/** Mark the row that has this `data-key`: with `insteadOf`, only if that is still the one chosen. */
export function select(key, insteadOf = selected) {
  if (insteadOf !== selected) return;
  selected = key;
  for (const row of side.querySelectorAll("[data-key]")) {
    row.ariaCurrent = row.dataset.key === key ? "true" : null;
  }
}

function keepKeyboard(was, before) {
  const lost = () => document.activeElement === document.body || !document.activeElement.checkVisibility();
  if (lost() || document.activeElement === main) restoreFocus(was);
  if (before.view && lost()) main.focus({ preventScroll: true });
}
