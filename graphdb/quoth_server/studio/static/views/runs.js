// Runs on the left; on the right, one run's process tree beside the diff of the chosen step.

import { to, toRun } from "../lib/address.js";
import { page, read } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clip, count, duration, number, time } from "../lib/format.js";
import { back, badge, card, dotted, facts, heading, tone } from "../parts/blocks.js";
import { icon } from "../parts/icons.js";
import { empty, paged } from "../parts/states.js";
import { select } from "../shell/panes.js";
import { diff } from "./diff.js";

const CLIMB = 20;
const STEPS = 100;
const INDENTS = 8;

export const title = ({ run }) => (run ? `Run ${clip(run, 60)}` : "Runs");

export function side({ run }) {
  const none = empty("No runs yet", "Every write belongs to a run. Try `quoth load` or `quoth demo`.");
  const build = () => [h("div.controls", h("h2", "Runs")), paged("runs", {}, runRow, none)];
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
  const steps = root.children ? (await page("trace", wanted)).items : [root];
  const scale = timeScale(steps);
  const row = (step) => stepRow(step, step.id === run, scale);
  const tree = root.children
    ? paged("trace", wanted, row, null, h("ol.tree"))
    : h("ol.tree", h("li", row(root)));
  await tree.ready;
  const above = root.parent && h("a", { href: toRun(root.parent) }, "Go further up");
  const about = dotted(root.agent && `by ${root.agent}`, root.started_at && time(root.started_at), above);
  return h(
    "article.page.wide",
    back(to("runs"), "Runs"),
    heading("Run", name(root), root.status && badge(root.status), about),
    h(
      "div.run",
      h("div.stack", card("Process tree", tree), card("Details", record(chosen))),
      card(chosen === root ? "Changes" : `Changes in ${name(chosen)}`, changes),
    ),
  );
}

const name = (step) => clip(step.name ?? step.id, 120);

function runRow(step) {
  const changed = step.attested + step.retracted;
  const size = step.children ? count(step.children, "step") : count(changed, "change");
  return h(
    "div.row",
    h("a.opens", { href: toRun(step.id), "data-key": step.id }, h("span.statement", name(step))),
    step.status && badge(step.status),
    dotted(step.agent, `commit ${number(step.commit)}`, size),
  );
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
    { ...link, style: { "--depth": Math.min(step.depth, INDENTS) } },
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
  const json = (label, said) =>
    said !== null && h("div", h("h3", label), h("pre", clip(JSON.stringify(said, null, 2), 5000)));
  const check = ({ name, passed, faults }) =>
    h("div.line", badge(passed ? "passed" : "failed"), name, h("span.muted", faults.join(" ")));
  const own = ["attested", "superseded", "retracted", "confirmed"].filter((act) => run[act]);
  return [
    run.error && h("p.notice.bad", run.error),
    facts([
      ["Id", run.id],
      ["Agent", run.agent],
      ["Status", run.status ?? "Only named on receipts"],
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
