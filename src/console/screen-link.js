// One link: what it is, who came, and its history.
/** @import { Context, Link, LinkKey, LinkStats, Me, Share } from "./types.js" */
import { currentAddress } from "./address.js";
import { deleteLink, getHistory, getLink, getLinkStats } from "./api.js";
import { chart } from "./chart.js";
import { askDialog } from "./dialog.js";
import { h } from "./dom.js";
import { moment, number } from "./format.js";
import { historyCard } from "./history.js";
import { Problem } from "./http.js";
import { icon } from "./icons.js";
import { linkActions } from "./link-actions.js";
import { qrButtons, qrImage, shortName, stateBadge, tagLinks, targetText } from "./link-parts.js";
import { region } from "./region.js";
import { firstDay, periodPicker, PERIODS, ranking } from "./visits.js";
import { button, copyButton, emptyState, figures } from "./widgets.js";

const regions = new Intl.DisplayNames(undefined, { type: "region" });

/** @param {Link} link */
function factsOf(link) {
  const facts = {
    Created: moment(link.createdAt),
    Owner: link.owner ?? "Anonymous",
    Starts: link.validFrom && moment(link.validFrom),
    Expires: link.expireAt && moment(link.expireAt),
    "Visits left": link.maxVisits && `${number(link.visitsLeft ?? 0)} of ${number(link.maxVisits)}`,
    Password: link.hasPassword && "Required",
    Redirect: link.redirectStatus,
    "Query string": link.forwardQuery && "Passed on",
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
          h("h1", { class: "name" }, shortName(link)), stateBadge(link), tagLinks(link)),
        link.title && h("p", {}, h("bdi", {}, link.title)),
        h("a", { class: "target", href: link.url, target: "_blank" },
          link.url ?? targetText(link))),
      link.notes && h("div", {},
        h("p", { class: "hint" }, "Notes"), h("p", { class: "prose", tabindex: 0 }, link.notes)),
      factsOf(link),
      h("div", { class: "buttons" },
        copyButton(link.shortUrl),
        linkActions(me, link, changed).map((act) => button([icon(act.icon), act.label], act.run)))),
    h("div", { class: "stack tight" },
      qrImage(link), h("div", { class: "buttons small" }, qrButtons(link))));
}

/** @param {string} code */
function countryName(code) {
  return /^[A-Z]{2}$/.test(code) && regions.of(code) || code;
}

/** @param {LinkStats} stats */
function breakdowns(stats) {
  /**
   * @param {string} title
   * @param {Share[]} shares
   * @param {(name: string) => string} label
   */
  const ranked = (title, shares, label = String, none = "Unknown") => ranking(title,
    shares.map(({ name, visits }) => ({ label: name ? label(name) : none, visits })), stats.visits);

  return h("div", { class: "rankings" },
    ranked("Referrers", stats.referrers, String, "Direct"),
    ranked("Countries", stats.countries, countryName),
    ranked("Browsers", stats.browsers),
    ranked("Systems", stats.systems),
    ranked("Devices", stats.devices, (name) => name.charAt(0).toUpperCase() + name.slice(1)));
}

/** @param {Link} link */
function visitsOf(link) {
  const picker = periodPicker(PERIODS, currentAddress().params, () => report.reload());

  /** @type {ReturnType<typeof region>} */
  const report = region(async () => {
    const { days, hourly = false } = picker.period;
    const stats = await getLinkStats(link,
      hourly ? { interval: "hour" } : { from: firstDay(days) });
    const begun = stats.series.filter(({ time, visits, botVisits }) => {
      return Date.parse(time) <= Date.now() || visits + botVisits > 0;
    });
    return [
      h("div", { class: "card padded stack" },
        figures([["Visits", number(stats.visits)], ["Bots", number(stats.botVisits)],
          ["Visits of all time", number(stats.allTime.visits)]]),
        stats.visits + stats.botVisits > 0
          ? chart(begun, hourly)
          : emptyState("chart", "No visits in this period", "A visit is counted within seconds.",
            button("Look again", report.reload))),
      stats.visits > 0 && breakdowns(stats),
    ];
  }, "stack");
  return h("section", { class: "stack" },
    h("header", { class: "heading" }, h("h2", {}, "Visits"), picker.node), report.node);
}

/**
 * @param {Me} me
 * @param {LinkKey} key
 * @param {boolean} isFreed
 * @param {() => Promise<void>} changed
 */
function tombstone(me, key, isFreed, changed) {
  const free = async () => await askDialog(
    { title: `Free the code ${key.id}?`, verb: "Free the code", danger: true },
    () => deleteLink(key, true),
    h("p", {}, "Anyone may then take it, and old copies of the link would lead to their target."),
  ) && changed();

  return h("div", { class: "card" }, emptyState("trash", `${key.id} was deleted`,
    isFreed ? "Its code is free for anyone to take." : "Strangers cannot take its code.",
    me.role === "admin" && !isFreed && button("Free the code…", free)));
}

/** @param {unknown} error */
function nullIfAbsent(error) {
  if (error instanceof Problem && error.status === 404) return null;
  throw error;
}

/** @param {Context} context */
export function linkScreen({ me, params }) {
  const key = { id: params.get("id") ?? "", domain: params.get("domain") ?? "" };

  /** @type {ReturnType<typeof region>} */
  const page = region(async () => {
    const [link, changes] = await Promise.all([
      getLink(key).catch(nullIfAbsent), getHistory(key).catch(nullIfAbsent)]);
    if (!changes) {
      return emptyState("search", "There is no such link", "Or it belongs to another owner.");
    }
    return [
      link
        ? summary(me, link, page.reload)
        : tombstone(me, key, changes.items[0]?.action === "free", page.reload),
      link && visitsOf(link),
      historyCard(key, changes),
    ];
  }, "stack loose");
  return [h("div", { class: "stack" },
    h("a", { class: "back", href: "#/links" }, icon("back"), "All links"), page.node)];
}
