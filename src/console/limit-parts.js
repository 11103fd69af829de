// What the limiter's screens share: their tabs, their filter, and how a client is named.
/** @import { Child } from "./dom.js" */
/** @import { Client, Quota, Rule } from "./types.js" */
import { addressOf, currentAddress, remember } from "./address.js";
import { h } from "./dom.js";
import { field, input, offerChoices, select } from "./form.js";
import { moment, number } from "./format.js";
import { icon } from "./icons.js";
import { badge } from "./widgets.js";

const TABS = [
  ["buckets", "Now"], ["clients", "Clients"], ["plans", "Plans"], ["usage", "Usage"],
];
const TYPING_PAUSE_MS = 250;

/** @type {Record<string, string>} */
const PLAN_TONES = { blocked: "bad", unlimited: "good" };

export function limitTabs() {
  const current = currentAddress().path;
  return h("nav", { class: "views", "aria-label": "Views of the limiter" }, TABS.map(
    ([path = "", title]) => h("a",
      { href: addressOf(path), "aria-current": path === current && "page" }, title)));
}

/** @param {{ kind: string, rule: string }} item */
export function ruleId({ kind, rule }) {
  return `${kind}:${rule}`;
}

/** @param {Client} client */
export function clientId(client) {
  return `${ruleId(client)}:${client.key ?? ""}`;
}

/**
 * Its key, with the id of an API key in place of that key's fingerprint.
 * @param {Client} client
 */
export function keyText({ key, apiKey }) {
  return apiKey ? key?.replace(apiKey.fingerprint, apiKey.id) : key;
}

/**
 * In one line of plain text.
 * @param {Client} client
 */
export function clientWords(client) {
  return [client.apiKey?.owner, keyText(client) ?? "(shared)"].filter(Boolean).join(" ");
}

/**
 * An API key is named as on the Keys screen.
 * @param {Client} client
 * @returns {Child[]}
 */
export function clientName(client) {
  const { apiKey, label } = client;
  const labels = new Set([apiKey?.label, label !== `key ${apiKey?.id}` && label]);
  return [
    apiKey && h("bdi", { class: "name" }, apiKey.owner),
    ...[...labels].map((text) => text && h("bdi", { class: apiKey ? "" : "name" }, text)),
    h("code", {}, h("bdi", {}, keyText(client) ?? "(shared)")),
  ];
}

/** @param {string} plan */
export function planBadge(plan) {
  return badge(plan, PLAN_TONES[plan] ?? "info");
}

/** @param {Quota | null} quota */
export function quotaWords(quota) {
  return quota && h("span",
    { class: quota.used >= quota.limit && "spent", title: `Until ${moment(quota.resetAt)}` },
    `${number(quota.used)} of ${number(quota.limit)} `
    + (quota.period === "day" ? "today" : `this ${quota.period}`));
}

/**
 * A search field and a choice of rule. They start from the address, and the choices are kept there,
 * but not the search, which may be a secret.
 * @param {() => unknown} changed
 * @param {...HTMLElement} more Fields with further choices.
 */
export function clientFilter(changed, ...more) {
  const { params } = currentAddress(), first = params.get("rule") ?? "";
  const words = input("q", { type: "search", placeholder: "Search clients", maxlength: 255 });
  const search = field("Search clients", words, "", "bare search");
  const rules = select("rule", [["", "All rules"], ...(first ? [[first, first]] : [])], first);
  const node = h("form", { class: "toolbar", role: "search" },
    search, field("Rule", rules, "", "bare"), more);
  let timer = 0;

  const read = () => Object.fromEntries([...new FormData(node)]
    .map(([name, value]) => [name, String(value).trim()]));
  search.append(icon("search"));
  node.addEventListener("submit", (event) => event.preventDefault());
  node.addEventListener("input", ({ target }) => {
    remember({ ...read(), q: "" });
    clearTimeout(timer);
    timer = setTimeout(() => node.isConnected && changed(), target === words ? TYPING_PAUSE_MS : 0);
  });

  /** @param {Rule[]} all */
  const offerRules = (all) => offerChoices(rules, all.map(({ rule }) => rule));

  return { node, read, offerRules };
}
