// A link as a row of the list.
/** @import { Link, Me } from "./types.js" */
import { addressOf, linkAddress } from "./address.js";
import { h } from "./dom.js";
import { counted, dateOf } from "./format.js";
import { icon } from "./icons.js";
import { linkActions } from "./link-actions.js";
import { brokenBadge, faultText } from "./link-health.js";
import {
  accessBadge, rulesBadge, shortName, stateBadge, tagLinks, targetText, teamBadge,
} from "./link-parts.js";
import { badge, copy, iconButton, toast } from "./widgets.js";

/**
 * Nothing for one's own link, or for nobody's.
 * @param {Me} me
 * @param {Link} link
 */
function ownerLink(me, { owner }) {
  return owner && owner !== me.owner
    && h("a", { class: "owner clip", href: addressOf("links", { owner }) },
      "by ", h("bdi", {}, owner));
}

/**
 * @param {Me} me
 * @param {Link} link
 * @param {HTMLElement | undefined} tickBox
 * @param {() => Promise<unknown>} changed
 */
export function linkRow(me, link, tickBox, changed) {
  const href = linkAddress(link);
  const copyIt = () => copy(link.shortUrl).then(() => toast("Copied"));
  /** @type {(name: string) => Record<string, string>} */
  const known = (name) => ({ "data-focus": `${link.shortUrl} ${name}` });

  return h("li", { class: "row link" },
    tickBox && h("label", { class: "check tick" }, tickBox),
    h("div", { class: "grow" },
      h("p", { class: "line" },
        h("a", { class: "name clip", href, ...known("name") }, shortName(link)),
        link.hasPassword
          && h("span", { class: "muted", role: "img", title: "Has a password" }, icon("lock")),
        link.state !== "active" && stateBadge(link),
        brokenBadge(link),
        accessBadge(link),
        teamBadge(link),
        rulesBadge(link),
        link.warnings.length > 0 && badge("Has a warning", "warn"),
        tagLinks(link)),
      h("div", { class: "about" },
        h("p", { class: "muted clip", title: link.url },
          link.title && h("span", { class: "title" }, h("bdi", {}, link.title)), targetText(link)),
        ownerLink(me, link)),
      link.health === "broken" && h("p", { class: "hint" }, faultText(link))),
    h("div", { class: "facts" },
      h("a", { href, ...known("visits") }, counted(link.visits, "visit")), dateOf(link.createdAt)),
    h("div", { class: "actions", role: "group", "aria-label": link.id },
      link.state !== "deleted" && iconButton("copy", "Copy", copyIt, known("copy")),
      linkActions(me, link, changed)
        .map(({ name, icon, label, run }) => iconButton(icon, label, run, known(name)))));
}
