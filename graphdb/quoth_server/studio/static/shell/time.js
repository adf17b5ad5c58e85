// The one control that moves every view to an earlier moment, and the banner that says it has.

import { current, go, here } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number, time } from "../lib/format.js";
import { pause } from "../lib/loading.js";
import { icon } from "../parts/icons.js";

const SLIDER_REST = 120;
const COMMIT = /^\d+$/;

const opener = h("button", { id: "as-of", popovertarget: "time" });
const panel = h("div.popover", {
  id: "time",
  popover: true,
  role: "dialog",
  "aria-label": "Choose a moment",
  onbeforetoggle: (event) => event.newState === "open" && drawPanel(current().params),
});
const said = h("p");
const earlier = h("button", { onclick: () => step(-1) }, "Earlier");
const later = h("button", { onclick: () => step(1) }, "Later");
const present = h("a.button.primary", "Return to now");

export const timeControl = [opener, panel];
export const banner = h("div.banner", { role: "region", "aria-label": "Earlier moment" }, said, earlier, later, present);

export function showMoment({ as_of }) {
  document.body.classList.toggle("past", moment.past);
  fill(opener, icon("clock"), h("span", `As of ${moment.past ? `commit ${number(moment.commit)}` : "now"}`));
  banner.hidden = !moment.past;
  if (!moment.past) return;
  const when = h("span", `Commit ${number(moment.commit)}`);
  describe(moment.commit).then((text) => {
    fill(when, COMMIT.test(as_of) ? text : `As of ${as_of.replace("T", " ")} · ${text}`);
  });
  const isLast = moment.commit === moment.last_commit;
  const what = isLast && COMMIT.test(as_of) ? "the latest commit" : "the past";
  fill(said, h("strong", `You are viewing ${what}.`), " ", when);
  earlier.disabled = moment.commit === 0;
  later.disabled = isLast;
  present.href = here({ as_of: null });
}

/** Why an address's moment is not in the past, if it is not. A date means the end of its day. */
export function whyPresent(as_of = "") {
  const zoned = /T[\d:.]+$/.test(as_of) ? `${as_of}Z` : as_of;
  if (!COMMIT.test(as_of) && Date.parse(zoned) > Date.now()) return "That moment has not come yet";
  return as_of === new Date().toISOString().slice(0, 10) ? "That is today" : null;
}

// The address is ahead of what is drawn, so each of several quick presses counts.
function step(by) {
  const { as_of } = current().params;
  const from = COMMIT.test(as_of) ? Number(as_of) : moment.commit;
  travel(Math.min(Math.max(from + by, 0), moment.last_commit));
}

function drawPanel({ as_of = "" }) {
  const day = as_of.match(/^\d{4}-\d\d-\d\d/)?.[0];
  const date = h("input", { type: "date", required: true, autofocus: true, value: day });
  const hour = h("input", { type: "time", value: as_of.match(/T(\d\d:\d\d)/)?.[1] });
  const byDate = () => travel(hour.value ? `${date.value}T${hour.value}` : date.value);

  const range = { min: 0, max: Math.max(moment.last_commit, moment.commit), value: moment.commit };
  const typed = h("input", { type: "number", required: true, ...range });
  const slider = h("input", { type: "range", "aria-label": "Slide through the commits", ...range });
  const described = h("output.muted");
  const preview = async () => {
    const commit = slider.valueAsNumber;
    fill(described, `Commit ${number(commit)}`);
    await pause(SLIDER_REST);
    const text = commit === slider.valueAsNumber && (await describe(commit));
    if (text && commit === slider.valueAsNumber) fill(described, text);
  };
  for (const [changed, other] of [[typed, slider], [slider, typed]]) {
    changed.addEventListener("input", () => {
      other.value = changed.value;
      preview();
    });
  }
  preview();

  fill(
    panel,
    h("h2", "See what was believed earlier"),
    form(byDate, "Go to date", h("label", "Date", date), h("label", "Time (UTC)", hour)),
    h("p.muted", "With no time, a date means the end of that day."),
    h("hr"),
    form(() => travel(typed.valueAsNumber), "Go to commit", h("label", "Commit", typed), h("label", slider)),
    described,
  );
}

function form(act, label, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    panel.hidePopover();
    act();
  };
  return h("form.fields", { onsubmit }, fields, h("button", label));
}

const travel = (as_of) => go(here({ as_of, draft: null }));

async function describe(commit) {
  if (commit === 0) return "Before the first commit";
  const name = `Commit ${number(commit)} of ${number(Math.max(moment.last_commit, commit))}`;
  const log = await page("log", { as_of: commit, limit: 1 }).catch(() => null);
  return log ? `${name}, ${time(log.items[0].recorded_at)}` : name;
}
