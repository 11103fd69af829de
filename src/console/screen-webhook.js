// One webhook, with its recent deliveries, kept up to date.
/** @import { Child } from "./dom.js" */
/** @import { Context, Delivery, Webhook } from "./types.js" */
import { dotted } from "./account-parts.js";
import { addressOf } from "./address.js";
import { fill, h } from "./dom.js";
import { counted, moment, number, withoutScheme } from "./format.js";
import { icon } from "./icons.js";
import { pager } from "./pager.js";
import { poller } from "./poller.js";
import { keepingFocus, skeleton } from "./region.js";
import {
  deleteDialog, EVENT_NAMES, secretDialog, webhookBadge, webhookDetails, webhookDialog, webhookName,
} from "./webhook-parts.js";
import {
  editWebhook, getWebhook, listDeliveries, resendDelivery, testWebhook,
} from "./webhooks-api.js";
import { badge, button, emptyState } from "./widgets.js";

/** @type {Record<Delivery["state"], [label: string, tone: string]>} */
const STATES = {
  pending: ["Sending", "info"], retrying: ["Will be tried again", "warn"],
  delivered: ["Delivered", "good"], failed: ["Failed", "bad"],
};

/**
 * @param {Delivery} delivery
 * @param {(() => unknown) | false} resend
 */
function deliveryRow(delivery, resend) {
  const { id, eventId, type, state, attempts, attemptedAt, retryAt, status, tookMs } = delivery;
  const name = type === "webhook.test" ? "Test" : EVENT_NAMES[type] ?? type;

  return h("li", { class: "row" },
    h("div", { class: "grow" },
      h("p", { class: "line" }, h("span", { class: "name" }, name),
        delivery.shortUrl && h("bdi", { class: "clip" }, withoutScheme(delivery.shortUrl)),
        badge(...STATES[state])),
      dotted(attemptedAt && moment(attemptedAt),
        state === "delivered" && `Answered ${status} in ${number(tookMs)} ms`,
        attempts > 1 && counted(attempts, "attempt"), retryAt && `Next at ${moment(retryAt)}`,
        h("code", {}, eventId)),
      delivery.error && state !== "pending"
        && h("p", { class: "muted" }, "Cause: ", h("bdi", {}, delivery.error))),
    resend && button("Send again", resend,
      { class: "quiet small", "data-focus": id, "aria-label": `Send again: ${name}, ${eventId}` }));
}

/** A part that is drawn again only when what it shows has changed, so that a selection stays. */
function steadyPart(className = "") {
  const node = h("div", { class: className, tabindex: -1 }, skeleton());
  let shown = "";

  /** @type {(subject: object, build: () => Child | Child[]) => void} */
  function update(subject, build) {
    if (JSON.stringify(subject) === shown) return;
    shown = JSON.stringify(subject);
    keepingFocus(node, () => fill(node, build()));
  }
  return { node, update };
}

/** @param {Context} context */
export function webhookScreen({ params, signal }) {
  const id = params.get("webhook") ?? "";
  const summary = steadyPart("region stack"), list = steadyPart("region");
  /** @type {string[]} */
  let cursors = [];
  const pages = pager("Pages", "pager", turn);

  /** @param {string[]} upToThere */
  function turn(upToThere) {
    cursors = upToThere;
    return live.refresh();
  }

  /** @param {Webhook} webhook */
  function summaryOf(webhook) {
    const { disabled } = webhook;
    return [
      h("div", { class: "line" }, h("h1", {}, h("bdi", {}, webhookName(webhook))),
        webhookBadge(webhook)),
      ...webhookDetails(webhook),
      disabled && h("p", {}, "Its events wait, and are sent when you enable it."),
      h("div", { class: "buttons" },
        !disabled && button("Send a test", () => testWebhook(id).then(() => turn([])),
          { class: "primary" }),
        button("Edit", () => webhookDialog(webhook).then(live.refresh)),
        button(disabled ? "Enable" : "Disable",
          () => editWebhook(id, { disabled: !disabled }).then(live.refresh)),
        button("New secret", () => secretDialog(webhook)),
        button("Delete",
          async () => await deleteDialog(webhook) && location.replace(addressOf("webhooks")))),
    ];
  }

  /** @type {(items: Delivery[], canSend: boolean) => Child} */
  const listOf = (items, canSend) => items.length === 0
    ? emptyState("link", "Nothing has been sent yet", "It is sent what happens from now on.")
    : h("ul", { class: "rows" }, items.map((delivery) => deliveryRow(delivery,
      canSend && (() => resendDelivery(id, delivery.id).then(live.refresh)))));

  /** @type {ReturnType<typeof poller>} */
  const live = poller(
    (wanted) => Promise.all([getWebhook(id, wanted), listDeliveries(id, cursors.at(-1), wanted)]),
    ([webhook, { items, next }]) => {
      summary.update(webhook, () => summaryOf(webhook));
      list.update([items, webhook.disabled], () => listOf(items, !webhook.disabled));
      pages.update(cursors, next, true);
    }, () => {}, signal);

  return [
    h("a", { class: "back", href: addressOf("webhooks") }, icon("back"), "All webhooks"),
    live.notice,
    h("section", { class: "card padded" }, summary.node),
    h("section", { class: "stack" },
      h("div", { class: "line" }, h("h2", {}, "Recent deliveries"), live.state),
      h("div", { class: "card" }, list.node, pages.node)),
  ];
}
