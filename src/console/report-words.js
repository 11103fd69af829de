// What a report says in words: why it is empty, and what its numbers leave out.
/** @import { Choice, Me, Report } from "./types.js" */
import { daysText } from "./days.js";
import { includesToday, isAllTime, usualInterval } from "./report-choice.js";
import { viewerZone } from "./zone.js";

const allOf = new Intl.ListFormat("en");

/**
 * @param {Choice["scope"]} scope
 * @returns {[title: string, text: string]}
 */
function whyNoLinks({ tag = [], owner, domain }) {
  const tags = allOf.format(tag.map((name) => `“${name}”`));
  const conditions = [
    tag.length > 0 && `has the ${tag.length > 1 ? "tags" : "tag"} ${tags}`,
    owner && `belongs to “${owner}”`,
    domain && `is on ${domain}`,
  ].flatMap((condition) => condition || []);
  return conditions.length > 0
    ? [`No link ${allOf.format(conditions)}`, "Check the spelling, or remove the filter."]
    : ["No links yet", "Their visits will appear here."];
}

/**
 * Why there is no chart.
 * @param {Me} me
 * @param {Choice} choice
 * @param {Report} report
 * @returns {[title: string, text: string]}
 */
export function whyEmpty(me, choice, report) {
  const { visits, botVisits } = isAllTime(choice) && report.allTime || report;
  if (report.links === 0) return whyNoLinks(choice.scope);
  if (Object.keys(choice.details).length > 0) {
    return ["No visits match these filters", "Remove a filter, or choose a longer period."];
  }
  if (visits + botVisits > 0) {
    return ["These visits have no dates", "They were imported as totals, or their days are gone."];
  }
  return ["No visits in this period",
    me.countsVisits ? "A visit is counted within seconds." : "New visits will not appear either."];
}

/**
 * @param {Choice} choice
 * @param {string} day
 */
function partialNote({ details }, day) {
  const filters = Object.keys(details).length > 0 ? "missed by the filters, or " : "";
  return `Up to ${daysText(day)}, some visits were stored in less detail. `
    + `They may be ${filters}shown up to a day early or late.`;
}

/**
 * @param {Choice} choice
 * @param {Report} report
 */
export function comparedWith(choice, { previous }) {
  if (!previous?.from || !previous.to) return "";
  return `Compared with ${daysText(previous.from, previous.to)}.`
    + (includesToday(choice) ? " Today is not over yet." : "");
}

/**
 * @param {Me} me
 * @param {Choice} choice
 * @param {Report} report
 */
export function notesOn(me, choice, report) {
  const partialUntil = report.partialUntil ?? report.previous?.partialUntil;
  return [
    !me.countsVisits && "Counting is turned off on this server, so new visits are not recorded."
      + (me.role === "admin" ? " The setting count_visits turns it on." : ""),
    report.timeZone !== viewerZone
      && `The server does not know your time zone, ${viewerZone}, so days and hours are in UTC.`,
    usualInterval(choice) === "hour" && report.interval !== "hour"
      && "The time of day is no longer kept for this period, so it is shown by day.",
    partialUntil && partialNote(choice, partialUntil),
  ].flatMap((note) => note || []);
}

/** @param {Me} me */
export function noCountriesNote({ role }) {
  return "This server has no source of countries, so it cannot tell where new visitors are."
    + (role === "admin" ? " The setting country_database or country_header gives it one." : "");
}
