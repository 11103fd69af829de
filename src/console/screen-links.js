// The first screen: the shortener, and the list of links.
/** @import { Context, Link, Me, Page } from "./types.js" */
import { addressOf, currentAddress, followAddress } from "./address.js";
import { listLinks } from "./api.js";
import { banMatching } from "./ban.js";
import { replaceHostAction } from "./bulk-actions.js";
import { h } from "./dom.js";
import { apiAddress } from "./http.js";
import { icon } from "./icons.js";
import { linkCreator, PREFILLS } from "./link-creator.js";
import { FILTER_PARAMS, linkFilter } from "./link-filter.js";
import { checksOffNotice, mostFailingHost } from "./link-health.js";
import { linkRow } from "./link-row.js";
import { linkSelection } from "./link-selection.js";
import { restorePlace, savePlace } from "./list-place.js";
import { pager } from "./pager.js";
import { region } from "./region.js";
import { button, emptyState } from "./widgets.js";

const PAGE_LINKS = 20;

/**
 * @param {Me} me
 * @param {Record<string, string>} filters
 * @param {() => void} clearFilters
 */
function noLinks(me, filters, clearFilters) {
  const count = Object.keys(filters).length;
  if (count === 0) {
    return emptyState("link", "No links yet", me.role === "reader"
      ? "Links appear here as others make them."
      : "Paste a URL above and press Enter to make the first.");
  }
  if (count === 1 && filters.health === "broken") {
    return emptyState("check", "No broken links", "No link that you can see is known to be broken.",
      button("Show all links", clearFilters));
  }
  return emptyState("search", "No link matches", "q" in filters
    ? "Search looks at how codes begin, and at the words of titles, tags, notes and targets."
    : "No link that you can see passes these filters.",
  button("Clear the filters", clearFilters));
}

function cursorsInAddress() {
  return currentAddress().params.get("pages")?.split(" ") ?? [];
}

/** @param {Context} context */
export function linksScreen({ me, params, signal }) {
  let cursors = cursorsInAddress(), address = location.hash, loads = 0;

  const creator = me.role === "reader" ? null : linkCreator(me, params, () => show([]));
  const filter = linkFilter(me, params.has("create") ? new URLSearchParams() : params,
    () => show([]));
  const selection = linkSelection(me, changed);
  const csv = h("a", { class: "tool", download: true }, icon("download"), "Download CSV");
  const banButton = button([icon("ban"), "Disable all…"],
    async () => await banMatching(filter.values().filters) && changed(),
    { class: "quiet small", hidden: true });
  const brokenLinks = h("a", { class: "tool", href: addressOf("links", { health: "broken" }) },
    icon("unlink"), "Broken links");
  let failingHost = "";
  const mendButton = button([icon("edit"), "Replace host in all…"],
    () => selection.actOnAll(replaceHostAction(failingHost)),
    { class: "quiet small", hidden: true });
  const healthNotice = h("div", { hidden: true }, checksOffNotice(me));
  const topPager = pager("Pages", "line small", (pages) => show(pages, "pushState"));
  const footPager = pager("Pages, after the list", "pager", async (pages) => {
    await show(pages, "pushState");
    filter.node.scrollIntoView({ block: "nearest" });
    list.node.focus({ preventScroll: true });
  });

  function changed() {
    return Promise.all([list.reload(), creator?.refresh()]);
  }

  /** Back and Forward between pages keep the screen. Another filter builds it anew. */
  function follow() {
    address = location.hash;
    followAddress(() => show(cursorsInAddress()), [...FILTER_PARAMS, ...Object.keys(PREFILLS)],
      signal);
  }

  /**
   * @param {string[]} pages
   * @param {"replaceState" | "pushState"} step
   */
  async function show(pages, step = "replaceState") {
    if (signal.aborted) return;
    const { filters, sort } = filter.values();
    cursors = pages;
    history[step](null, "", addressOf("links", { ...filters, sort, pages: pages.join(" ") }));
    follow();
    await list.reload();
  }

  /**
   * @param {string | undefined} health That the list is filtered by.
   * @param {Link[]} items
   * @param {boolean} canEdit
   */
  function presentHealth(health, items, canEdit) {
    failingHost = mostFailingHost(items);
    brokenLinks.hidden = health === "broken";
    mendButton.hidden = health !== "broken" || !canEdit;
    healthNotice.hidden = !health || me.checksLinks;
  }

  /**
   * @param {Page<Link>} page
   * @param {ReturnType<typeof filter.values>} values
   */
  function present({ items, next }, { filters, sort }) {
    const focused = document.activeElement;
    const isFiltered = Object.keys(filters).length > 0;
    const boxes = selection.show(items, filters, cursors.length > 0 || Boolean(next));
    csv.href = apiAddress("urls", { format: "csv", ...filters, sort }).href;
    csv.hidden = items.length === 0;
    banButton.hidden = me.role !== "admin" || me.isConfined || !isFiltered || boxes.size === 0;
    presentHealth(filters.health, items, boxes.size > 0);
    for (const { update } of [topPager, footPager]) update(cursors, next, sort === "visits");
    if ([mendButton, banButton].some((tool) => tool === focused && tool.hidden)) list.node.focus();

    if (items.length === 0) return noLinks(me, filters, filter.clear);
    return h("ul", { class: "rows" }, items.map((link) => {
      return linkRow(me, link, boxes.get(link.shortUrl), () => {
        selection.untick(link);
        return changed();
      });
    }));
  }

  /** @type {ReturnType<typeof region>} */
  const list = region(async () => {
    const { filters, sort } = filter.values(), load = ++loads;
    const query = { ...filters, sort, cursor: cursors.at(-1), limit: PAGE_LINKS };
    const page = await listLinks(query).catch((error) => {
      if (load === loads && !filter.blame(error)) throw error;
      return { items: [], next: null };
    });
    if (load !== loads) return;

    // The last link of the last page has been deleted.
    if (page.items.length === 0 && cursors.length > 0) return void show(cursors.slice(0, -1));
    return present(page, { filters, sort });
  });

  follow();
  list.loaded.then(() => signal.aborted || restorePlace(list.node));
  signal.addEventListener("abort", () => savePlace(address, list.node));
  return [
    h("h1", { class: "unseen" }, "Links"),
    creator?.node ?? (params.has("url")
      && h("p", { class: "notice" }, "You are a reader, and so cannot make links.")),
    h("section", { class: "stack" }, filter.node, healthNotice,
      h("div", { class: "card" },
        h("div", { class: "list-head" }, selection.nodes,
          h("div", { class: "line grow" },
            h("a", { class: "tool", href: addressOf("tags") }, icon("tag"), "Tags"),
            brokenLinks, csv, mendButton, banButton),
          topPager.node),
        list.node, footPager.node)),
  ];
}
