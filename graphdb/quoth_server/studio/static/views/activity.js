// A bar chart of the commits that changed claims. A bar leads to the moment after its last commit.

import { here } from "../lib/address.js";
import { moment, page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clock, count, day, month, number, year } from "../lib/format.js";
import { empty } from "../parts/states.js";

const COMMITS = 1000;
const BARS = 60;

const fixed = (length) => ({ of: (t) => Math.floor(t / length), start: (n) => n * length });
const months = (length) => ({
  of: (t) => Math.floor((new Date(t).getUTCFullYear() * 12 + new Date(t).getUTCMonth()) / length),
  start: (n) => new Date(0).setUTCFullYear(0, n * length),
});
const dayAndTime = (t) => `${day(t)}, ${clock(t)}`;
const UNITS = [
  { name: "minute", label: dayAndTime, ...fixed(60_000) },
  { name: "hour", label: dayAndTime, ...fixed(3_600_000) },
  { name: "day", label: day, ...fixed(86_400_000) },
  { name: "month", label: month, ...months(1) },
  { name: "quarter", label: month, ...months(3) },
  { name: "year", label: year, ...months(12) },
  { name: "century", label: year, ...months(1200) },
];

export async function activity() {
  const { items } = await page("log", { limit: COMMITS });
  const commits = items.filter((each) => each.created + each.superseded + each.retracted > 0);
  const cut = moment.commit > COMMITS ? ` Only the latest ${count(COMMITS, "commit")} were read.` : "";
  if (!commits.length) return empty("No claims have changed", `Load a file with \`quoth load\`.${cut}`);

  const times = commits.map((each) => Date.parse(each.recorded_at));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const unit = UNITS.find(({ of }) => of(last) - of(first) < BARS) ?? UNITS.at(-1);
  const groups = Map.groupBy(commits, (_, index) => unit.of(times[index]));
  const tallest = Math.max(...[...groups.values()].map((group) => group.length));
  const length = Math.max(unit.of(last) - unit.of(first) + 1, 12);
  const slots = Array.from({ length }, (_, index) => unit.of(last) - length + 1 + index);
  const label = (slot) => unit.label(unit.start(slot));
  const ticks = [slots[0], slots[length >> 1], slots.at(-1)];
  return [
    h(
      "div.chart",
      h("span.peak", number(tallest)),
      h("div.bars", slots.map((slot) => bar(groups.get(slot), label(slot), tallest))),
      h("div.axis", ticks.map((slot) => h("span", label(slot)))),
    ),
    h("p.muted", `Commits that changed claims, by ${unit.name}. Choose a bar to go back to it.${cut}`),
  ];
}

function bar(commits, when, tallest) {
  if (!commits) return h("span");
  const sum = (act) => `${number(commits.reduce((total, each) => total + each[act], 0))} ${act}`;
  const acts = ["created", "superseded", "retracted"].map(sum).join(", ");
  const title = `${when}: ${count(commits.length, "commit")}; ${acts}`;
  const height = `${(100 * commits.length) / tallest}%`;
  const link = { href: here({ as_of: commits[0].commit }), title, "aria-label": title };
  return h("a", link, h("span", { style: { height } }));
}
