// The bar along the top: the views, the graph, the moment, who is signed in, and the theme.
// It is built once and then kept up to date, so a press that spans a redraw still lands.

import { go, to } from "../lib/address.js";
import { graphs, moment } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { signOut } from "../lib/session.js";
import { icon } from "../parts/icons.js";
import { draftBanner, showDraft } from "./drafted.js";
import { banner, showMoment, timeControl } from "./time.js";

const THEME = "quoth.theme";
const VIEWS = { "": "Overview", inbox: "Inbox", search: "Search", ask: "Ask", runs: "Runs" };

const root = document.documentElement;
root.dataset.theme = localStorage.getItem(THEME) ?? "";

const brand = h("a.brand", h("img", { src: "/studio/icon.svg", alt: "" }), h("span", "quoth"));
const links = Object.entries(VIEWS).map(([name, label]) => [name, h("a", label)]);
const choice = h("select", {
  id: "graph",
  "aria-label": "Graph",
  onchange: () => go(to("", { graph: choice.value, as_of: null, draft: null })),
  onfocus: lookForGraphs,
  onpointerenter: lookForGraphs,
});
const account = h("div.popover.account", { id: "account", popover: true });
const caller = h("button.quiet", { id: "caller", popovertarget: "account" });

fill(
  document.getElementById("top"),
  h(
    "header.bar",
    h("button.skip", { onclick: () => document.getElementById("main").focus() }, "Skip to content"),
    brand,
    h("nav", { "aria-label": "Views" }, links.map(([, link]) => link)),
    choice,
    timeControl,
    caller,
    account,
    h("button.quiet", { "aria-label": "Switch between light and dark", onclick: switchTheme }, icon("theme")),
  ),
  banner,
  draftBanner,
);

export function drawHeader(view, params) {
  brand.href = to("");
  for (const [name, link] of links) {
    link.href = to(name);
    link.ariaCurrent = name === (view === "draft" ? "inbox" : view) ? "page" : null;
  }
  offer(moment.graphs);
  showMoment(params);
  showDraft();
  showCaller(moment.caller);
}

function offer(known) {
  const open = known.filter((graph) => !graph.closed).map((graph) => graph.name);
  const names = [...new Set([moment.graph, ...open])].sort();
  if (String(names) !== String([...choice.options].map((option) => option.value))) {
    fill(choice, names.map((name) => h("option", name)));
  }
  choice.value = moment.graph;
}

function lookForGraphs() {
  // If this fails, the list stays as it is, and the next view says what is wrong.
  graphs().then(offer, () => {});
}

function showCaller({ name, role }) {
  caller.hidden = !name;
  caller.ariaLabel = `Signed in as ${name}`;
  fill(caller, icon("person"), h("span", name));
  fill(
    account,
    h("p", "Signed in as ", h("strong", name), `, with the role ${role}.`),
    h("button", { onclick: signOut }, "Sign out"),
  );
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
  localStorage.setItem(THEME, root.dataset.theme);
}
