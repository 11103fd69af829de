// Visits to all the links that the user may see, and the most visited links and tags.
/** @import { Context } from "./types.js" */
import { addressOf, linkAddress, remember } from "./address.js";
import { getStats } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { field, input } from "./form.js";
import { number } from "./format.js";
import { shortName } from "./link-parts.js";
import { region } from "./region.js";
import { firstDay, periodPicker, PERIODS, ranking } from "./visits.js";
import { emptyState, figures, heading } from "./widgets.js";

const TOP = 10;

/** @param {Context} context */
export function visitsScreen({ me, params }) {
  const daily = PERIODS.filter(({ hourly }) => !hourly);
  const picker = periodPicker(daily, params, () => report.reload());
  const tag = input("tag", {
    type: "search", value: params.get("tag"), placeholder: "Only this tag",
    change() {
      remember({ tag: tag.value });
      report.reload();
    },
  });

  /** @type {ReturnType<typeof region>} */
  const report = region(async () => {
    const { days } = picker.period;
    const from = days < Infinity && firstDay(days);
    const stats = await getStats({ from, tag: tag.value.trim(), limit: TOP });
    const isQuiet = stats.visits + stats.botVisits === 0;
    const links = stats.topLinks.map(({ link, visits }) => {
      return { label: h("a", { class: "name", href: linkAddress(link) }, shortName(link)), visits };
    });
    const tags = stats.topTags.map(({ name, visits }) => {
      return { label: h("a", { href: addressOf("visits", { tag: name, days }) }, name), visits };
    });
    return [
      h("div", { class: "card padded stack" },
        figures([["Visits", number(stats.visits)], ["Bots", number(stats.botVisits)],
          ["Links", number(stats.links)]]),
        isQuiet
          ? emptyState("chart", "No visits in this period", "A visit is counted within seconds.")
          : stats.series.length > 0 && chart(stats.series, false)),
      !isQuiet && h("div", { class: "rankings" },
        ranking("Top links", links, stats.visits, TOP),
        ranking("Top tags", tags, stats.visits, TOP)),
    ];
  }, "stack");

  return [
    heading("Visits", me.role === "author" ? `To the links of ${me.owner}.` : "To all links.",
      h("div", { class: "toolbar" }, field("Tag", tag, "", "bare"), picker.node)),
    report.node,
  ];
}
