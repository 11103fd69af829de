// An admin's list of webhooks.
/** @import { Webhook } from "./types.js" */
import { addressOf } from "./address.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { region } from "./region.js";
import { webhookBadge, webhookDetails, webhookDialog, webhookName } from "./webhook-parts.js";
import { listWebhooks } from "./webhooks-api.js";
import { button, emptyState, heading } from "./widgets.js";

/** @param {Webhook} webhook */
function webhookRow(webhook) {
  return h("li", { class: `row ${webhook.disabled ? "past" : ""}` },
    h("div", { class: "grow" },
      h("p", { class: "line" },
        h("a", { class: "name clip", href: addressOf("webhook", { webhook: webhook.id }) },
          h("bdi", {}, webhookName(webhook))),
        webhookBadge(webhook)),
      webhookDetails(webhook, 3)));
}

async function create() {
  const webhook = await webhookDialog();
  if (webhook) location.assign(addressOf("webhook", { webhook: webhook.id }));
}

export function webhooksScreen() {
  const list = region(async () => {
    const { items } = await listWebhooks();
    return items.length === 0
      ? emptyState("link", "No webhooks yet", "Add one to hear of new or broken links in a chat.")
      : h("ul", { class: "rows" }, items.map(webhookRow));
  }, "card");

  return [
    heading("Webhooks", "A webhook tells another program, or a chat, what happens here.",
      button([icon("plus"), "New webhook"], create, { class: "primary" })),
    list.node,
  ];
}
