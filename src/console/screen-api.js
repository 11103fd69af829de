// The reference of the API. Its address holds the search as q, and the open operation as op.
/** @import { Api, Operation } from "./openapi.js" */
/** @import { Context } from "./types.js" */
import { currentAddress, remember } from "./address.js";
import { find, h, setText } from "./dom.js";
import { field, input } from "./form.js";
import { counted } from "./format.js";
import { apiAddress } from "./http.js";
import { icon } from "./icons.js";
import { getApi, operationGroups } from "./openapi.js";
import { operationView } from "./openapi-operation.js";
import { lazyFold } from "./openapi-schema.js";
import { region } from "./region.js";
import { badge, heading } from "./widgets.js";

/** @type {Record<string, string>} */
const TONES = { GET: "info", DELETE: "bad" };

/**
 * @param {Api} api
 * @param {Operation} operation
 * @param {AbortSignal} signal
 */
function operationRow(api, operation, signal) {
  const { operationId, method, path, summary, description, tags, parameters } = operation;
  const fold = lazyFold([
    badge(method, TONES[method] ?? "good"),
    h("code", { class: "name" }, path), h("span", { class: "muted" }, summary),
  ], () => operationView(api, operation));

  fold.addEventListener("toggle", () => {
    if (signal.aborted) return;
    if (fold.open) remember({ op: operationId });
    else if (currentAddress().params.get("op") === operationId) remember({ op: "" });
  });
  const text = [operationId, method, path, summary, description, tags,
    parameters.map(({ name }) => name)].join(" ").toLowerCase();
  return { operationId, text, fold, node: h("li", { class: "operation" }, fold) };
}

/**
 * @param {Api} api
 * @param {AbortSignal} signal
 */
function groupsOf(api, signal) {
  return [...operationGroups(api)].map(([tag, operations]) => {
    const rows = operations.map((operation) => operationRow(api, operation, signal));
    const node = h("section", { class: "stack tight" },
      h("h2", {}, tag), h("ul", { class: "card rows" }, rows.map((row) => row.node)));
    return { rows, node };
  });
}

/** @param {Context} context */
export function apiScreen({ params, signal }) {
  /** @type {ReturnType<typeof groupsOf>} */
  let groups = [];
  const rows = () => groups.flatMap((group) => group.rows);
  const count = h("p", { class: "hint", role: "status" });
  const search = input("q", {
    type: "search", value: params.get("q"), placeholder: "Search operations",
    input() {
      remember({ q: search.value });
      filter();
    },
  });
  const searchField = field("Search", search, "", "bare search");
  searchField.append(icon("search"));

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { node, text } of rows()) node.hidden = !words.every((word) => text.includes(word));
    for (const group of groups) group.node.hidden = group.rows.every(({ node }) => node.hidden);
    setText(count, counted(rows().filter(({ node }) => !node.hidden).length, "operation"));
  }

  function openNamed() {
    const fold = rows().find(({ operationId }) => operationId === params.get("op"))?.fold;
    if (!fold || signal.aborted) return;
    fold.addEventListener("toggle", () => fold.scrollIntoView(), { once: true });
    fold.open = true;
    find(fold, "summary")?.focus();
  }

  const list = region(async () => {
    groups = groupsOf(await getApi(), signal);
    filter();
    return groups.map(({ node }) => node);
  }, "stack loose");
  list.loaded.then(openNamed);

  return [
    heading("API reference",
      "In the examples, $KEY is an API key, and other words in capitals are yours to fill in.",
      h("a", { class: "download", href: apiAddress("openapi.json", {}).href, download: true },
        icon("download"), "OpenAPI")),
    h("div", { class: "stack tight", role: "search" },
      h("div", { class: "toolbar" }, searchField), count),
    list.node,
  ];
}
