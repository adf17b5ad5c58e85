// Runs on the left; on the right, one run's process tree beside the chosen step and its diff.

import { undoRun } from "../acts/ending.js";
import { to, toRun } from "../lib/address.js";
import { page, read, write } from "../lib/api.js";
import { h, whenShown } from "../lib/dom.js";
import { clip, count, duration, number, time } from "../lib/format.js";
import { back, badge, card, dotted, facts, heading, tone } from "../parts/blocks.js";
import { action } from "../parts/dialog.js";
import { diff, firstChanges } from "../parts/diff.js";
import { icon } from "../parts/icons.js";
import { paged } from "../parts/lists.js";
import { empty, lazy } from "../parts/states.js";
import { longText, outline } from "../parts/values.js";
import { select } from "../shell/panes.js";

const CLIMB = 20;
const STEPS = 500;
const INDENTS = 8;

export const title = ({ run }) => (run ? `Run ${clip(run, 60)}` : "Runs");
export const steady = ({ run }) => Boolean(document.getElementById(`step-${run}`));

export function side({ run }) {
  const none = empty("No runs yet", "Every write belongs to a run. Try `quoth load` or `quoth demo`.");
  const build = () => [h("div.controls", h("h2", "Runs")), paged("runs", { bookkeeping: false }, runRow, { none })];
  return { label: "Runs", key: "runs", selected: run, build };
}

export async function main({ run }) {
  if (!run) return empty("Choose a run", "Its steps and all that it changed will show here.");
  const changes = diff(run);
  const chosen = await read("run", { run });
  let root = chosen;
  for (let n = 0; root.parent && n < CLIMB; n++) root = await read("run", { run: root.parent });
  select(root.id, run);
  const wanted = { run: root.id, limit: STEPS };
  const steps = (await page("trace", wanted)).items;
  const failed = root.failed_steps > 0 && (await read("trace/failure", { run: root.id }));
  const above = root.parent && h("a", { href: toRun(root.parent) }, "Go further up");
  const size = root.descendants > 0 && count(root.descendants, "step");
  const about = dotted(root.agent && `by ${root.agent}`, root.started_at && time(root.started_at), size, above);
  const undo = !chosen.reverted_by && !root.reverted_by && lazy(() => undoButton(run, chosen === root ? "Undo this run" : "Undo this step"));
  return h(
    "article.page.wide",
    back(to("runs"), "Runs"),
    heading("Run", name(root), runBadges(root, failed && toRun(failed), root.reverted_by && toRun(root.reverted_by)), about, h("div.aside", undo)),
    h(
      "div.run",
      card("Process tree", await tree(wanted, steps, run, root.descendants + 1)),
      h("div.stack", card("Details", record(chosen)), card(chosen === root ? "Changes" : `Changes in ${name(chosen)}`, changes)),
    ),
  );
}

// Planning the undoing of a long run is slow, so there only the form says if it would do nothing.
async function undoButton(run, label) {
  const button = action(label, "write", () => undoRun(run), { id: "undo" });
  if (!button || (await firstChanges(run)).next) return button;
  const { restored, retracted } = await write("revert/run", { run, dry_run: true });
  return restored + retracted > 0 ? button : h("span.muted", "Nothing of it can be undone");
}

// The names of steps often differ only at their ends, so a long one loses its middle.
function name(step) {
  const whole = step.name ?? step.id;
  return whole.length > 120 ? clip(whole, 70) + whole.slice(-50).toWellFormed() : whole;
}

function runBadges({ status, failed_steps, reverted_by }, toFailure, toRevert) {
  const linked = (href, content) => (href ? h("a", { href }, content) : content);
  return [
    status && badge(status),
    failed_steps > 0 && linked(toFailure, h("span.badge.bad", count(failed_steps, "failed step"))),
    reverted_by && linked(toRevert, badge("reverted")),
  ];
}

function runRow(step) {
  const size = step.descendants ? count(step.descendants, "step") : count(step.attested + step.retracted, "change");
  const link = { href: toRun(step.id), "data-key": step.id, title: step.name };
  return h(
    "div.row",
    h("a.opens", link, h("span.statement", name(step))),
    dotted(step.agent, `commit ${number(step.commit)}`, size),
    h("div.line", runBadges(step)),
  );
}

async function tree(wanted, steps, chosen, total) {
  const scale = timeScale(steps);
  const row = (step) => stepRow(step, step.id === chosen, scale);
  const list = paged("trace", wanted, row, { list: h("ol"), total, until: ({ id }) => id === chosen });
  await list.ready;
  const frame = h("div.tree.scrolls", { id: "tree" }, list);
  whenShown(frame, () => {
    const top = frame.querySelector("[aria-current]")?.offsetTop ?? 0;
    const inSight = top >= frame.scrollTop && top < frame.scrollTop + frame.clientHeight - 20;
    if (!inSight) frame.scrollTop = top - frame.clientHeight / 2;
  });
  return frame;
}

function timeScale(steps) {
  const times = steps.flatMap((step) => [step.started_at, step.ended_at]).filter(Boolean);
  const moments = times.map(Date.parse);
  const [first, last] = [Math.min(...moments), Math.max(...moments)];
  return (moment) => (moment ? Math.min((Date.parse(moment) - first) / (last - first || 1), 1) : 1);
}

function stepRow(step, isChosen, scale) {
  const style = { "--from": scale(step.started_at), "--to": scale(step.ended_at) };
  const link = { href: toRun(step.id), id: `step-${step.id}`, "aria-current": isChosen && "true" };
  return h(
    `a.step.${tone(step.status)}`,
    { ...link, title: step.name ?? step.id, style: { "--depth": Math.min(step.depth, INDENTS) } },
    h(
      "span.name",
      icon(step.status ?? "unknown"),
      h("span", name(step)),
      h(step.status === "completed" ? "span.unseen" : "span.status", step.status),
      step.failed_checks > 0 && h("span.badge.bad", count(step.failed_checks, "failed check")),
    ),
    h("span.track", step.started_at && h("span.span", { style })),
    h("span.took", duration(step.seconds)),
  );
}

function record(run) {
  const json = (label, said) => said !== null && h("div", h("h3", label), h("div.json", outline(said)));
  const check = ({ name, passed, faults }) =>
    h("div.line", badge(passed ? "passed" : "failed"), name, h("span.muted", faults.join(" ")));
  const own = ["attested", "superseded", "retracted", "confirmed"].filter((act) => run[act]);
  return [
    run.parent && h("div.line", h("strong", run.name ?? run.id), runBadges(run, null, run.reverted_by && toRun(run.reverted_by))),
    run.error && h("p.notice.bad.text", longText(run.error, 1000)),
    facts([
      ["Id", run.id],
      ["Agent", run.agent],
      ["Authorised by", run.authorised_by.map(({ name }) => name).join(", ")],
      ["Status", !run.status && "Only named on receipts"],
      ["Took", duration(run.seconds)],
      ["Its own claims", own.map((act) => `${number(run[act])} ${act}`).join(", ")],
      ["Called", run.calls.map((call) => call.name).join(", ")],
    ]),
    run.checks.map(check),
    json("Inputs", run.inputs),
    json("Outputs", run.outputs),
    Object.keys(run.details).length > 0 && json("More", run.details),
  ];
}
