// Visits over time, as bars. The pointer or the arrow keys pick a bar, whose figures are spelt out.
/** @import { Point } from "./types.js" */
import { fill, h } from "./dom.js";
import { compact, counted } from "./format.js";

const BARS_MAX = 100;
const GRID_LINES = 4;

/** @typedef {{ from: Date, to: Date, visits: number, botVisits: number }} Bar */

/**
 * A long series is gathered into bars of whole weeks, counted back from its end.
 * @param {Point[]} series
 */
function barsOf(series) {
  const size = series.length > BARS_MAX ? 7 * Math.ceil(series.length / 7 / BARS_MAX) : 1;
  /** @type {Bar[]} */
  const bars = [];
  series.forEach(({ time, visits, botVisits }, index) => {
    const date = new Date(time);
    const bar = (series.length - index) % size !== 0 && bars.at(-1);
    if (!bar) return bars.push({ from: date, to: date, visits, botVisits });
    bar.to = date;
    bar.visits += visits;
    bar.botVisits += botVisits;
  });
  return bars;
}

/**
 * The least round number that, between grid lines, leaves room for the tallest bar.
 * @param {number} tallest
 */
function gridStep(tallest) {
  const least = Math.max(1, tallest / GRID_LINES);
  const unit = 10 ** Math.floor(Math.log10(least));
  const steps = [1, 1.5, 2, 3, 4, 5, 6, 8].map((times) => times * unit);
  return steps.find((step) => step >= least && Number.isInteger(step)) ?? 10 * unit;
}

/**
 * Hours are local. Days are counted in UTC, and in a zone further west would be misnamed.
 * @param {boolean} hourly
 * @param {boolean} long
 */
function timeFormat(hourly, long) {
  return new Intl.DateTimeFormat(undefined, hourly
    ? { weekday: "short", hour: "numeric", minute: "2-digit" }
    : { timeZone: "UTC", month: "short", day: "numeric", year: long ? "numeric" : undefined });
}

/**
 * @param {string} className
 * @param {number} share
 */
function segment(className, share) {
  const node = h("span", { class: className });
  node.style.height = `${100 * share}%`;
  return share > 0 && node;
}

/**
 * Lets the pointer and the keyboard choose among the plot's bars.
 * @param {HTMLElement} plot
 * @param {(index: number) => void} chosen Is given -1 for none.
 */
function makeChoosable(plot, chosen) {
  const last = plot.children.length - 1;
  let current = -1;

  /** @param {number} index */
  function choose(index) {
    if (index === current) return;
    plot.children[current]?.classList.remove("chosen");
    plot.children[index]?.classList.add("chosen");
    chosen(current = index);
  }

  [...plot.children].forEach((bar, index) => {
    bar.addEventListener("pointerenter", () => choose(index));
  });
  plot.addEventListener("mouseleave", () => choose(-1));
  plot.addEventListener("blur", () => choose(-1));
  plot.addEventListener("focus", () => current < 0 && choose(last));
  plot.addEventListener("keydown", (event) => {
    const { key } = event;
    const index = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[key];
    if (index === undefined) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(last, index)));
  });
}

/**
 * @param {Point[]} series
 * @param {boolean} hourly
 */
export function chart(series, hourly) {
  const bars = barsOf(series);
  const step = gridStep(Math.max(...bars.map((bar) => bar.visits + bar.botVisits)));
  const top = step * GRID_LINES;
  const times = timeFormat(hourly, bars.length < series.length);
  const caption = hourly ? "By the hour, in your local time" : "Days begin at midnight UTC";
  const readout = h("p", { class: "readout", "aria-live": "polite" }, caption);
  const plot = h("div", {
    class: "plot", tabindex: 0, role: "group",
    "aria-label": "Visits over time. The arrow keys read out each bar.",
  }, bars.map((bar) => h("div", {},
    segment("bots", bar.botVisits / top), segment("people", bar.visits / top))));

  makeChoosable(plot, (index) => {
    const bar = bars[index];
    fill(readout, !bar ? caption : [
      `${times.formatRange(bar.from, bar.to)}: `,
      h("strong", {}, counted(bar.visits, "visit")), `, ${counted(bar.botVisits, "bot")}`]);
  });

  const marks = new Set([0, 0.5, 1].map((at) => bars[Math.round(at * (bars.length - 1))]));
  return h("figure", { class: "chart" },
    h("div", { class: "scale", "aria-hidden": "true" },
      Array.from({ length: GRID_LINES + 1 }, (_, i) => h("span", {}, compact(top - i * step)))),
    plot,
    h("div", { class: "axis", "aria-hidden": "true" },
      [...marks].map((bar) => bar && h("span", {}, times.format(bar.from)))),
    h("figcaption", {}, readout,
      h("span", { class: "key people" }, "Visits"), h("span", { class: "key bots" }, "Bots")));
}
