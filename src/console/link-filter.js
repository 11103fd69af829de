// The search box and the filters above the list of links.
/** @import { Me } from "./types.js" */
import { h } from "./dom.js";
import { field, form, input, markError, select, valuesOf } from "./form.js";
import { Problem } from "./http.js";
import { icon } from "./icons.js";
import { HEALTH_CHOICES } from "./link-health.js";
import { STATES } from "./link-parts.js";
import { suggestingTags } from "./tag-suggestions.js";
import { badge, button } from "./widgets.js";

const TYPING_PAUSE_MS = 250;

/** The API takes 500 bytes of words. Of an address it takes more than a web server lets through. */
const WORDS_MAX_BYTES = 500, ADDRESS_MAX_BYTES = 2000;

const FOLDED = ["tag", "host", "owner", "team", "domain", "health"];
export const FILTER_PARAMS = ["q", "state", "sort", ...FOLDED];

/** @type {Record<string, string>} */
const LABELS = { q: "search", host: "target host" };

/** @param {Record<string, string>} filters */
export function filterBadges(filters) {
  const badges = Object.entries(filters)
    .map(([name, value]) => badge(`${LABELS[name] ?? name}: ${value}`, "clip"));
  return h("p", { class: "buttons" }, badges.length > 0 ? badges : badge("All links"));
}

/** @param {string} text Cut between characters, and not within a percent-encoded one. */
function searchable(text) {
  const room = new Uint8Array(/^\S+[./]\S+$/.test(text) ? ADDRESS_MAX_BYTES : WORDS_MAX_BYTES);
  const { read } = new TextEncoder().encodeInto(text, room);
  return read < text.length ? text.slice(0, read).replace(/(%\w{0,2})+$/, "") : text;
}

/**
 * @param {Me} me
 * @param {URLSearchParams} params
 */
function furtherFields(me, params) {
  /** @type {(name: string, placeholder?: string) => HTMLInputElement} */
  const text = (name, placeholder) => input(name, { value: params.get(name), placeholder });
  const isShared = me.role !== "author" || me.teams.length > 0;
  const domains = [["", "Any"], ...me.domains.map((host) => [host, host])];
  return h("div", { class: "fields" },
    field("Tag", suggestingTags(text("tag"))),
    field("Target host", text("host", "example.com")),
    (isShared || params.has("owner")) && field("Owner", text("owner")),
    (isShared || params.has("team")) && field("Team", text("team")),
    me.domains.length > 1
      && field("Domain", select("domain", domains, params.get("domain") ?? "")),
    field("Health", select("health", HEALTH_CHOICES, params.get("health") ?? "")));
}

/**
 * @param {Me} me
 * @param {URLSearchParams} params What to start with.
 * @param {() => void} changed
 */
export function linkFilter(me, params, changed) {
  const search = input("q", {
    type: "search", value: params.get("q"), placeholder: "Search links",
  });
  const states = Object.entries(STATES).map(([state, { label }]) => [state, label]);
  const state = select("state", [["", "Any state"], ...states], params.get("state") ?? "");
  const order = select("sort", [["", "Newest"], ["visits", "Most visited"]],
    params.get("sort") ?? "");
  const further = furtherFields(me, params);
  const toggle = button([icon("filter"), "Filters"], () => unfold(further.hidden));
  const searchField = field("Search", search, "", "bare search");

  // It does not wait for the list, so that what is typed meanwhile is searched for too.
  const node = form(() => void changed(),
    h("div", { class: "toolbar" },
      searchField, field("State", state, "", "bare"), field("Order", order, "", "bare"), toggle),
    further,
    h("button", { hidden: true }));

  /** @param {boolean} open */
  function unfold(open) {
    further.hidden = !open;
    toggle.ariaExpanded = String(open);
  }

  function clear() {
    for (const control of [search, state, ...further.querySelectorAll("input, select")]) {
      if ("value" in control) control.value = "";
    }
    search.focus();
    node.requestSubmit();
  }

  /** The filters that are set, as the API takes them, and the order. */
  function values() {
    const { sort, q = "", ...others } = valuesOf(node);
    const filters = Object.entries({ q: searchable(q.trim()), ...others })
      .map(([name, text]) => [name, text.trim()]).filter(([, text]) => text);
    return { filters: /** @type {Record<string, string>} */ (Object.fromEntries(filters)), sort };
  }

  /**
   * Shows the error if it is a filter's, and leaves the focus where the user is typing.
   * @param {unknown} error
   */
  function blame(error) {
    if (!(error instanceof Problem && error.field in valuesOf(node))) return false;
    if (further.contains(markError(node, error))) unfold(true);
    return true;
  }

  let timer = 0;
  node.addEventListener("submit", () => clearTimeout(timer));
  node.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => node.isConnected && node.requestSubmit(), TYPING_PAUSE_MS);
  });
  node.role = "search";
  searchField.append(icon("search"));
  unfold(FOLDED.some((name) => params.has(name)));
  return { node, clear, values, blame };
}
