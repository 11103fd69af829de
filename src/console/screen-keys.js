// People make and revoke their own API keys, and admins everyone's.
/** @import { Context, Key, Me } from "./types.js" */
import { dotted, revealSecret, roleBadge, ROLES } from "./account-parts.js";
import { addressOf } from "./address.js";
import { createKey, listKeys, revokeKey } from "./api.js";
import { askDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkbox, field, fold, input, select } from "./form.js";
import { dateOf } from "./format.js";
import { Problem } from "./http.js";
import { icon } from "./icons.js";
import { listRules } from "./limits-api.js";
import { region } from "./region.js";
import { button, emptyState, heading } from "./widgets.js";

/** @param {string[]} domains */
function domainBoxes(domains) {
  return domains.length > 1 && h("fieldset", { class: "stack tight" },
    h("legend", {}, "Only for these domains"),
    domains.map((host) => checkbox(`domain ${host}`, host)),
    h("p", { class: "hint" }, "With none ticked, it works for all."));
}

/** @param {string[]} buckets */
function bucketBoxes(buckets) {
  return buckets.length > 0 && fold("Only for filling buckets",
    h("fieldset", { class: "stack tight wide" },
      h("legend", { class: "unseen" }, "Buckets"),
      buckets.map((name) => checkbox(`bucket ${name}`, name)),
      h("p", { class: "hint" }, "With any ticked, it uses those buckets and does nothing else.")));
}

/** @param {Me} me */
async function create(me) {
  const rules = me.managesAccounts ? (await listRules()).items : [];
  const allBuckets = rules.filter(({ kind }) => kind === "bucket").map(({ rule }) => rule);

  // No other role includes another: a reader sees links that an author does not.
  const roles = ROLES.filter(([role]) => me.role === "admin" || role === me.role);
  let secret = "";

  /** @param {Record<string, string>} values */
  async function send(values) {
    const { owner, role, label, expireAt } = values;
    const buckets = allBuckets.filter((name) => values[`bucket ${name}`]);
    const domains = me.domains.filter((host) => values[`domain ${host}`]);
    if (buckets.length > 0 && (role !== "author" || domains.length > 0)) {
      throw new Problem("A key for buckets has the role Author, and no domains", "role");
    }
    secret = (await createKey({
      owner: owner?.trim(), role, label, expireAt: expireAt ? new Date(expireAt) : undefined,
      domains, buckets,
    })).key;
  }

  await askDialog({ title: "New key", verb: "Create" }, send,
    me.managesAccounts && field("Owner",
      input("owner", { required: true, value: me.isPerson && me.owner }),
      "Keys of one owner share its links."),
    field("Label", input("label"), "A reminder of what uses it."),
    field("Role", select("role", roles)),
    field("Expires", input("expireAt", { type: "datetime-local", max: "9999-12-31T23:59" }),
      "In your local time. Empty: never."),
    domainBoxes(me.domains), bucketBoxes(allBuckets));
  if (!secret) return;
  revealSecret("Copy the new key now", "Only its hash is stored, so it cannot be shown again.",
    secret);
}

/** @param {Key} key */
function revoke(key) {
  return askDialog({ title: `Revoke this key of ${key.owner}?`, verb: "Revoke", danger: true },
    () => revokeKey(key),
    h("p", {}, "Whatever uses the key ", h("code", {}, key.id),
      " is locked out at once, and so is anyone who signed in with it. The owner's links stay."));
}

/** @param {Key} key */
function hasExpired({ expireAt }) {
  return expireAt !== null && Date.parse(expireAt) <= Date.now();
}

/** @param {Key} key */
function isPast(key) {
  return Boolean(key.revokedAt) || hasExpired(key);
}

/**
 * @param {Key} key
 * @param {() => Promise<void>} changed
 */
function keyRow(key, changed) {
  const { label, expireAt, lastUsedAt, revokedAt, domains, buckets } = key;
  return h("li", { class: `row ${isPast(key) ? "past" : ""}` },
    h("div", { class: "grow" },
      h("p", { class: "line" },
        h("bdi", { class: "name clip" }, key.owner), roleBadge(key.role, !isPast(key)),
        label && h("bdi", {}, label)),
      dotted(h("code", {}, key.id), ["Made ", dateOf(key.createdAt)],
        lastUsedAt ? ["Last used ", dateOf(lastUsedAt)] : "No use recorded",
        expireAt && [hasExpired(key) ? "Expired " : "Expires ", dateOf(expireAt)],
        domains.length > 0 && `Only for ${domains.join(", ")}`,
        buckets.length > 0 && `Only for the buckets ${buckets.join(", ")}`,
        revokedAt && ["Revoked ", dateOf(revokedAt)])),
    !revokedAt && button("Revoke", async () => await revoke(key) && changed(), { class: "small" }));
}

/** @param {Context} context */
export function keysScreen({ me }) {
  /** @type {ReturnType<typeof region>} */
  const list = region(async () => {
    const { items } = await listKeys();
    items.sort((a, b) => Number(isPast(a)) - Number(isPast(b))
      || Date.parse(b.createdAt) - Date.parse(a.createdAt));
    return items.length === 0
      ? emptyState("lock", "No keys yet", "You need one only for a script or another program.")
      : h("ul", { class: "rows" }, items.map((key) => keyRow(key, list.reload)));
  }, "card");

  return [
    heading("Keys", `A key lets a program use the API${me.managesAccounts ? "" : " as you"}.`,
      button([icon("plus"), "New key"], () => create(me).then(list.reload), { class: "primary" })),
    list.node,
    h("p", {}, h("a", { href: addressOf("api") }, "See what a key can do in the API reference")),
  ];
}
