// A run's unified diff. Each hunk is one receipt, and each line opens its claim's.

import { toClaim } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { clip, value } from "../lib/format.js";
import { dotted } from "../parts/blocks.js";
import { runLink, sourceLink, statement, whyLink } from "../parts/claims.js";
import { shape } from "../parts/icons.js";
import { empty, paged } from "../parts/states.js";

export function diff(run) {
  let last;
  const row = ({ before, after, receipt }) => {
    const begins = receipt.id !== last;
    last = receipt.id;
    return [
      begins && hunk(receipt),
      before && line("removed", "−", before),
      after && line("added", "+", after),
    ];
  };
  const none = empty("It changed no claims", "Choose another step or run.");
  return paged("diff/run", { run, limit: 50 }, row, none, h("ol.diff"));
}

function hunk(receipt) {
  const schema = `schema ${receipt.schema_version}`;
  return h("div.hunk", dotted(sourceLink(receipt), runLink(receipt.run), schema, receipt.reason));
}

function line(change, sign, claim) {
  const fields = Object.entries(claim.fields).map(([name, said]) => ` ${name}=${value(said)}`);
  return h(
    `div.change.${change}`,
    h("span.sign", { role: "img", "aria-label": change }, sign),
    h("span", { title: claim.kind }, shape(claim.kind)),
    h("a", { href: toClaim(claim.id) }, statement(claim), h("span.muted", clip(fields.join("")))),
    whyLink(claim.id),
  );
}
