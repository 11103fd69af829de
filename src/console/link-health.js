// What checks have found of links' targets.
/** @import { Link, Me } from "./types.js" */
import { h } from "./dom.js";
import { moment, withoutScheme } from "./format.js";
import { badge } from "./widgets.js";

export const HEALTH_CHOICES =
  [["", "Any"], ["broken", "Broken"], ["ok", "Working"], ["unknown", "Not known"]];

/** @param {Link} link */
export function brokenBadge({ health }) {
  return health === "broken" && badge("Broken", "bad");
}

/**
 * Which target fails and how. The link's own target needs no naming.
 * @param {Link} link
 */
export function faultText({ url, brokenUrl, brokenStatus, brokenReason }) {
  const target = brokenUrl && brokenUrl !== url
    ? `A rule's destination, ${withoutScheme(brokenUrl)},` : "The target";
  return brokenStatus ? `${target} answers with error ${brokenStatus}.`
    : `${target} cannot be reached${brokenReason ? ` (${brokenReason})` : ""}.`;
}

/** @param {Link} link */
export function brokenNotice(link) {
  return link.health === "broken" && h("p", { class: "notice" }, faultText(link),
    link.brokenSince && ` It has been broken since ${moment(link.brokenSince)}.`,
    " Visitors are still sent there.");
}

/**
 * For a link's facts. Empty if there is nothing to say.
 * @param {Link} link
 */
export function lastCheckText({ health, checkedAt, checkRemark }) {
  if (!checkedAt || health === "broken") return checkedAt ? moment(checkedAt) : "";
  return `${moment(checkedAt)}: ${checkRemark ?? (health === "ok" ? "works" : "no result")}`;
}

/** @param {Me} me */
export function checksOffNotice({ checksLinks, role }) {
  return !checksLinks && h("p", { class: "notice" },
    "Link checks are off, so no link will be newly found broken or working. ",
    role === "admin"
      ? ["To turn them on, set ", h("code", {}, "check_links = true"), " and reload Runnel."]
      : "An admin can turn them on.");
}
