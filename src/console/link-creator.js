// The console's shortener, whose card follows later changes to the link that it made.
/** @import { Link, Me } from "./types.js" */
import { createLink, listLinks } from "./api.js";
import { find } from "./dom.js";
import { setValue } from "./form.js";
import { membersOf, nameFields, optionFields } from "./link-fields.js";
import { qrButtons, qrImage, rulesButton, stateBadge } from "./link-parts.js";
import { shortener } from "./shorten.js";
import { utmBuilder } from "./utm.js";

/** The parameters of the address that fill in a control, each with that control's name. */
export const PREFILLS = { create: "alias", url: "url", title: "title" };

/**
 * @param {HTMLElement} node
 * @param {Me} me
 * @param {URLSearchParams} params
 */
function prefill(node, me, params) {
  for (const [param, control] of Object.entries(PREFILLS)) {
    const text = params.get(param);
    if (!text) continue;
    setValue(node, control, text);
    find(node, "details")?.setAttribute("open", "");
  }
  const domain = params.get("domain") ?? "";
  if (params.get("create") && me.domains.includes(domain)) setValue(node, "domain", domain);

  // Any page can open such an address. An Enter that was meant for that page, or for signing in,
  // must not submit the form.
  if (params.get("url")) find(node, "[autofocus]")?.removeAttribute("autofocus");
}

/**
 * @param {Me} me
 * @param {URLSearchParams} params May fill in the form, and with create also its domain.
 * @param {() => void} created
 */
export function linkCreator(me, params, created) {
  /** @type {{ link: Link, redraw: (link?: Link) => void } | undefined} */
  let card;
  const node = shortener({
    options: (url) => [utmBuilder(url), ...nameFields(me), ...optionFields(me)],
    create(values, idempotencyKey) {
      card = undefined;
      return createLink(membersOf(values), idempotencyKey).finally(created);
    },
    extras(link, redraw) {
      card = { link, redraw };
      return {
        picture: qrImage(link),
        buttons: [...qrButtons(link), rulesButton(link),
          link.state !== "active" && stateBadge(link)],
      };
    },
  });

  prefill(node, me, params);

  /** A short URL finds its link even after a rename. A card that cannot be checked is dropped. */
  async function refresh() {
    const shown = card;
    if (!shown) return;
    const page = await listLinks({ q: shown.link.shortUrl, limit: 1 }).catch(() => null);
    const link = page?.items[0];
    if (card !== shown || link?.version === shown.link.version) return;
    card = undefined;
    shown.redraw(link);
  }

  return { node, refresh };
}
