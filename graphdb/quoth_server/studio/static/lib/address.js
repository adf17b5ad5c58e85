// The address is the whole state of a view: #/VIEW?PARAMETERS.

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, params: Object.fromEntries([...new URLSearchParams(query)].filter(([, given]) => given)) };
}

/** The address of a view, in the present graph, moment and draft unless `params` says otherwise. */
export function to(view, params = {}) {
  const { graph, as_of, draft } = current().params;
  const query = encode(Object.fromEntries(Object.entries({ graph, as_of, draft, ...params }).filter(([, given]) => given !== "")));
  return `#/${view}${query && "?"}${query}`;
}

/** The present address with some parameters changed. Null removes one. */
export function here(changes) {
  const { view, params } = current();
  return to(view, { ...params, ...changes });
}

export function go(address, { replace = false } = {}) {
  if (address === location.hash) redraw();
  else if (replace) location.replace(address);
  else location.hash = address;
}

/** Read everything again, and draw it in place. */
export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));

/** Change the address without moving to it. */
export const amend = (changes) => history.replaceState(history.state, "", here(changes));

/** Parameters as a query. A list repeats its name, and null or undefined leaves one out. */
export function encode(params) {
  const pairs = Object.entries(params).flatMap(([name, given]) => [given ?? []].flat().map((each) => [name, each]));
  return String(new URLSearchParams(pairs));
}

export const toClaim = (id) => inSearch({ claim: id });
export const toSource = (id, span) => inSearch({ source: id, mark: span?.join("-") });
export const toEntry = ({ type, id }) => inSearch({ [type]: id });
export const toWhy = (id) => to("why", { id });
export const toRun = (run) => to("runs", { run });
export const toEntity = (name) => to("entity", { name });
export const toDraft = (name) => to("draft", { name, draft: null, as_of: null });
export const toWork = (name) => to("work", { name });

// Moving from one detail to another keeps the results beside it.
function inSearch(selection) {
  const { view, params } = current();
  const { q, only, mode } = view === "search" ? params : {};
  return to("search", { q, only, mode, ...selection });
}
