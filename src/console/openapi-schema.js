// JSON schemas and parameters in words: a list of members, in which nested objects fold away.
/** @import { Child } from "./dom.js" */
/** @import { Api, Member, Schema } from "./openapi.js" */
import { h } from "./dom.js";
import { flatten } from "./openapi.js";

const MOST_CHOICES_IN_SIGHT = 12;

/**
 * A fold whose content is made when it is first opened, so a schema may contain itself.
 * @param {Child | Child[]} summary
 * @param {() => Child | Child[]} build
 */
export function lazyFold(summary, build) {
  const node = h("details", {}, h("summary", {}, summary));
  node.addEventListener("toggle", () => node.append(h("div", { class: "stack" }, build())),
    { once: true });
  return node;
}

/** @param {unknown[]} values */
function codes(values) {
  return values.flatMap((value, index) => [index > 0 && ", ", h("code", {}, String(value))]);
}

/**
 * @param {Api} api
 * @param {Schema} schema Flattened.
 * @returns {string}
 */
function typeWords(api, { type, format, items, properties, oneOf, anyOf, enum: choices = [] }) {
  const parts = (oneOf ?? anyOf ?? []).map((part) => typeWords(api, flatten(api, part)));
  const names = [type ?? (properties ? "object" : [])].flat().map((name) => {
    if (name === "array" && items) return `array of ${typeWords(api, flatten(api, items))}`;
    return name === "string" && format ? format : name;
  });
  const ofChoices = type ? [] : choices.map((value) => value === null ? "null" : typeof value);
  return [...new Set([...names, ...parts, ...ofChoices])].join(" or ") || "any";
}

/**
 * @param {Api} api
 * @param {Schema} schema Flattened.
 */
function constraints(api, schema) {
  const { enum: all = [], examples } = { ...flatten(api, schema.items), ...schema };
  const choices = all.filter((value) => value !== null);
  /** @type {[string, unknown[]][]} */
  const facts = [
    ["One of", choices.length > MOST_CHOICES_IN_SIGHT ? [] : choices], ["Always", [schema.const]],
    ["At least", [schema.minimum]], ["At most", [schema.maximum]],
    ["Most characters", [schema.maxLength]], ["Most items", [schema.maxItems]],
    ["Default", [schema.default]], ["Such as", examples ?? []],
  ];
  return [
    h("p", { class: "hint" }, facts.flatMap(([label, values]) => (
      values[0] === undefined ? [] : [`${label}: `, ...codes(values), ". "]))),
    choices.length > MOST_CHOICES_IN_SIGHT
      && lazyFold(`One of ${choices.length} values`, () => h("p", {}, codes(choices))),
  ];
}

/**
 * What lies within a value, or within its items. Null if it is a plain one.
 * @param {Api} api
 * @param {Schema} schema Flattened.
 * @returns {(() => Child[]) | null}
 */
function contents(api, { items, properties = {}, required, additionalProperties, oneOf, anyOf }) {
  const forms = oneOf ?? anyOf;
  if (items) return contents(api, flatten(api, items));
  /** @type {Member[]} */
  const members = Object.entries(properties)
    .map(([name, schema]) => ({ name, schema, required: required?.includes(name) }));
  if (typeof additionalProperties === "object") {
    members.push({ name: "(any name)", schema: additionalProperties });
  }
  if (members.length === 0 && !forms) return null;
  members.sort((a, b) => Number(b.required ?? false) - Number(a.required ?? false));
  return () => [memberList(api, members), ...(forms ?? []).map((form, index) => lazyFold(
    `${index === 0 ? "Either" : "Or"} ${form.$ref?.split("/").pop() ?? typeWords(api, form)}`,
    () => schemaView(api, form)))];
}

/**
 * @param {Api} api
 * @param {Member[]} members
 */
export function memberList(api, members) {
  return h("ul", { class: "members" }, members.map((member) => {
    const schema = flatten(api, member.schema), within = contents(api, schema);
    return h("li", {},
      h("p", {}, h("code", { class: "name" }, member.name), " ", h("span", { class: "hint" },
        [typeWords(api, schema), member.in && `in the ${member.in}`, member.required && "required"]
          .filter(Boolean).join(", "))),
      h("div", { class: "stack tight" },
        h("p", {}, member.description ?? schema.description),
        constraints(api, schema),
        within && lazyFold(`Members of ${member.name}`, within)));
  }));
}

/**
 * A whole body, with its first level in sight.
 * @param {Api} api
 * @param {Schema} given
 * @returns {Child[]}
 */
export function schemaView(api, given) {
  const schema = flatten(api, given);
  const kind = schema.properties ? "" : `Its type is ${typeWords(api, schema)}.`;
  return [h("p", {}, [schema.description, kind].filter(Boolean).join(" ")),
    ...constraints(api, schema), ...contents(api, schema)?.() ?? []];
}
