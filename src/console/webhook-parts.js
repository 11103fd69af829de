// What the list of webhooks and the page of one share: words, badges and dialogs.
/** @import { Webhook } from "./types.js" */
import { dotted, revealSecret } from "./account-parts.js";
import { causeWords } from "./cause-words.js";
import { askDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkbox, field, input, select } from "./form.js";
import { counted, moment } from "./format.js";
import { Problem } from "./http.js";
import { createWebhook, deleteWebhook, editWebhook, renewSecret } from "./webhooks-api.js";
import { badge } from "./widgets.js";

/** @type {Record<string, string>} */
export const EVENT_NAMES = {
  "link.created": "Link created", "link.updated": "Link edited", "link.deleted": "Link deleted",
  "link.expired": "Link expired", "link.exhausted": "Link used up", "link.broken": "Link broken",
  "link.recovered": "Link works again", "links.imported": "Links imported",
  "visits.counted": "Visits counted", "quota.warning": "Quota nearly used",
  "quota.exceeded": "Quota used up",
};

const TYPES = Object.keys(EVENT_NAMES);
const FORMATS = [["json", "JSON, for a program"], ["text", "A sentence, for a chat"]];

/** Events that have waited for less are merely on their way. */
const BEHIND_MS = 60_000;

/**
 * The rest of a chat's URL is its secret, so only the webhook's own form shows it.
 * @param {Webhook} webhook
 */
export function webhookName({ label, url }) {
  return label ?? URL.parse(url)?.host ?? url;
}

/** @param {Webhook} webhook */
export function webhookBadge({ disabled, failures }) {
  if (disabled) return badge("Disabled");
  return failures > 0 ? badge("Failing", "bad") : badge("Active", "good");
}

/**
 * @param {Webhook} webhook
 * @param {number} mostNamed More kinds of events than this are only counted.
 */
export function webhookDetails(webhook, mostNamed = Infinity) {
  const { url, label, events, format, retrying, waitingSince, error } = webhook;
  const isBehind = waitingSince && Date.now() - Date.parse(waitingSince) > BEHIND_MS;
  return [
    dotted(label && URL.parse(url)?.host, format === "text" ? "For a chat" : "For a program",
      events.length > mostNamed ? `${events.length} kinds of events`
        : events.map((type) => EVENT_NAMES[type] ?? type).join(", ") || "All events"),
    (retrying > 0 || isBehind) && dotted(
      retrying > 0 && `${counted(retrying, "event")} will be tried again`,
      isBehind && `Events have been waiting since ${moment(waitingSince)}`),
    error
      && h("p", { class: "muted" }, "The last attempt failed: ", h("bdi", {}, causeWords(error))),
  ];
}

/** @param {string} secret */
function reveal(secret) {
  return revealSecret("Copy the secret now",
    "With it, your program can check that a request came from Runnel. It is not shown again.",
    secret);
}

/** @param {Webhook} [webhook] */
function eventBoxes(webhook) {
  /** @param {string} type */
  const isTicked = (type) => webhook
    ? webhook.events.length === 0 || webhook.events.includes(type) : type !== "visits.counted";

  return h("fieldset", { class: "stack tight" },
    h("legend", {}, "Events"),
    h("div", { class: "choices" },
      TYPES.map((type) => checkbox(type, EVENT_NAMES[type] ?? type, isTicked(type)))),
    h("p", { class: "hint" }, "Visits are sent as sums, at most every five seconds."));
}

/**
 * Only these are sent, so that an edit does not undo what a colleague has changed meanwhile.
 * @param {Webhook} webhook
 * @param {object} members
 */
function changesTo(webhook, members) {
  const before = new Map(Object.entries(webhook));
  return Object.fromEntries(Object.entries(members)
    .filter(([name, value]) => String(value) !== String(before.get(name) ?? "")));
}

/**
 * Resolves to the webhook as it was saved, if it was.
 * @param {Webhook} [webhook] Without one, a new one is made.
 */
export async function webhookDialog(webhook) {
  /** @type {(Webhook & { secret?: string })[]} */
  const saved = [];

  /** @param {Record<string, string>} values */
  async function send(values) {
    const ticked = TYPES.filter((type) => values[type]);
    if (ticked.length === 0) throw new Problem("Tick at least one kind of event.");
    const json = {
      url: values.url, label: values.label?.trim(), format: values.format,
      events: ticked.length < TYPES.length ? ticked : [],
    };
    saved.push(await (webhook
      ? editWebhook(webhook.id, changesTo(webhook, json)) : createWebhook(json)));
  }

  await askDialog(
    { title: webhook ? "Edit the webhook" : "New webhook", verb: webhook ? "Save" : "Create" },
    send,
    field("URL", input("url", { required: true, inputmode: "url", value: webhook?.url }),
      "Your program’s address, or the incoming webhook of a chat."),
    h("div", { class: "fields" },
      field("Label", input("label", { value: webhook?.label })),
      field("Format", select("format", FORMATS, webhook?.format))),
    eventBoxes(webhook));

  const [result] = saved;
  if (result?.secret && result.format === "json") await reveal(result.secret);
  return result;
}

/** @param {Webhook} webhook */
export async function secretDialog({ id }) {
  let secret = "";
  await askDialog({ title: "Replace the secret?", verb: "Replace", danger: true },
    async () => secret = (await renewSecret(id)).secret,
    h("p", {}, "The old secret stops working at once, so give your program the new one. "
      + "Deliveries that it refuses until then are tried again."));
  if (secret) await reveal(secret);
}

/** @param {Webhook} webhook */
export function deleteDialog({ id }) {
  return askDialog({ title: "Delete this webhook?", verb: "Delete", danger: true },
    () => deleteWebhook(id),
    h("p", {}, "Runnel stops sending to it, and forgets its deliveries. "
      + "To pause it instead, choose Disable."));
}
