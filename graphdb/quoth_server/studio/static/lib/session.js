// The token. It never stays in the address. A named one is kept by the browser until its owner
// signs out; the single-user one ends with the server, so only the tab keeps it.

const KEY = "quoth.token";
const WAIT_FOR_TABS = 250;

// A link that is opened in a new tab gets no session storage, so that tab asks the others.
const tabs = new BroadcastChannel(KEY);
tabs.addEventListener("message", ({ data }) => {
  if (data.asks && token()) tabs.postMessage({ token: token() });
  if (data.signsOut) leave();
});

let asking = null;
let ending = null;

export const token = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
export const staySignedIn = () => token() && localStorage.setItem(KEY, token());

/** Keep a token, given bare or within the address that `quoth serve` prints. */
export function keepToken(text) {
  const [, fragment] = text.trim().split("#");
  const given = new URLSearchParams(fragment).get("token") ?? text.trim();
  ending = null;
  sessionStorage.setItem(KEY, given.replace(/[^\x21-\x7e]/g, "?"));
}

export async function findToken() {
  if (location.hash.startsWith("#token=")) {
    keepToken(location.hash);
    history.replaceState(null, "", "#/");
  }
  return token() ?? replaceToken(null);
}

/** Forget a token that the server refused. Gives one that works, if another tab has one. */
export async function replaceToken(refused, message = "") {
  if (message.startsWith("This token")) ending = message;
  for (const storage of [sessionStorage, localStorage]) {
    if (storage.getItem(KEY) === refused) storage.removeItem(KEY);
  }
  if (!token()) await (asking ??= askOtherTabs(refused).finally(() => (asking = null)));
  return token();
}

/** What the server said of a token that was revoked or has expired. */
export const whyTokenEnded = () => ending;

export function signOut() {
  tabs.postMessage({ signsOut: true });
  leave();
}

function leave() {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
  location.reload();
}

// Another tab may be older than the server, so each token that is offered is tried first.
async function askOtherTabs(refused) {
  const offered = new Set();
  const hear = ({ data }) => data.token && data.token !== refused && offered.add(data.token);
  tabs.addEventListener("message", hear);
  tabs.postMessage({ asks: true });
  await new Promise((resolve) => setTimeout(resolve, WAIT_FOR_TABS));
  for (const each of offered) {
    const headers = { Authorization: `Bearer ${each}` };
    const response = await fetch("/api/status", { headers }).catch(() => null);
    if (response?.ok && !token()) keepToken(each);
  }
  tabs.removeEventListener("message", hear);
}
