// The small blocks that every view is made of.

import { h } from "../lib/dom.js";
import { clip } from "../lib/format.js";
import { shape } from "./icons.js";

const TONES = {
  good: ["active", "right", "success", "completed", "validated", "passed", "believed", "approved"],
  warn: ["superseded", "unsure", "partial", "interrupted", "disputed", "reverted"],
  bad: ["retracted", "wrong", "judged wrong", "failure", "failed", "misleading", "erased", "rejected"],
  info: ["load-bearing", "running", "believed for now", "in the draft", "open"],
};

export const tone = (word) => Object.keys(TONES).find((t) => TONES[t].includes(word)) ?? "plain";
export const badge = (word) => h(`span.badge.${tone(word)}`, word);
export const kindBadge = (kind) => h("span.badge.plain", shape(kind), kind);

export function section(title, ...content) {
  return h("section", { "aria-label": title }, h("h2", title), content);
}

export function card(title, ...content) {
  return h("section.card", { "aria-label": title }, h("h2", title), content);
}

/** The top of a page: what sort of thing it is, its name, and a line beneath. */
export function heading(sort, name, ...beneath) {
  return h("header.heading", sort && h("p.sort", sort), h("h1", name), h("div.line", beneath));
}

/** Names and values. A pair with no value is left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return h("dl.facts", given.map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}

export const link = (href, text) => h("a", { href }, clip(text));

/** Links of which one is current. Each choice is a label, an address whether it is chosen and its key. */
export function tabs(label, choices) {
  const links = choices.map(([text, href, chosen, key], index) => {
    const id = `${label}-${index}`.replaceAll(" ", "-");
    return h("a", { href, id, "aria-current": chosen && "true", "aria-keyshortcuts": key }, text);
  });
  return h("nav.tabs", { "aria-label": label }, links);
}

/** Phrases with dots between them. */
export function dotted(...parts) {
  const given = parts.filter(Boolean);
  return h("p.muted", given.map((part, index) => [index > 0 && " · ", part]));
}

export const back = (href, label) => h("a.back", { href }, `← ${label}`);
