// What checks have found of links' targets.
/** @import { Link, Me } from "./types.js" */
import { causeWords } from "./cause-words.js";
import { h } from "./dom.js";
import { moment } from "./format.js";
import { badge } from "./widgets.js";

export const HEALTH_CHOICES =
  [["", "Any"], ["broken", "Broken"], ["ok", "Working"], ["unknown", "Not known"]];

/** @param {Link} link */
export function brokenBadge({ health }) {
  return health === "broken" && badge("Broken", "bad");
}

/** @param {Link} link */
function failingHost({ brokenUrl }) {
  return URL.parse(brokenUrl ?? "")?.hostname ?? "";
}

/**
 * The host at which most of these links fail, or "".
 * @param {Link[]} links
 */
export function mostFailingHost(links) {
  const hosts = links.map(failingHost).filter(Boolean);
  /** @param {string} host */
  const count = (host) => hosts.filter((other) => other === host).length;
  return [...hosts].sort((one, other) => count(other) - count(one))[0] ?? "";
}

/** @param {Link} link */
function failsInRule({ url, brokenUrl }) {
  return Boolean(brokenUrl) && brokenUrl !== url;
}

/**
 * Which target fails and how. The link's own target needs no naming.
 * @param {Link} link
 */
export function faultText(link) {
  const { brokenStatus, brokenReason } = link;
  const target = failsInRule(link) ? `A rule's destination on ${failingHost(link)}` : "The target";
  return brokenStatus ? `${target} answers with error ${brokenStatus}.`
    : `${target} cannot be reached${brokenReason ? ` (${causeWords(brokenReason)})` : ""}.`;
}

/** @param {Link} link */
export function brokenNotice(link) {
  return link.health === "broken" && h("div", { class: "notice" },
    h("p", {}, faultText(link),
      link.brokenSince && ` It has been broken since ${moment(link.brokenSince)}.`,
      link.state === "active" && " Visitors are still sent there."),
    failsInRule(link) && h("p", { class: "muted clip", title: link.brokenUrl }, link.brokenUrl));
}

/**
 * For a link's facts. Empty if there is nothing to say.
 * @param {Link} link
 */
export function lastCheckText({ health, checkedAt, checkRemark }) {
  if (!checkedAt || health === "broken") return checkedAt ? moment(checkedAt) : "";
  const result = checkRemark ?? (health === "ok" ? "it works" : "no result");
  return `${moment(checkedAt)}: ${causeWords(result)}`;
}

/** @param {Me} me */
export function checksOffNotice({ checksLinks, role }) {
  return !checksLinks && h("p", { class: "notice" },
    "Link checks are off, so no link will be newly found broken or working. ",
    role === "admin"
      ? ["To turn them on, set ", h("code", {}, "check_links = true"), " and reload Runnel."]
      : "An admin can turn them on.");
}
