// The form that saves a question, for every draft to be held to.

import { page } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { checkbox, openForm, option } from "../parts/dialog.js";

/** Each is saved as a source of its own, so that it replaces no one's file of checks. */
export async function saveCheck(cypher, hasRows) {
  const { items: saved } = await page("claims", { kind: "system", predicate: "checks", limit: 1000 });
  const replacing = checkbox("replace", "Replace the one that has this name");
  replacing.hidden = true;
  openForm({
    title: "Save this question",
    content: [
      h("pre.json.text", cypher),
      h(
        "div.options",
        { role: "radiogroup", "aria-label": "Save as" },
        option("kind", "check", !hasRows, h("strong", "Check."), " Its rows are faults. A draft that adds one fails."),
        option("kind", "watch", hasRows, h("strong", "Watch."), " A draft shows how its answer would change."),
      ),
      h("label", "Name", h("input", { name: "title", required: true, autocomplete: "off" })),
      replacing,
    ],
    preview: null,
    submit: "Save",
    done: "The question is saved.",
    request: ({ kind, title, replace, who, note }) => {
      const name = `Studio: ${title.trim()}`;
      replacing.hidden = !saved.some(({ subject }) => subject === name);
      if (!replacing.hidden && !replace) throw new Error("That name is taken. Choose another, or replace it.");
      return ["check/save", { source: { name, text: `// ${kind}: ${title.trim()}\n${cypher}\n` }, agent: who, reason: note || null }];
    },
  });
}
