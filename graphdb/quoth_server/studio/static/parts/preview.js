// What will be believed after a form's write. The server plans that very write, and keeps nothing.

import { toClaim } from "../lib/address.js";
import { preview, read } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, saying } from "../lib/format.js";
import { pause } from "../lib/loading.js";
import { beliefChanges, statement } from "./claims.js";
import { listed } from "./lists.js";
import { lazy, withCode } from "./states.js";

const TYPING_REST = 250;
const CLAIM_ID = /\b([0-9a-f]{20})\b/;
const TITLE = "What will be believed";
const LOOK_AGAIN = `Nothing is written yet. Check “${TITLE}”, which is new, and save again.`;

/**
 * `request()` gives the route and body of the write as the form stands, or throws an Error that says
 * what is missing. `expected(belief)` says whether the form itself makes plain that a belief is lost.
 * `describe(result)` draws what the write would answer.
 */
export function previewOf(request, { expected = () => true, describe }) {
  const box = h("div.stack", { "aria-live": "polite" });
  let [turn, shown] = [0, {}];

  const show = (asked, found) => {
    shown = { asked: JSON.stringify(asked), outcome: outcome(found) };
    fill(box, drawn(found), found.result && describe?.(found.result));
  };
  const look = async (wait) => {
    const mine = ++turn;
    try {
      const asked = request();
      if (JSON.stringify(asked) === shown.asked) return null;
      shown = {};
      fill(box, h("p.loading", "Working it out…"));
      await pause(wait);
      const found = mine === turn && (await preview(...asked));
      if (mine !== turn) return null;
      show(asked, found);
      return found;
    } catch (error) {
      if (mine !== turn) return null;
      shown = {};
      fill(box, h("p.muted", withCode(error.message)));
      return null;
    }
  };

  return {
    element: h("section.preview", { "aria-label": TITLE }, h("h3", TITLE), box),
    /** Resolves to whether the write can do nothing, as the form first stands. */
    begin: () => look(0).then((found) => Boolean(found && (found.refusal || !found.changes))),
    follow: () => look(TYPING_REST),
    /** Throws if the write would now do other than what was shown, or surprises before any was. */
    async confirm() {
      const asked = request();
      turn++;
      const found = await preview(...asked).catch((error) => {
        if (!shown.asked) fill(box);
        throw error;
      });
      const wasShown = JSON.stringify(asked) === shown.asked;
      if (wasShown && outcome(found) === shown.outcome) return;
      show(asked, found);
      const isPlain = !found.overturned.length && found.beliefs.every(({ lost }) => lost.every(expected));
      // The write itself explains a refusal.
      if (!found.refusal && (wasShown || !isPlain)) throw new Error(LOOK_AGAIN);
    },
  };
}

// New claims get other ids each time that they are planned, so only what is said is compared.
function outcome({ refusal, changes, total, beliefs, overturned }) {
  const sides = beliefs.map(({ lost, gained }) => [lost.map(saying), gained.map(saying)]);
  return JSON.stringify([Boolean(refusal), changes, total, sides, overturned.map(({ decision }) => decision)]);
}

function drawn({ refusal, changes, total, beliefs, overturned }) {
  if (refusal) return h("p.notice.bad", h("span", "This cannot be done. ", withClaims(refusal)));
  if (!changes) return h("p.notice", "This would change nothing.");
  if (!total) return h("p.muted", "The same as now.");
  const agreed = h("label.check", h("input", { type: "checkbox", required: true }), `Overturn ${overturned.length > 1 ? "them" : "it"}`);
  return [
    listed(["preview", total], beliefs, 5, beliefChanges, { list: h("ol.diff") }),
    total > beliefs.length && h("p.muted", `The first ${number(beliefs.length)} of ${count(total, "change")} are listed.`),
    overturned.length > 0 && h("div.notice", overturned.map(decision), agreed),
  ];
}

function decision(belief) {
  return lazy(async () => {
    const { agent } = (await read("show", { id: belief.decision })).provenance;
    return h("p", `This overturns a ${belief.decided_by}${agent ? ` by ${agent}` : ""}, which chose `, statement(belief), ".");
  });
}

/** A message of the server's, with what each claim says in place of its id. */
export function withClaims(message) {
  const named = (id) => {
    const link = h("a", { href: toClaim(id) }, id);
    read("show", { id, as_of: null }).then((claim) => fill(link, "“", statement(claim), "”"), () => {});
    return link;
  };
  return message.split(CLAIM_ID).map((part, index) => (index % 2 ? named(part) : withCode(part)));
}
