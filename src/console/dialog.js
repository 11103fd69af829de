// Modal dialogs. The browser keeps focus within one, and gives it back when it closes.
/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";
import { form, submit } from "./form.js";
import { button, iconButton } from "./widgets.js";

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openDialog(title, ...content) {
  const node = h("dialog", { class: "card padded", "aria-label": title });
  node.append(
    h("div", { class: "stack" }, h("h2", {}, title), ...content),
    iconButton("close", "Close", () => node.close()));
  node.addEventListener("close", () => node.remove());
  document.body.appendChild(node).showModal();
  return node;
}

export function closeDialogs() {
  for (const node of document.querySelectorAll("dialog")) node.close();
}

/**
 * A form in a dialog, which stays open until send succeeds. Resolves to whether it did.
 * @param {{ title: string, verb: string, danger?: boolean }} words
 * @param {(values: Record<string, string>) => Promise<unknown>} send
 * @param {...(Child | Child[])} content
 * @returns {Promise<boolean>}
 */
export function askDialog({ title, verb, danger }, send, ...content) {
  return new Promise((resolve) => {
    let sending = Promise.resolve(false);
    const node = openDialog(title, form(
      async (values) => {
        const sent = send(values);
        sending = sent.then(() => true, () => false);
        await sent;
        node.close();
      },
      ...content,
      h("div", { class: "buttons end" },
        button("Cancel", () => node.close(), { autofocus: danger }),
        submit(verb, danger ? "danger" : "primary"))));

    // Closing the dialog does not call back a request that is under way.
    node.addEventListener("close", () => resolve(sending));
  });
}
