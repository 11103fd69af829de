// The search box and the filters above the list of links.
/** @import { Child } from "./dom.js" */
/** @import { Me } from "./types.js" */
import { h } from "./dom.js";
import { field, form, input, select, valuesOf } from "./form.js";
import { icon } from "./icons.js";
import { STATES } from "./link-parts.js";
import { button } from "./widgets.js";

const TYPING_PAUSE_MS = 250;

/**
 * @param {Me} me
 * @param {URLSearchParams} params
 */
function furtherFields(me, params) {
  /** @type {(name: string, placeholder?: string) => HTMLElement} */
  const text = (name, placeholder) => input(name, { value: params.get(name), placeholder });
  const domains = [["", "Any"], ...me.domains.map((host) => [host, host])];
  return h("div", { class: "fields" },
    field("Tag", text("tag")),
    field("Target host", text("host", "example.com")),
    me.role !== "author" && field("Owner", text("owner")),
    me.domains.length > 1
      && field("Domain", select("domain", domains, params.get("domain") ?? "")));
}

/**
 * @param {Me} me
 * @param {URLSearchParams} params What to start with.
 * @param {() => void} changed
 * @param {Child} tool A further button.
 */
export function linkFilter(me, params, changed, tool) {
  const search = input("q", {
    type: "search", value: params.get("q"), placeholder: "Search links",
  });
  const states = Object.entries(STATES).map(([state, { label }]) => [state, label]);
  const state = select("state", [["", "Any state"], ...states], params.get("state") ?? "");
  const further = furtherFields(me, params);
  const toggle = button([icon("filter"), "Filters"], () => unfold(further.hidden));
  const searchField = field("Search", search, "", "bare search");

  // It does not wait for the list, so that what is typed meanwhile is searched for too.
  const node = form(() => void changed(),
    h("div", { class: "toolbar" }, searchField, field("State", state, "", "bare"), toggle, tool),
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

  let timer = 0;
  node.addEventListener("submit", () => clearTimeout(timer));
  node.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => node.isConnected && node.requestSubmit(), TYPING_PAUSE_MS);
  });
  node.role = "search";
  searchField.append(icon("search"));
  unfold(["tag", "host", "owner", "domain"].some((name) => params.has(name)));
  return { node, clear, values: () => valuesOf(node) };
}
