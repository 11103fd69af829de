// One link: what it is, who came, and its history.
/** @import { Context, Link, LinkKey, Me } from "./types.js" */
import { currentAddress, linkAddress } from "./address.js";
import { deleteLink, getHistory, getLink } from "./api.js";
import { askDialog } from "./dialog.js";
import { h } from "./dom.js";
import { moment, number } from "./format.js";
import { historyCard } from "./history.js";
import { nullIfAbsent, sentence } from "./http.js";
import { icon } from "./icons.js";
import { eraseButton, linkActions } from "./link-actions.js";
import { brokenBadge, brokenNotice, lastCheckText } from "./link-health.js";
import {
  accessBadge, qrButtons, qrImage, rulesBadge, rulesButton, shortName, stateBadge, tagLinks,
  targetText,
} from "./link-parts.js";
import { linkVisits } from "./link-visits.js";
import { listAddress } from "./list-place.js";
import { openQrOptions } from "./qr-options.js";
import { region } from "./region.js";
import { rulesSummary } from "./rule-words.js";
import { button, card, copyButton, emptyState } from "./widgets.js";

/** @param {Link} link */
function factsOf(link) {
  const facts = {
    Created: moment(link.createdAt),
    Owner: link.owner ?? "Anonymous",
    Team: link.team,
    Starts: link.validFrom && moment(link.validFrom),
    Expires: link.expireAt && moment(link.expireAt),
    "Visits left": link.maxVisits && `${number(link.visitsLeft ?? 0)} of ${number(link.maxVisits)}`,
    Password: link.hasPassword && "Required",
    Redirect: link.redirectStatus,
    "Query string": link.forwardQuery && "Passed on",
    "Rest of the path": link.forwardPath && "Passed on",
    Confirmation: link.confirm && "Required",
    "Further codes": link.furtherCodes.join(", "),
    "Last check": lastCheckText(link),
  };
  return h("dl", { class: "details" }, Object.entries(facts).map(([label, value]) => {
    return value ? h("div", {}, h("dt", {}, label), h("dd", {}, String(value))) : null;
  }));
}

/**
 * @param {Me} me
 * @param {Link} link
 * @param {() => Promise<void>} changed
 */
function summary(me, link, changed) {
  return h("section", { class: "card padded summary" },
    h("div", { class: "stack" },
      h("div", { class: "stack tight" },
        h("div", { class: "line" },
          h("h1", { class: "name" }, shortName(link)),
          stateBadge(link), brokenBadge(link), accessBadge(link), rulesBadge(link), tagLinks(link)),
        link.title && h("p", {}, h("bdi", {}, link.title)),
        h("a", { class: "target", href: link.url, target: "_blank" },
          link.url ?? targetText(link))),
      brokenNotice(link),
      link.warnings.map((warning) => h("p", { class: "notice" }, sentence(warning))),
      link.notes && h("div", {},
        h("p", { class: "hint" }, "Notes"), h("p", { class: "prose", tabindex: 0 }, link.notes)),
      factsOf(link),
      h("div", { class: "buttons" },
        copyButton(link.shortUrl),
        (me.role !== "reader" || Boolean(link.rules?.length)) && rulesButton(link),
        linkActions(me, link, changed).map((act) => {
          return button([icon(act.icon), act.label], act.run, { "data-focus": act.name });
        }),
        eraseButton(me, link, changed))),
    h("div", { class: "stack tight" },
      qrImage(link),
      h("div", { class: "buttons small" }, qrButtons(link)),
      button("QR options…", () => openQrOptions(link), { class: "quiet small" })));
}

/** @param {Link} link */
function rulesCard({ rules, url }) {
  return rules && url && rules.length > 0 && card("Rules", rulesSummary(rules, url));
}

/**
 * @param {Me} me
 * @param {LinkKey} key
 * @param {string[]} actions Those of its history, newest first.
 * @param {() => Promise<void>} changed
 */
function tombstone(me, key, actions, changed) {
  const isFreed = actions[0] === "free";
  const isErased = actions.find((action) => action !== "free") === "erase";
  const free = async () => await askDialog(
    { title: `Free the code ${key.id}?`, verb: "Free the code", danger: true },
    () => deleteLink(key, true),
    h("p", {}, "Anyone may then take it, and old copies of the link would lead to their target."),
  ) && changed();

  return h("div", { class: "card" }, emptyState("trash",
    `${key.id} was ${isErased ? "erased" : "deleted"}`,
    isFreed ? "Its code is free for anyone to take." : "Strangers cannot take its code.",
    me.role === "admin" && h("div", { class: "buttons" },
      !isFreed && button("Free the code…", free), !isErased && eraseButton(me, key, changed))));
}

/** @param {Context} context */
export function linkScreen(context) {
  const { me, params, signal } = context;
  const key = { id: params.get("id") ?? "", domain: params.get("domain") ?? "" };

  // The visits outlast an edit of the link. They stop refreshing when it or the screen is gone.
  const gone = new AbortController();
  signal.addEventListener("abort", () => gone.abort());
  /** @type {HTMLElement | undefined} */
  let visits;

  /** @type {ReturnType<typeof region>} */
  const page = region(async () => {
    const [link, changes] = await Promise.all([
      getLink(key).catch(nullIfAbsent), getHistory(key).catch(nullIfAbsent)]);
    if (signal.aborted) return;

    // The link was renamed, or was asked for by a further code, which may be taken from it later.
    if (link && link.id !== key.id) {
      const query = { ...Object.fromEntries(currentAddress().params), id: link.id };
      return void location.replace(linkAddress(link, query));
    }
    if (!link && visits) gone.abort();
    if (!changes) {
      return emptyState("search", "There is no such link", "Or it belongs to another owner.");
    }
    return [
      link
        ? summary(me, link, page.reload)
        : tombstone(me, key, changes.items.map(({ action }) => action), page.reload),
      link && rulesCard(link),
      link && (visits ??= linkVisits({ ...context, signal: gone.signal }, key)),
      historyCard(key, changes),
    ];
  }, "stack loose");
  return [h("div", { class: "stack" },
    h("a", { class: "back", href: listAddress() }, icon("back"), "All links"), page.node)];
}
