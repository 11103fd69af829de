// How a link is shown wherever it appears.
/** @import { Link } from "./types.js" */
import { addressOf } from "./address.js";
import { getQr } from "./api.js";
import { h, save } from "./dom.js";
import { withoutScheme } from "./format.js";
import { messageOf } from "./http.js";
import { icon } from "./icons.js";
import { badge, button } from "./widgets.js";

export const STATES = {
  active: { label: "Active", tone: "good" },
  scheduled: { label: "Scheduled", tone: "info" },
  expired: { label: "Expired", tone: "warn" },
  exhausted: { label: "Used up", tone: "warn" },
  disabled: { label: "Disabled", tone: "bad" },
  deleted: { label: "Deleted", tone: "" },
};

/** @param {Link} link */
export function stateBadge({ state, banned }) {
  const { label, tone } = STATES[state];
  return badge(banned && state === "disabled" ? "Disabled by an admin" : label, tone);
}

/**
 * The short URL, with its code standing out.
 * @param {Link} link
 */
export function shortName({ shortUrl, id }) {
  const prefix = withoutScheme(shortUrl).split("/").slice(0, -id.split("/").length).join("/");
  return [h("span", { class: "prefix" }, `${prefix}/`), h("bdi", {}, id)];
}

/** @param {Link} link */
export function targetText({ url }) {
  return url ? withoutScheme(url) : "Hidden by a password";
}

/** @param {Link} link */
export function tagLinks({ tags }) {
  return tags.map((tag) => h("a", { class: "tag clip", href: addressOf("links", { tag }) }, tag));
}

/**
 * An image cannot send a key, so the code is fetched and handed to it as data.
 * @param {Link} link
 */
export function qrImage(link) {
  const frame = h("div", { class: "qr" });
  getQr(link, { format: "svg" })
    .then((blob) => blob.text())
    .then((svg) => frame.append(h("img", {
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: `QR code of ${link.shortUrl}`,
    })))
    .catch((error) => frame.append(h("p", {}, `No QR code. ${messageOf(error)}`)));
  return frame;
}

/** @param {Link} link */
export function qrButtons(link) {
  return ["png", "svg"].map((format) => button(
    [icon("download"), format.toUpperCase()],
    async () => save(`${link.id}.${format}`, await getQr(link, { format, size: 1024 })),
    { title: `Download the QR code as ${format.toUpperCase()}` }));
}
