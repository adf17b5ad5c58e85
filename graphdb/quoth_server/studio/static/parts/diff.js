// A run's unified diff. Each hunk is one receipt, and each line opens its claim's.

import { toClaim } from "../lib/address.js";
import { page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, sentence, validity, value } from "../lib/format.js";
import { dotted } from "./blocks.js";
import { changes } from "./changes.js";
import { runLink, sourceLink, statement, whyLink } from "./claims.js";
import { shape } from "./icons.js";
import { paged } from "./lists.js";
import { empty } from "./states.js";
import { statusBadges } from "./status.js";

const PAGE = 50;

export const firstChanges = (run) => page("diff/run", { run, limit: PAGE });

export function diff(run) {
  let last;
  const row = (change) => {
    const begins = change.receipt.id !== last;
    last = change.receipt.id;
    return [begins && hunk(change.receipt), lines(change)];
  };
  const none = empty("It changed no claims", "Choose another step or run.");
  return paged("diff/run", { run, limit: PAGE }, row, { none, list: h("ol.diff") });
}

/** One change. Where its two lines do not show all that differs, the differences follow. */
export function lines({ before, after }, { planned = false } = {}) {
  const both = before && after && !before.erased && !after.erased;
  const hidden = both && ([before, after].some(isCut) || whole(before) === whole(after));
  return [
    before && line("removed", "−", before),
    after && line("added", "+", planned ? { ...after, status: "active" } : after),
    hidden && (changes(before, after) ?? h("p.changes", "It says the same, with a new receipt.")),
  ];
}

function hunk(receipt) {
  const schema = `schema ${receipt.schema_version}`;
  return h("div.hunk", dotted(sourceLink(receipt), runLink(receipt.run), schema, receipt.reason));
}

function line(change, sign, claim) {
  return h(
    `div.change.${change}`,
    h("span.sign", { role: "img", "aria-label": change }, sign),
    h("span", { title: claim.kind }, shape(claim.kind)),
    h("a", { href: toClaim(claim.id) }, statement(claim), h("span.muted", clip(details(claim)))),
    // The sign says that a removed claim has ended.
    statusBadges(change === "added" ? claim : { ...claim, status: "active" }, { brief: true }),
    whyLink(claim.id),
  );
}

function details(claim) {
  const fields = Object.entries(claim.fields).map(([name, said]) => ` ${name}=${value(said)}`);
  return fields.join("") + (validity(claim) ? ` valid ${validity(claim)}` : "");
}

const whole = (claim) => sentence(claim) + details(claim);
const isCut = (claim) => clip(whole(claim)) !== whole(claim);
