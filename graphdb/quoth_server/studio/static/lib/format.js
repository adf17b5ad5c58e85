// Values as text. Times are in UTC, as everywhere in quoth.

const format = (options) => {
  const formatter = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (moment) => formatter.format(new Date(moment));
};

export const day = format({ day: "numeric", month: "short", year: "numeric" });
export const month = format({ month: "short", year: "numeric" });
export const year = format({ year: "numeric" });
export const clock = format({ hour: "2-digit", minute: "2-digit" });
export const time = (moment) => `${day(moment)}, ${clock(moment)} UTC`;

export const number = (n) => n.toLocaleString("en");
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const short = (id) => id.slice(0, 10);

/** Counts by their names, such as "3 new, 1 retracted". Those that are zero are left out. */
export const tally = (counts) => Object.entries(counts).flatMap(([name, n]) => (n ? `${number(n)} ${name}` : [])).join(", ");

export function duration(seconds) {
  if (seconds === null) return "";
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function value(given) {
  return typeof given === "string" ? given : JSON.stringify(given);
}

/** Read JSON. A JavaScript number would round a 64-bit integer, and so misquote the claim. */
export function parse(text) {
  return JSON.parse(text, (_, read, context) => {
    const rounded = Number.isInteger(read) && !Number.isSafeInteger(read);
    return rounded && context ? JSON.rawJSON(context.source) : read;
  });
}

export function clip(text, length = 300) {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

export function sentence(claim) {
  if (claim.erased) return "Erased claim";
  const object = claim.object === null ? "" : ` ${value(claim.object)}`;
  return `${claim.subject} ${claim.predicate}${object}`;
}

/** What a belief says, and of which period, as text that can be compared. */
export const saying = ({ subject, predicate, object, valid_from, valid_to }) => JSON.stringify([subject, predicate, object, valid_from, valid_to]);

/** A moment with all the precision that it has, and no more. */
export function instant(moment) {
  if (moment.endsWith("T00:00:00Z")) return day(moment);
  return `${day(moment)}, ${moment.slice(11, -1).replace(/(?<=:\d\d):00$/, "")} UTC`;
}

/** A claim's valid period, or null if it has none. */
export function validity({ valid_from, valid_to }) {
  const ends = [valid_from && `from ${instant(valid_from)}`, valid_to && `until ${instant(valid_to)}`];
  return ends.filter(Boolean).join(" ") || null;
}

export const sourceName = (name) => name || "Erased source";
