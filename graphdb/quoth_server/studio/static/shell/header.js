// The bar along the top: the views, the graph, the moment and the theme.

import { go, to } from "../lib/address.js";
import { moment } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../parts/icons.js";
import { pastBanner, timeControl } from "./time.js";

const THEME = "quoth.theme";
const LINKS = [
  ["", "Overview"],
  ["search", "Search"],
  ["runs", "Runs"],
];

const root = document.documentElement;
root.dataset.theme = localStorage.getItem(THEME) ?? "";

export function drawHeader(view, params) {
  const top = document.getElementById("top");
  const focused = top.contains(document.activeElement) && document.activeElement.id;
  const skip = () => document.getElementById("main").focus();
  const links = LINKS.map(([name, label]) =>
    h("a", { href: to(name), "aria-current": name === view && "page" }, label),
  );
  const theme = { id: "theme", "aria-label": "Switch between light and dark", onclick: switchTheme };
  document.body.classList.toggle("past", moment.past);
  fill(
    top,
    h(
      "header.bar",
      h("button.skip", { onclick: skip }, "Skip to content"),
      h("a.brand", { href: to("") }, h("img", { src: "/studio/icon.svg", alt: "" }), "quoth"),
      h("nav", { "aria-label": "Views" }, links),
      graphChoice(),
      timeControl(params),
      h("button.quiet", theme, icon("theme")),
    ),
    moment.past && pastBanner(params),
  );
  if (focused) document.getElementById(focused)?.focus();
}

function graphChoice() {
  const open = moment.graphs.filter((graph) => !graph.closed).map((graph) => graph.name);
  const onchange = (event) => go(to("", { graph: event.target.value, as_of: null }));
  const options = [...new Set([moment.graph, ...open])]
    .sort()
    .map((name) => h("option", { selected: name === moment.graph }, name));
  return h("select", { id: "graph", "aria-label": "Graph", onchange }, options);
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
  localStorage.setItem(THEME, root.dataset.theme);
}
