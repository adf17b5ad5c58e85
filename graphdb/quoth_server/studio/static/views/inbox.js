// All that waits for a reviewer: the drafts, and then five queues. It can be worked by keyboard alone.

import { here, to } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { heading, tabs } from "../parts/blocks.js";
import { whyNoActions } from "../parts/dialog.js";
import { paged } from "../parts/lists.js";
import { empty, lazy } from "../parts/states.js";
import { openDrafts, waitingDrafts } from "./draft.js";
import { QUEUES } from "./queues.js";

const wanted = ({ key }) => ({ queue: key, limit: 10 });

export const title = () => "Inbox";
export const steady = () => true;

export function main({ queue }) {
  const chosen = QUEUES.find(({ key }) => key === queue) ?? QUEUES[0];
  const tab = (each, index) => [[each.name, " ", size(each)], here({ queue: each.key }), each === chosen, String(index + 1)];
  const row = (item) => h(item.done ? "div.item.done" : "div.item", { tabindex: 0 }, chosen.draw(item));
  const none = empty(chosen.none, chosen.about);
  const keys = [h("kbd", "↑"), h("kbd", "↓"), " move, ", h("kbd", "1"), " to ", h("kbd", "5"), " choose a queue, and a letter presses its button."];
  return h(
    "article.page.detail",
    heading("Inbox", "What needs review", h("p.muted.keys", keys)),
    lazy(waitingDrafts),
    h("div.stack", tabs("Queues", QUEUES.map(tab)), whyNoActions()),
    h("section.queue", { "aria-label": chosen.name }, paged("inbox", wanted(chosen), row, { none, list: h("ul") })),
  );
}

/** Each queue's count, as links into the inbox. */
export function counts() {
  const row = (each) => h("li", h("a", { href: to("inbox", { queue: each.key }) }, h("span", each.name), size(each)));
  const drafts = lazy(async () => {
    const { length } = await openDrafts();
    return h("a", { href: to("inbox") }, h("span", "Drafts"), h(length ? "span.size" : "span.size.none", number(length)));
  });
  return h("ul.counts", !moment.past && h("li", drafts), QUEUES.map(row));
}

function size(queue) {
  const count = ({ waiting, complete }) => h(waiting ? "span.size" : "span.size.none", number(waiting), !complete && "+");
  // If it fails, the queue's own list says why.
  return lazy(() => page("inbox", wanted(queue)).then(count, () => h("span.size", "?")));
}
