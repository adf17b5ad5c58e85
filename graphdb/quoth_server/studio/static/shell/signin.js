// The way in, for a tab that has no token. The address is kept, so a shared link still arrives.

import { h } from "../lib/dom.js";
import { keepToken } from "../lib/session.js";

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
    h("p.muted", "Paste the address that ", command, " printed when it started, or its token."),
    refused &&
      h(
        "p.notice.bad",
        { role: "alert" },
        "The server refused that token. It makes a new one each time it starts.",
      ),
    h("label", "Address or token", input),
    h("button.primary", "Open Studio"),
  );
}
