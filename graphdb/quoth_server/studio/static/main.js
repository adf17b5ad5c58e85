// Draws the view that the address names, again whenever the address changes.

import { amend, current, go, to } from "./lib/address.js";
import { pin } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { findToken } from "./lib/session.js";
import { drawHeader } from "./shell/header.js";
import { listenForKeys } from "./shell/keys.js";
import { showAlone, showBusy, showView } from "./shell/panes.js";
import { signIn, wayOut } from "./shell/signin.js";
import { whyPresent } from "./shell/time.js";
import { empty, failure, loading, toast } from "./parts/states.js";
import * as ask from "./views/ask.js";
import * as draft from "./views/draft.js";
import * as entity from "./views/entity.js";
import * as inbox from "./views/inbox.js";
import * as overview from "./views/overview.js";
import * as runs from "./views/runs.js";
import * as search from "./views/search.js";
import * as why from "./views/why.js";
import * as work from "./views/work.js";

const VIEWS = new Map(Object.entries({ "": overview, inbox, draft, search, ask, why, runs, entity, work }));

let latest = 0;

async function draw() {
  const turn = ++latest;
  if (!(await findToken())) return showAlone(signIn(draw));
  const reason = whyPresent(current().params.as_of);
  if (reason) {
    amend({ as_of: null });
    toast(`${reason}, so this is the present.`);
  }
  const { view, params } = current();
  showBusy();
  try {
    const settle = await pin(params);
    if (turn !== latest) return;
    settle();
  } catch (error) {
    if (turn !== latest) return;
    if (error.status === 401) return showAlone(signIn(draw, { refused: true }));
    if (error.graphs?.length) return go(to(view, { ...params, graph: error.graphs[0] }), { replace: true });
    return showAlone(h("div.lazy", failure(error, draw), error.status === 403 && wayOut()));
  }
  drawHeader(view, params);
  if (VIEWS.has(view)) return showView(VIEWS.get(view), params);
  const lost = empty("There is no such page", "Choose a view above.");
  showView({ title: () => "Not found", main: () => lost }, params);
}

showAlone(loading());
listenForKeys();
addEventListener("hashchange", draw);
draw();
