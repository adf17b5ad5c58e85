// The token lives in this tab's session storage, and never stays in the address.

const KEY = "quoth.token";
const WAIT_FOR_TABS = 250;

// A link that is opened in a new tab gets no session storage, so that tab asks the others.
const tabs = new BroadcastChannel(KEY);
tabs.addEventListener("message", ({ data }) => {
  if (data.asks && token()) tabs.postMessage({ token: token() });
  if (data.token && !token()) keepToken(data.token);
});

export const token = () => sessionStorage.getItem(KEY);
export const forgetToken = () => sessionStorage.removeItem(KEY);

/** Keep a token, given bare or within the address that `quoth serve` prints. */
export function keepToken(text) {
  const [, fragment] = text.trim().split("#");
  const given = new URLSearchParams(fragment).get("token") ?? text.trim();
  sessionStorage.setItem(KEY, given.replace(/[^\x21-\x7e]/g, "?"));
}

export async function findToken() {
  if (location.hash.startsWith("#token=")) {
    keepToken(location.hash);
    history.replaceState(null, "", "#/");
  }
  if (!token()) {
    tabs.postMessage({ asks: true });
    await new Promise((resolve) => {
      tabs.addEventListener("message", resolve, { once: true });
      setTimeout(resolve, WAIT_FOR_TABS);
    });
  }
  return token();
}
