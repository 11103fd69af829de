// An admin makes and revokes API keys.
/** @import { Key } from "./types.js" */
import { createKey, listKeys, revokeKey } from "./api.js";
import { askDialog, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { field, input, select } from "./form.js";
import { dateOf } from "./format.js";
import { icon } from "./icons.js";
import { region } from "./region.js";
import { badge, button, copyButton, heading } from "./widgets.js";

const ROLES = [
  ["author", "Author: manages its own links"],
  ["reader", "Reader: only sees all links"],
  ["admin", "Admin: may do everything"],
];

/** @param {string} secret */
function reveal(secret) {
  openDialog("Copy the new key now",
    h("p", {}, "Only its hash is stored, so it cannot be shown again."),
    h("code", { class: "secret" }, secret),
    h("div", { class: "buttons end" }, copyButton(secret)));
}

async function create() {
  let secret = "";
  await askDialog({ title: "New key", verb: "Create" },
    async ({ owner, role, label }) => {
      secret = (await createKey({ owner: owner?.trim(), role, label })).key;
    },
    field("Owner", input("owner", { required: true }), "Keys of one owner share its links."),
    field("Role", select("role", ROLES)),
    field("Label", input("label"), "A reminder of what uses it."));
  if (secret) reveal(secret);
}

/** @param {Key} key */
function revoke(key) {
  return askDialog({ title: `Revoke this key of ${key.owner}?`, verb: "Revoke", danger: true },
    () => revokeKey(key),
    h("p", {}, "Whatever uses the key ", h("code", {}, key.id),
      " is locked out at once, this console too. The owner's links stay."));
}

/**
 * @param {Key} key
 * @param {() => Promise<void>} changed
 */
function keyRow(key, changed) {
  return h("li", { class: `row ${key.revokedAt ? "past" : ""}` },
    h("div", { class: "grow" },
      h("p", { class: "line" },
        h("bdi", { class: "name clip" }, key.owner),
        badge(key.role, key.role === "admin" && !key.revokedAt ? "info" : "")),
      h("p", { class: "muted" },
        key.label && h("bdi", { class: "title" }, key.label),
        h("code", {}, key.id), " · ", dateOf(key.createdAt))),
    key.revokedAt
      ? h("p", { class: "muted" }, "Revoked ", dateOf(key.revokedAt))
      : button("Revoke", async () => await revoke(key) && changed(), { class: "small" }));
}

export function keysScreen() {
  /** @type {ReturnType<typeof region>} */
  const list = region(async () => {
    const { items } = await listKeys();
    items.sort((a, b) => Number(!!a.revokedAt) - Number(!!b.revokedAt)
      || Date.parse(b.createdAt) - Date.parse(a.createdAt));
    return h("ul", { class: "rows" }, items.map((key) => keyRow(key, list.reload)));
  }, "card");

  return [
    heading("Keys", "A key signs in to this console, and to the API.",
      button([icon("plus"), "New key"], () => create().then(list.reload), { class: "primary" })),
    list.node,
  ];
}
