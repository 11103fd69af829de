// The list's tick boxes, and the bar of actions that appears when links are selected.
/** @import { BulkAction } from "./bulk-actions.js" */
/** @import { Link, Me } from "./types.js" */
import { bulkActions } from "./bulk-actions.js";
import { bulkDialog } from "./bulk-dialog.js";
import { bulkEdit } from "./bulk-edit.js";
import { h, setText } from "./dom.js";
import { number } from "./format.js";
import { filterBadges } from "./link-filter.js";
import { button, iconButton } from "./widgets.js";

/**
 * The selection lasts from page to page, until the filter changes.
 * @param {Me} me
 * @param {() => Promise<unknown>} changed
 */
export function linkSelection(me, changed) {
  /** The short URLs that are ticked. */
  const ticked = new Set();
  /** @type {Map<string, HTMLInputElement>} */
  let boxes = new Map();
  /** @type {Record<string, string>} */
  let filter = {};
  let isAllMatching = false, hasOtherPages = false;

  const pageBox = h("input", { type: "checkbox", keydown: step, change() {
    if (isAllMatching) return clear();
    for (const url of boxes.keys()) ticked[pageBox.checked ? "add" : "delete"](url);
    update();
  } });
  const pageLabel = h("label", { class: "check" }, pageBox, "Select page");
  const count = h("strong", { role: "status" });
  const widen = button("Select all that match", () => {
    isAllMatching = true;
    pageBox.focus({ preventScroll: true });
    update();
  }, { class: "quiet small" });
  const bar = h("div", { class: "card bulk", role: "group", "aria-label": "Selection" },
    h("div", { class: "line" }, count, widen),
    h("div", { class: "buttons small" },
      bulkActions(me).map((action) => button(action.label, () => act(action)))),
    iconButton("close", "Clear the selection", clear));

  function update() {
    for (const [url, box] of boxes) box.checked = isAllMatching || ticked.has(url);
    const here = [...boxes.values()].filter((box) => box.checked).length;
    pageBox.checked = here > 0 && here === boxes.size;
    pageBox.indeterminate = here > 0 && here < boxes.size;
    pageLabel.hidden = boxes.size === 0;
    widen.hidden = isAllMatching || !hasOtherPages;
    bar.hidden = !isAllMatching && ticked.size === 0;
    setText(count, `${isAllMatching ? "All that match are" : number(ticked.size)} selected`);
  }

  function clear() {
    if (bar.contains(document.activeElement)) pageBox.focus({ preventScroll: true });
    ticked.clear();
    isAllMatching = false;
    update();
  }

  /** @param {Event} event The up and down arrows move between the boxes. */
  function step(event) {
    const by = event instanceof KeyboardEvent && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    const all = [pageBox, ...boxes.values()];
    all[all.findIndex((box) => box === event.target) + by]?.focus();
    event.preventDefault();
  }

  /** The API refuses an empty filter, so all links are asked for domain by domain. */
  function allMatching() {
    if (Object.keys(filter).length > 0) return [{ filter }];
    return me.domains.map((domain) => ({ filter: { domain } }));
  }

  /**
   * @param {BulkAction} action
   * @param {boolean} isForAll That match, whichever are ticked.
   */
  async function act({ changeOf, fields, note, ...words }, isForAll = isAllMatching) {
    const about = [isForAll && filterBadges(filter), note && h("p", {}, note)];
    const run = bulkEdit(isForAll ? allMatching() : [{ ids: [...ticked] }], changeOf);
    if (!await bulkDialog({ ...words, about }, run, ...fields?.() ?? [])) return;
    clear();
    await changed();
  }

  /** @param {Link} link */
  function boxOf({ id, shortUrl }) {
    const box = h("input", {
      type: "checkbox", "aria-label": `Select ${id}`, "data-focus": `${shortUrl} tick`,
      keydown: step,
      change() {
        // The API knows no exceptions to a filter, so unticking one narrows it to this page.
        if (isAllMatching) {
          ticked.clear();
          for (const url of boxes.keys()) ticked.add(url);
        }
        isAllMatching = false;
        ticked[box.checked ? "add" : "delete"](shortUrl);
        update();
      },
    });
    return box;
  }

  update();
  return {
    nodes: me.role === "reader" ? [] : [pageLabel, bar],

    /**
     * Takes up a page of the list, and returns its boxes by short URL.
     * @param {Link[]} links
     * @param {Record<string, string>} listedBy
     * @param {boolean} isPaged
     */
    show(links, listedBy, isPaged) {
      if (JSON.stringify(listedBy) !== JSON.stringify(filter)) clear();
      filter = listedBy;
      hasOtherPages = isPaged;
      boxes = new Map(links.filter(({ state }) => me.role !== "reader" && state !== "deleted")
        .map((link) => [link.shortUrl, boxOf(link)]));
      update();
      return boxes;
    },

    /** @param {BulkAction} action */
    actOnAll: (action) => act(action, true),

    /** @param {Link} link One that may have left the list. */
    untick: (link) => ticked.delete(link.shortUrl),
  };
}
