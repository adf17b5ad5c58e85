// The way in, for a tab that has no token. The address is kept, so a shared link still arrives.

import { h } from "../lib/dom.js";
import { keepToken, signOut, whyTokenEnded } from "../lib/session.js";
import { withCode } from "../parts/states.js";

const UNKNOWN = "The server refused that token. The one in a printed address changes each time the server starts.";

export function signIn(then, { refused = false } = {}) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value);
    then();
  };
  const command = h("code", "quoth serve");
  return h(
    "form.card.signin",
    { onsubmit },
    h("img", { src: "/studio/icon.svg", alt: "" }),
    h("h1", "Open quoth Studio"),
    h("p.muted", "Paste your token, or the address that ", command, " printed when it started."),
    (refused || whyTokenEnded()) && h("p.notice.bad", { role: "alert" }, withCode(whyTokenEnded() ?? UNKNOWN)),
    h("label", "Address or token", input),
    h("button.primary", "Open Studio"),
  );
}

/** For a page with no header, such as that of a token which opens no graph. */
export const wayOut = () => h("button.more", { onclick: signOut }, "Sign out");
