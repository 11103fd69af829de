// A link's fields as form controls, and the controls' text as the API's members.
/** @import { Link, Me } from "./types.js" */
import { checkbox, field, input, select, textArea } from "./form.js";
import { localInput } from "./format.js";

const STATUSES = [
  ["", "The server's default"],
  ["302", "302, temporary"],
  ["307", "307, temporary"],
  ["301", "301, permanent"],
  ["308", "308, permanent"],
];

/**
 * A tag that holds a comma or a quote stands in quotes, as in a CSV file.
 * @param {string[]} tags
 */
function joinTags(tags) {
  return tags.map((tag) => (/[,"]/.test(tag) ? `"${tag.replaceAll('"', '""')}"` : tag)).join(", ");
}

/** @param {string} text */
function splitTags(text) {
  return [...text.matchAll(/\s*"((?:[^"]|"")*)"\s*(?=,|$)|[^,]+/g)]
    .map(([plain, quoted]) => (quoted?.replaceAll('""', '"') ?? plain).trim())
    .filter(Boolean);
}

/**
 * @param {string} name
 * @param {string | null | undefined} time
 */
function timeInput(name, time) {
  const value = time && localInput(time);
  return input(name, { type: "datetime-local", max: "9999-12-31T23:59", value });
}

/**
 * The fields that only a new link has.
 * @param {Me} me
 */
export function nameFields({ domains }) {
  return [
    field("Custom code", input("alias", { spellcheck: "false" }), "Empty: a random one."),
    domains.length > 1 && field("Domain", select("domain", domains.map((host) => [host, host]))),
  ];
}

/**
 * The fields that can be changed later, except the target.
 * @param {Me} me
 * @param {Link} [link]
 */
export function optionFields(me, link) {
  const password = input("password", { type: "password", autocomplete: "new-password" });
  const maxVisits = input("maxVisits", { type: "number", min: 1, value: link?.maxVisits });
  const owner = input("owner", {
    value: link?.owner, required: Boolean(link?.owner), placeholder: !link && me.owner,
  });
  return [
    field("Title", input("title", { value: link?.title, autocapitalize: "sentences" })),
    field("Tags", input("tags", { value: joinTags(link?.tags ?? []) }), "Separated by commas."),
    field("Starts", timeInput("validFrom", link?.validFrom), "In your local time."),
    field("Expires", timeInput("expireAt", link?.expireAt), "In your local time."),
    field("Visit limit", maxVisits, "1 makes a one-time link."),
    field("Password", password, link?.hasPassword ? "Empty: keep the present one." : ""),
    field("Redirect", select("redirectStatus", STATUSES, String(link?.redirectStatus ?? ""))),
    me.role === "admin" && field("Owner", owner),
    field("Notes", textArea("notes", link?.notes), "Visitors never see them.", "wide"),
    checkbox("forwardQuery", "Pass the visitor's query string on", link?.forwardQuery),
    link?.hasPassword && checkbox("dropPassword", "Remove the password"),
  ];
}

/** @type {Record<string, (text: string) => unknown>} */
const READERS = {
  tags: splitTags,
  validFrom: (text) => new Date(text),
  expireAt: (text) => new Date(text),
  maxVisits: Number,
  redirectStatus: Number,
  forwardQuery: Boolean,
  password: String,
};

/**
 * Only what differs from before, so that an edit leaves alone a past expiry, a time's seconds and
 * what someone else changed meanwhile. An emptied field becomes null, which clears it.
 * @param {Record<string, string>} values
 * @param {Record<string, string>} before
 */
export function membersOf({ dropPassword, ...values }, before = {}) {
  /** @type {Record<string, unknown>} */
  const members = dropPassword ? { password: null } : {};
  for (const name of Object.keys({ ...before, ...values })) {
    const text = values[name] ?? "";
    const read = READERS[name] ?? (() => text.trim() || null);
    if (text !== (before[name] ?? "")) members[name] = text ? read(text) : null;
  }
  return members;
}
