// The REST API, pinned to one commit so that all the parts of a view agree.

import { amend, encode } from "./address.js";
import { parse } from "./format.js";
import { replaceToken, staySignedIn, token } from "./session.js";

const KEPT = 300;
const ROLES = ["read", "draft", "review", "write"];

// The routes that can answer as if a draft were approved. The others read the graph's own records.
const DRAFTED = ["assessment", "beliefs", "beliefs/behind", "beliefs/incoming", "entity", "find", "find/context", "inbox", "query", "schema", "show"];

/** The API's status, with the `graph`, the `commit` and `draft` being read, and whether that is the `past`. */
export const moment = {};

// A commit's answers change only by erasure, and that moves the head. A draft's change with its revision.
const answers = new Map();

/** Resolve an address's graph and moment. Call the result to make them the present ones. */
export async function pin({ graph, as_of, draft: name }) {
  const status = await request(`status?${encode({ graph, as_of })}`);
  const named = name && !as_of && (await request(`draft?${encode({ graph: status.graph, name })}`)).result;
  const draft = named && named.commit === null ? named : null;
  return () => {
    if (status.result.head !== moment.head || draft?.revision !== moment.draft?.revision) answers.clear();
    const past = Boolean(as_of);
    Object.assign(moment, status.result, { graph: status.graph, commit: status.commit, as_of, past, draft });
    if (name && !draft) amend({ draft: null });
    if (moment.caller.name) staySignedIn();
    // A shared address must mean the same graph, whichever one the server was started on.
    if (!graph) amend({ graph: status.graph });
  };
}

/** Read what belongs to no commit, or what stands at this instant. The answer is not kept. */
export const fresh = (route, params) => request(`${route}?${encode({ graph: moment.graph, ...params })}`);

/** The graphs that there are now. */
export const graphs = async () => (await fresh("status")).result.graphs;

/** A claim as it stands at this instant, whichever commit is being read. */
export const latest = async (id) => (await fresh("show", { id })).result;

/** Whether a write that needs this role can be made from here. */
export function may(role) {
  const allowed = ROLES.indexOf(moment.caller.role) >= ROLES.indexOf(role);
  return allowed && !moment.read_only && !moment.past && !moment.draft;
}

/** One page of a list: `items`, and the `next` cursor. */
export function page(route, params = {}) {
  const drafted = moment.draft && DRAFTED.includes(route) && { draft: moment.draft.name, as_of: null };
  const query = new URLSearchParams(encode({ graph: moment.graph, as_of: moment.commit, ...params, ...drafted }));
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
  return (await request(`query?${encode({ graph: moment.graph, as_of: moment.as_of, draft: moment.draft?.name })}`, body)).result;
}

/** Write. Sent again with the same `key`, as after a lost reply, it records nothing more. */
export async function write(route, body, key) {
  const headers = key ? { "Idempotency-Key": key } : {};
  return (await request(`${route}?${encode({ graph: moment.graph })}`, body, headers)).result;
}

/** What a write would do to the beliefs. Nothing is written. */
export async function preview(route, body) {
  return (await request(`${route}?${encode({ graph: moment.graph, preview: true })}`, body)).result;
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
