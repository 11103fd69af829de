// Starts the console, and shows the screen that the address names.
/** @import { Child } from "./dom.js" */
/** @import { Me, Screen } from "./types.js" */
import { currentAddress, offerAddress } from "./address.js";
import { ADMIN_TAB, barOf, FOOTER, footerOf } from "./bar.js";
import { closeDialogs } from "./dialog.js";
import { fill, find, h } from "./dom.js";
import { openGate } from "./gate.js";
import { passwordReminder } from "./password-reminder.js";
import { accountScreen } from "./screen-account.js";
import { apiScreen } from "./screen-api.js";
import { auditScreen } from "./screen-audit.js";
import { bookmarkletScreen } from "./screen-bookmarklet.js";
import { bucketsScreen } from "./screen-buckets.js";
import { clientsScreen } from "./screen-clients.js";
import { keysScreen } from "./screen-keys.js";
import { linkScreen } from "./screen-link.js";
import { linksScreen } from "./screen-links.js";
import { peopleScreen, personScreen } from "./screen-people.js";
import { plansScreen } from "./screen-plans.js";
import { rulesScreen } from "./screen-rules.js";
import { tagsScreen } from "./screen-tags.js";
import { transferScreen } from "./screen-transfer.js";
import { usageScreen } from "./screen-usage.js";
import { visitsScreen } from "./screen-visits.js";
import { webhookScreen } from "./screen-webhook.js";
import { webhooksScreen } from "./screen-webhooks.js";
import { emptyState } from "./widgets.js";

/** @type {Record<string, (me: Me) => boolean>} */
const WHO = {
  people: (me) => me.isPerson,
  writers: (me) => me.role !== "reader",
  admins: (me) => me.role === "admin" && !me.isConfined,
  managers: (me) => me.managesAccounts,
  keyHolders: (me) => me.isPerson || me.managesAccounts,
};

/** @type {Screen[]} */
const SCREENS = [
  { path: "links", title: "Links", build: linksScreen },
  { path: "link", title: "Link", build: linkScreen, under: "links" },
  { path: "rules", title: "Rules", build: rulesScreen, under: "links" },
  { path: "tags", title: "Tags", build: tagsScreen, under: "links" },
  { path: "visits", title: "Visits", build: visitsScreen },
  { path: "keys", title: "Keys", build: keysScreen, isFor: WHO.keyHolders },
  { path: "account", title: "Account", build: accountScreen, under: "account", isFor: WHO.people },
  { path: "api", title: "API reference", build: apiScreen, under: FOOTER },
  {
    path: "bookmarklet", title: "Bookmarklet", build: bookmarkletScreen, under: FOOTER,
    isFor: WHO.writers,
  },
  { path: "people", title: "People", build: peopleScreen, under: ADMIN_TAB, isFor: WHO.managers },
  { path: "person", title: "Person", build: personScreen, under: "people", isFor: WHO.managers },
  { path: "audit", title: "Audit log", build: auditScreen, under: ADMIN_TAB, isFor: WHO.admins },
  { path: "buckets", title: "Buckets", build: bucketsScreen, under: ADMIN_TAB, isFor: WHO.admins },
  { path: "clients", title: "Clients", build: clientsScreen, under: "buckets", isFor: WHO.admins },
  { path: "plans", title: "Plans", build: plansScreen, under: "buckets", isFor: WHO.admins },
  { path: "usage", title: "Usage", build: usageScreen, under: "buckets", isFor: WHO.admins },
  {
    path: "webhooks", title: "Webhooks", build: webhooksScreen, under: ADMIN_TAB,
    isFor: WHO.managers,
  },
  {
    path: "webhook", title: "Webhook", build: webhookScreen, under: "webhooks", isFor: WHO.managers,
  },
  {
    path: "transfer", title: "Import/export", build: transferScreen, under: ADMIN_TAB,
    isFor: WHO.admins,
  },
];

const bar = h("header", { class: "bar" }), main = h("main", { class: "stack loose", tabindex: -1 });
const footer = h("footer", { class: "footer" }), reminder = passwordReminder();

/** @type {Me | null} */
let me = null;
let leaving = new AbortController();

/**
 * @param {string} title
 * @param {(signal: AbortSignal) => Child | Child[]} build
 */
function show(title, build) {
  leaving.abort();
  leaving = new AbortController();
  closeDialogs();
  document.title = `${title} · Runnel`;
  fill(main, build(leaving.signal));
  if (find(main, ":scope > .empty")) main.prepend(h("h1", { class: "unseen" }, title));
  scrollTo(0, 0);

  // On a phone, focus in a field would cover the screen with a keyboard.
  const first = matchMedia("(pointer: coarse)").matches ? null : find(main, "[autofocus]");
  (first ?? main).focus({ preventScroll: true });
}

function route() {
  const user = me;
  if (!user) return;
  const { path, params } = currentAddress();
  if (!path) return location.replace("#/links");

  const screens = SCREENS.filter(({ isFor }) => isFor?.(user) ?? true);
  const screen = screens.find((candidate) => candidate.path === path);
  fill(bar, barOf(user, screens, screen, gate.signOut));
  fill(footer, footerOf(screens, screen));
  show(params.get("id") ?? screen?.title ?? "Not found", (signal) => screen
    ? screen.build({ me: user, params, signal })
    : emptyState("search", "There is no such screen", "Or it is not open to you."));
}

document.body.prepend(bar, reminder.node, main, footer);
const gate = openGate((user) => {
  me = user;
  reminder.check(user);
  route();
}, (title, build) => {
  me = null;
  reminder.check(null);
  fill(bar);
  fill(footer);
  show(title, build);
});
addEventListener("hashchange", () => gate.followInvitation() || offerAddress() || route());
