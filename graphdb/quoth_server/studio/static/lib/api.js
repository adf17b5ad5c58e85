// The REST API, pinned to one commit so that all the parts of a view agree.

import { encode, here } from "./address.js";
import { forgetToken, token } from "./session.js";

const KEPT = 300;

/** The API's status, with the `graph`, the `commit` being read, and whether that is the `past`. */
export const moment = {};

// A commit's answers change only by erasure, and that moves the head.
const answers = new Map();

/** Resolve an address's graph and moment. Call the result to make them the present ones. */
export async function pin({ graph, as_of }) {
  const status = await request(`status?${encode({ graph, as_of })}`);
  return () => {
    if (status.result.head !== moment.head) answers.clear();
    const past = Boolean(as_of);
    Object.assign(moment, status.result, { graph: status.graph, commit: status.commit, past });
    // A shared address must mean the same graph, whichever one the server was started on.
    if (!graph) history.replaceState(null, "", here({ graph: status.graph }));
  };
}

/** One page of a list: `items`, and the `next` cursor. */
export function page(route, params = {}) {
  const query = new URLSearchParams(encode({ graph: moment.graph, as_of: moment.commit, ...params }));
  query.sort();
  const path = `${route}?${query}`;
  if (!answers.has(path)) {
    if (answers.size >= KEPT) answers.delete(answers.keys().next().value);
    answers.set(path, request(path));
    answers.get(path).catch(() => answers.delete(path));
  }
  return answers.get(path);
}

export async function read(route, params) {
  return (await page(route, params)).result;
}

/** Write, and move on to the commit at which the result can be read. */
export async function write(route, body) {
  const answer = await request(`${route}?${encode({ graph: moment.graph })}`, body);
  if (answer.graph === moment.graph && !moment.past) moment.commit = answer.commit;
  return answer.result;
}

async function request(path, body) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/api/${path}`, { headers, ...sent }).catch(() => {
    throw new Error("The server did not answer. Check that `quoth serve` is still running.");
  });
  const answer = JSON.parse(await response.text(), keepDigits);
  if (response.ok) return answer;
  if (response.status === 401) forgetToken();
  throw Object.assign(new Error(answer.message), { status: response.status });
}

// A JavaScript number would round a 64-bit integer, and so misquote the claim.
function keepDigits(_, value, context) {
  const rounded = Number.isInteger(value) && !Number.isSafeInteger(value);
  return rounded && context ? JSON.rawJSON(context.source) : value;
}
