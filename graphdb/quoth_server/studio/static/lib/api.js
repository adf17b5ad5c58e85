// The REST API, pinned to one commit so that all the parts of a view agree.

import { amend, encode } from "./address.js";
import { parse } from "./format.js";
import { replaceToken, staySignedIn, token } from "./session.js";

const KEPT = 300;
const ROLES = ["read", "draft", "review", "write"];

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
    Object.assign(moment, status.result, { graph: status.graph, commit: status.commit, as_of, past });
    if (moment.caller.name) staySignedIn();
    // A shared address must mean the same graph, whichever one the server was started on.
    if (!graph) amend({ graph: status.graph });
  };
}

/** The graphs that there are now. */
export async function graphs() {
  return (await request(`status?${encode({ graph: moment.graph })}`)).result.graphs;
}

/** A claim as it stands at this instant, whichever commit is being read. */
export async function latest(id) {
  return (await request(`show?${encode({ graph: moment.graph, id })}`)).result;
}

/** Whether a write that needs this role can be made from here. */
export function may(role) {
  const allowed = ROLES.indexOf(moment.caller.role) >= ROLES.indexOf(role);
  return allowed && !moment.read_only && !moment.past;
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

/** Finding by meaning needs a model, which may fail to download. The words still find something. */
export async function readByMeaning(route, { mode, ...params }) {
  try {
    return await read(route, { ...params, mode });
  } catch (error) {
    if (!mode || mode === "text" || !error.status) throw error;
    return { ...(await read(route, params)), warnings: [`These are matches by words only. ${error.message}`] };
  }
}

/** Ask in Cypher. A commit's number would mean the time of that commit, so this is not pinned. */
export async function ask(body) {
  return (await request(`query?${encode({ graph: moment.graph, as_of: moment.as_of })}`, body)).result;
}

/** Write. Sent again with the same `key`, as after a lost reply, it records nothing more. */
export async function write(route, body, key) {
  const headers = key ? { "Idempotency-Key": key } : {};
  return (await request(`${route}?${encode({ graph: moment.graph })}`, body, headers)).result;
}

async function request(path, body, more = {}, mayRenew = true) {
  const sentWith = token();
  const headers = { Authorization: `Bearer ${sentWith}`, "Content-Type": "application/json", ...more };
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, { headers, ...sent });
    answer = parse(await response.text());
  } catch {
    throw new Error("The server did not answer. Check that `quoth serve` is still running.");
  }
  if (response.ok) return answer;
  if (response.status === 401 && (await replaceToken(sentWith, answer.message)) && mayRenew) {
    return request(path, body, more, false);
  }
  throw Object.assign(new Error(answer.message), answer, { status: response.status });
}
