// The one control that moves every view to an earlier moment, and the banner that says it has.

import { go, here } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, time } from "../lib/format.js";
import { icon } from "../parts/icons.js";

const SLIDER_REST = 120;

export function timeControl(params) {
  const ontoggle = (event) => event.newState === "open" && open(panel, params);
  const panel = h("div.popover", { id: "time", popover: true, role: "dialog", ontoggle });
  panel.ariaLabel = "Choose a moment";
  const label = moment.past ? `commit ${number(moment.commit)}` : "now";
  const button = { id: "as-of", popovertarget: "time" };
  return [h("button", button, icon("clock"), `As of ${label}`), panel];
}

export function pastBanner({ as_of }) {
  const when = h("span", `Commit ${number(moment.commit)}`);
  describe(moment.commit).then((text) => {
    fill(when, /^\d+$/.test(as_of) ? text : `As of ${as_of.replace("T", " ")} · ${text}`);
  });
  const step = (label, commit, possible) =>
    h("button", { id: label, disabled: !possible, onclick: () => travel(commit) }, label);
  return h(
    "div.banner",
    { role: "region", "aria-label": "Earlier moment" },
    h("p", h("strong", "You are viewing the past."), " ", when),
    step("Earlier", moment.commit - 1, moment.commit > 0),
    step("Later", moment.commit + 1, moment.commit < moment.last_commit),
    h("a.button.primary", { href: here({ as_of: null }) }, "Return to now"),
  );
}

function open(panel, { as_of = "" }) {
  const date = h("input", { type: "date", required: true, value: as_of.match(/^\d{4}-\d\d-\d\d/)?.[0] });
  const hour = h("input", { type: "time", value: as_of.match(/T(\d\d:\d\d)/)?.[1] });
  const byDate = () => travel(hour.value ? `${date.value}T${hour.value}` : date.value);

  const last = Math.max(moment.last_commit, moment.commit);
  const slider = h("input", { type: "range", min: 0, max: last, value: moment.commit });
  const said = h("output.muted");
  const preview = async (commit) => {
    fill(said, `Commit ${number(commit)}`);
    await new Promise((resolve) => setTimeout(resolve, SLIDER_REST));
    const text = commit === slider.valueAsNumber && (await describe(commit));
    if (text && commit === slider.valueAsNumber) fill(said, text);
  };
  slider.addEventListener("input", () => preview(slider.valueAsNumber));
  preview(moment.commit);

  fill(
    panel,
    h("h2", "See what was believed earlier"),
    form(byDate, "Go to date", h("label", "Date", date), h("label", "Time (UTC)", hour)),
    h("p.muted", "With no time, a date means the end of that day."),
    h("hr"),
    form(() => travel(slider.value), "Go to commit", h("label", "Commit", slider)),
    said,
  );
  date.focus();
}

function form(act, label, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    act();
  };
  return h("form.fields", { onsubmit }, fields, h("button", label));
}

function travel(as_of) {
  if (document.getElementById("time").matches(":popover-open")) {
    document.getElementById("as-of").focus();
  }
  go(here({ as_of }));
}

async function describe(commit) {
  if (commit === 0) return "Before the first commit";
  const name = `Commit ${number(commit)} of ${number(Math.max(moment.last_commit, commit))}`;
  const log = await page("log", { as_of: commit, limit: 1 }).catch(() => null);
  return log ? `${name}, ${time(log.items[0].recorded_at)}` : name;
}
