// An operation as a curl command, with only what it requires. Words in capitals are to be replaced.
/** @import { Api, Member, Operation, Schema } from "./openapi.js" */
import { flatten, resolve } from "./openapi.js";

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} name Such as gateSecret, which becomes GATE_SECRET. */
const capitals = (name) => name.replace(/([a-z])(?=[A-Z])|-/g, "$1_").toUpperCase();

/**
 * @param {Api} api
 * @param {string} name
 * @param {Schema} [given]
 * @returns {unknown}
 */
function sample(api, name, given) {
  const schema = flatten(api, given), [type] = [schema.type].flat();
  const [choice] = schema.oneOf ?? schema.anyOf ?? [];
  const stated = schema.examples?.[0] ?? schema.default ?? schema.const ?? schema.enum?.[0];
  if (stated !== undefined) return stated;
  if (choice) return sample(api, name, choice);
  if (type === "array") return [sample(api, name, schema.items)];
  if (type === "integer" || type === "number") return schema.minimum ?? 1;
  if (type === "boolean") return true;
  if (type !== "object") return capitals(name);
  return Object.fromEntries((schema.required ?? [])
    .map((member) => [member, sample(api, member, schema.properties?.[member])]));
}

/**
 * The header of the first way to authenticate. Its secret comes from a variable of the shell.
 * @param {Api} api
 * @param {Operation} operation
 */
function credentials(api, { security }) {
  return Object.keys(security[0] ?? {}).map((name) => {
    const scheme = api.components.securitySchemes[name];
    const start = scheme?.scheme === "bearer" ? "Authorization: Bearer" : `${scheme?.name}:`;
    return `-H "${start} $${capitals(name)}"`;
  });
}

/**
 * @param {Api} api
 * @param {Operation} operation
 */
function body(api, { requestBody = {} }) {
  const [type, media] = Object.entries(resolve(api, requestBody).content ?? {})[0] ?? [];
  if (!media) return [];
  const value = media.example ?? sample(api, "body", media.schema);
  if (type === "application/json") {
    return [`-H ${quoted(`Content-Type: ${type}`)}`, `-d ${quoted(JSON.stringify(value))}`];
  }
  return type === "application/x-www-form-urlencoded"
    ? [`-d ${quoted(String(new URLSearchParams(Object(value))))}`] : ["--data-binary @FILE"];
}

/**
 * @param {Api} api
 * @param {Operation} operation
 */
export function curlCommand(api, operation) {
  /** @type {(place: string) => Member[]} */
  const required = (place) => operation.parameters.filter((p) => p.required && p.in === place);
  /** @type {(parameter: Member) => [string, string]} */
  const pair = ({ name, schema }) => [name, String(sample(api, name, schema))];

  const { method } = operation, query = String(new URLSearchParams(required("query").map(pair)));
  const path = operation.path.replace(/{(\w+)}/g, (_, name) => capitals(name));
  const url = `${api.servers[0].url}${path}${query && "?"}${query}`;
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}${quoted(url)}`,
    ...credentials(api, operation),
    ...required("header").map((header) => `-H ${quoted(pair(header).join(": "))}`),
    ...body(api, operation),
  ].join(" \\\n  ");
}
