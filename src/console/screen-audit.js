// Who signed in, and who changed people, keys and links. Its kind and page are in the address.
/** @import { AuditEntry, Context } from "./types.js" */
import { dotted } from "./account-parts.js";
import { getAudit } from "./accounts-api.js";
import { addressOf, currentAddress, followAddress } from "./address.js";
import { auditParticulars, auditSentence } from "./audit-words.js";
import { h } from "./dom.js";
import { field, select } from "./form.js";
import { moment } from "./format.js";
import { region } from "./region.js";
import { emptyState, heading } from "./widgets.js";

const KINDS = [["", "Everything"], ["accounts", "Everything but links"], ["links", "Links"]];

/** @param {AuditEntry} entry */
function entryRow(entry) {
  return h("li", { class: "row" }, h("div", { class: "grow" },
    h("p", {}, auditSentence(entry)),
    dotted(h("time", { datetime: entry.at }, moment(entry.at)), ...auditParticulars(entry))));
}

/** @param {Context} context */
export function auditScreen({ signal }) {
  const kinds = select("kind", KINDS);
  kinds.addEventListener("input", () => location.assign(addressOf("audit", { kind: kinds.value })));

  const list = region(async () => {
    const { kind = "", cursor } = Object.fromEntries(currentAddress().params);
    kinds.value = kind;
    const { items, next } = await getAudit({ kind, cursor });
    return [
      items.length === 0
        ? emptyState("search", "Nothing is recorded", "Entries appear as things happen.")
        : h("ol", { class: "rows" }, items.map(entryRow)),
      (cursor || next) && h("nav", { class: "pager", "aria-label": "Pages" },
        cursor ? h("a", { href: addressOf("audit", { kind }) }, "Newest") : h("span"),
        next && h("a", { href: addressOf("audit", { kind, cursor: next }) }, "Older")),
    ];
  }, "card audit");

  followAddress(async () => {
    const wasInList = list.node.contains(document.activeElement);
    await list.reload();
    if (wasInList) list.node.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [], signal);
  return [
    heading("Audit log", "Who did what, the newest first.", field("Show", kinds, "", "bare")),
    list.node,
  ];
}
