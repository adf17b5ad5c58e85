// The why graph. Its one control is the view depth.

import { go, here, toClaim, toWhy } from "../lib/address.js";
import { moment, read } from "../lib/api.js";
import { h, whenShown } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { card, heading, kindBadge } from "../parts/blocks.js";
import { isDrafted, notYet, statement, versionThen } from "../parts/claims.js";
import { dependants } from "../parts/dependants.js";
import { SHAPES, shape } from "../parts/icons.js";
import { empty } from "../parts/states.js";
import { statusBadges } from "../parts/status.js";
import { drawing } from "./drawing.js";

const DRAWN = 60;
const DEPTHS = ["1", "2", "3", "4", "6", "8"];

export const title = () => "Why";

export async function main({ id: wanted, depth }) {
  if (!wanted) return empty("No claim is chosen", "Find one in Search, and choose Why.");
  const { id, notice, later } = await versionThen(wanted);
  if (!id) return notYet("claim", later);
  if (moment.draft && isDrafted(await read("show", { id }))) return go(toClaim(id), { replace: true });
  const explanation = await read("why", { id, depth, limit: DRAWN });
  const { claim } = explanation.nodes[0];
  const { picture, kinds } = drawing(explanation);
  const legend = Object.keys(SHAPES).filter((kind) => kinds.has(kind));
  const receipt = h("a", { href: toClaim(claim.id) }, "Open its receipt");
  const canvas = h("div.canvas", picture);
  whenShown(canvas, () => centre(canvas));
  return h(
    "article.page",
    notice,
    heading("Why", statement(claim), kindBadge(claim.kind), statusBadges(claim), receipt),
    h(
      "div.why",
      canvas,
      h(
        "div.key",
        card("View", depthControl(depth), extent(explanation)),
        card(
          "Key",
          h("ul.legend", legend.map((kind) => h("li", shape(kind), kind))),
          h("p.muted", "Choose a claim to recentre on it, or a source to read it."),
        ),
        card("What rests on it", dependants(claim.id, toWhy)),
      ),
    ),
  );
}

function depthControl(depth = "") {
  const options = [...new Set([...DEPTHS, depth, ""])].map((value) =>
    h("option", { value, selected: value === depth }, value ? count(+value, "step") : "All steps"),
  );
  const onchange = (event) => go(here({ depth: event.target.value }));
  return [h("label", { for: "depth" }, "View depth"), h("select", { id: "depth", onchange }, options)];
}

function extent({ nodes, hidden }) {
  if (!hidden.claims) return h("p.muted", "Nothing is left out. Depth changes only the picture.");
  const left = `${count(hidden.claims, "claim")} and ${count(hidden.sources, "source")}`;
  const most = nodes.length === DRAWN ? ` A drawing holds ${DRAWN} claims.` : "";
  return h("p.notice", `Left out: ${left}, behind the claims marked +.${most}`);
}

function centre(canvas) {
  const root = canvas.querySelector("[aria-current]").getBoundingClientRect();
  const frame = canvas.getBoundingClientRect();
  canvas.scrollLeft += root.x + root.width / 2 - (frame.x + frame.width / 2);
}
