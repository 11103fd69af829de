// What the screens of visits share: the choice of a period, and ranked lists.
/** @import { Child } from "./dom.js" */
import { remember } from "./address.js";
import { h } from "./dom.js";
import { number, percent } from "./format.js";
import { button, card } from "./widgets.js";

const DAY_MS = 86_400_000;
const RANKS_AT_FIRST = 6;

/** @typedef {{ label: string, days: number, hourly?: boolean }} Period */

/** @type {Period} */
const USUAL = { label: "30 days", days: 30 };

/** @type {Period[]} */
export const PERIODS = [
  { label: "Hourly", days: 2, hourly: true },
  { label: "7 days", days: 7 },
  USUAL,
  { label: "90 days", days: 90 },
  { label: "Year", days: 365 },
  { label: "All", days: Infinity },
];

/**
 * The date on which a period that ends today began.
 * @param {number} days
 */
export function firstDay(days) {
  return new Date(Math.max(0, Date.now() - (days - 1) * DAY_MS)).toISOString().slice(0, 10);
}

/**
 * @param {Period[]} periods
 * @param {URLSearchParams} params
 * @param {() => void} changed
 */
export function periodPicker(periods, params, changed) {
  const picker = {
    period: periods.find(({ days }) => String(days) === params.get("days")) ?? USUAL,
    node: h("div", { class: "segments", role: "radiogroup", "aria-label": "Period" }),
  };
  for (const period of periods) {
    const change = () => {
      picker.period = period;
      remember({ days: period.days });
      changed();
    };
    picker.node.append(h("label", {},
      h("input", { type: "radio", name: "period", checked: period === picker.period, change }),
      period.label));
  }
  return picker;
}

/**
 * @param {string} title
 * @param {{ label: Child | Child[], visits: number }[]} ranks Largest first.
 * @param {number} total What the percentages are of.
 */
export function ranking(title, ranks, total, shown = RANKS_AT_FIRST) {
  if (ranks.length === 0) return card(title, h("p", { class: "muted" }, "None in this period."));

  const rows = ranks.map(({ label, visits }, index) => {
    const row = h("li", { hidden: index >= shown },
      h("span", { class: "grow clip" }, label),
      h("span", {}, number(visits)),
      h("span", { class: "muted share" }, percent(visits / (total || 1))));
    row.style.setProperty("--share", `${100 * visits / (total || 1)}%`);
    return row;
  });
  const more = button(`Show all ${ranks.length}`, () => {
    for (const row of rows) row.hidden = false;
    more.remove();
  }, { class: "quiet small" });
  return card(title, h("ol", { class: "ranking" }, rows), ranks.length > shown && more);
}
