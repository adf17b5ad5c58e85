// The address is the whole state of a view: #/VIEW?PARAMETERS.

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** The address of a view, in the present graph and moment unless `params` says otherwise. */
export function to(view, params = {}) {
  const { graph, as_of } = current().params;
  const query = encode({ graph, as_of, ...params });
  return `#/${view}${query && "?"}${query}`;
}

/** The present address with some parameters changed. Null removes one. */
export function here(changes) {
  const { view, params } = current();
  return to(view, { ...params, ...changes });
}

export function go(address) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

export function encode(params) {
  return String(new URLSearchParams(Object.entries(params).filter(([, v]) => (v ?? "") !== "")));
}

export const toClaim = (id) => inSearch({ claim: id });
export const toSource = (id) => inSearch({ source: id });
export const toEntry = ({ type, id }) => inSearch({ [type]: id });
export const toWhy = (id) => to("why", { id });
export const toRun = (run) => to("runs", { run });
export const toEntity = (name) => to("entity", { name });
export const toWork = (name) => to("work", { name });

// Moving from one detail to another keeps the results beside it.
function inSearch(selection) {
  const { view, params } = current();
  const { q, only, mode } = view === "search" ? params : {};
  return to("search", { q, only, mode, ...selection });
}
