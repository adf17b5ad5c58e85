// The banner that says that every view is as if a draft were approved.

import { here, toDraft } from "../lib/address.js";
import { moment } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";

export const draftBanner = h("div.banner", { role: "region", "aria-label": "Draft", hidden: true });

export function showDraft() {
  const { draft } = moment;
  document.body.classList.toggle("drafted", Boolean(draft));
  draftBanner.hidden = !draft;
  if (!draft) return;
  fill(
    draftBanner,
    h("p", h("strong", `As if draft ${draft.name} were approved.`), " Totals, histories, runs and lists of all claims leave it out."),
    h("a.button", { href: toDraft(draft.name) }, "Review it"),
    h("a.button.primary", { href: here({ draft: null }) }, "Leave the draft"),
  );
}
