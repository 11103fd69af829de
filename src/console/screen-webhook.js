// One webhook, with its recent deliveries, kept up to date.
/** @import { Child } from "./dom.js" */
/** @import { Context, Delivery, Webhook } from "./types.js" */
import { dotted } from "./account-parts.js";
import { addressOf } from "./address.js";
import { causeWords } from "./cause-words.js";
import { fill, h, setText } from "./dom.js";
import { counted, moment, number, withoutScheme } from "./format.js";
import { nullIfAbsent } from "./http.js";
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

  return h("li", { class: "row delivery" },
    h("div", { class: "grow" },
      h("p", { class: "line" }, h("span", { class: "name" }, name),
        delivery.shortUrl && h("bdi", { class: "clip" }, withoutScheme(delivery.shortUrl)),
        badge(...STATES[state])),
      dotted(attemptedAt && moment(attemptedAt),
        state === "delivered" && `Answered ${status} in ${number(tookMs)} ms`,
        attempts > 1 && counted(attempts, "attempt"), retryAt && `Next at ${moment(retryAt)}`,
        h("code", {}, eventId)),
      delivery.error && state !== "pending"
        && h("p", { class: "muted" }, "Cause: ", h("bdi", {}, causeWords(delivery.error)))),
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

/** @param {Webhook} webhook */
function summaryOf(webhook) {
  const name = webhookName(webhook);
  return [
    h("div", { class: "line" },
      h("h1", { class: "clip", title: name }, h("bdi", {}, name)), webhookBadge(webhook)),
    ...webhookDetails(webhook),
    webhook.disabled && h("p", {}, "Its events wait, and are sent when you enable it."),
  ];
}

/**
 * They stay in place while the webhook changes, so that they keep the focus.
 * @param {string} id
 * @param {() => unknown} changed
 * @param {() => unknown} tested
 * @param {(webhook: Webhook) => unknown} askToDelete
 */
function webhookButtons(id, changed, tested, askToDelete) {
  /** @type {Webhook} */
  let webhook;
  const test = button("Send a test", () => testWebhook(id).then(tested), { class: "primary" });
  const toggle = button("", () => editWebhook(id, { disabled: !webhook.disabled }).then(changed));
  const node = h("div", { class: "buttons", hidden: true },
    test,
    button("Edit", () => webhookDialog(webhook).then(changed)),
    toggle,
    button("New secret", () => secretDialog(webhook)),
    button("Delete", () => askToDelete(webhook)));

  /** @param {Webhook} current */
  function update(current) {
    webhook = current;
    node.hidden = false;
    test.hidden = webhook.disabled;
    setText(toggle, webhook.disabled ? "Enable" : "Disable");
  }
  return { node, update };
}

/** @param {Context} context */
export function webhookScreen({ params, signal }) {
  const id = params.get("webhook") ?? "", gone = new AbortController();
  const summary = steadyPart("region stack tight"), list = steadyPart("region");
  const buttons = webhookButtons(id, () => live.refresh(), () => turn([]), askToDelete);
  /** @type {string[]} */
  let cursors = [];
  const pages = pager("Pages", "pager", async (upToThere) => {
    await turn(upToThere);
    list.node.focus({ preventScroll: true });
    scrollTo(0, 0);
  });

  /** @param {string[]} upToThere */
  function turn(upToThere) {
    cursors = upToThere;
    return live.refresh();
  }

  /**
   * A poll that followed the deletion would say that there is no such webhook.
   * @param {Webhook} webhook
   */
  async function askToDelete(webhook) {
    live.pause();
    if (await deleteDialog(webhook)) location.replace(addressOf("webhooks"));
    else live.refresh();
  }

  /** @type {(items: Delivery[], canSend: boolean) => Child} */
  const listOf = (items, canSend) => items.length === 0
    ? emptyState("link", "Nothing has been sent yet", "Events appear here as they are sent.")
    : h("ul", { class: "rows" }, items.map((delivery) => deliveryRow(delivery,
      canSend && (() => resendDelivery(id, delivery.id).then(live.refresh)))));

  /** @param {AbortSignal} wanted */
  async function fetchBoth(wanted) {
    const webhook = await getWebhook(id, wanted);
    return { webhook, ...await listDeliveries(id, cursors.at(-1), wanted) };
  }

  function showAbsence() {
    gone.abort();
    keepingFocus(body, () => fill(body, h("h1", { class: "unseen" }, "Webhook"),
      emptyState("search", "There is no such webhook", "It may have been deleted.")));
  }

  /** @type {ReturnType<typeof poller>} */
  const live = poller((wanted) => fetchBoth(wanted).catch(nullIfAbsent), (answer) => {
    if (!answer) return showAbsence();
    const { webhook, items, next } = answer;
    summary.update(webhook, () => summaryOf(webhook));
    buttons.update(webhook);
    list.update([items, webhook.disabled], () => listOf(items, !webhook.disabled));
    pages.update(cursors, next, false);
  }, () => {}, AbortSignal.any([signal, gone.signal]));

  const body = h("div", { class: "stack loose", tabindex: -1 },
    live.notice,
    h("section", { class: "card padded stack" }, summary.node, buttons.node),
    h("section", { class: "stack" },
      h("div", { class: "line" }, h("h2", {}, "Recent deliveries"), live.state),
      h("div", { class: "card" }, list.node, pages.node)));
  return [
    h("a", { class: "back", href: addressOf("webhooks") }, icon("back"), "All webhooks"), body,
  ];
}
