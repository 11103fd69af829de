// Reads the OpenAPI document: its operations, with references followed. Nothing here knows a route.
import { request } from "./http.js";

/**
 * @typedef {{ $ref?: string, description?: string }} Referable
 * @typedef {Referable & { type?: string | string[], format?: string, enum?: unknown[],
 *   const?: unknown, default?: unknown, examples?: unknown[], minimum?: number, maximum?: number,
 *   maxLength?: number, maxItems?: number, items?: Schema, required?: string[],
 *   properties?: Record<string, Schema>, additionalProperties?: Schema | boolean,
 *   allOf?: Schema[], oneOf?: Schema[], anyOf?: Schema[] }} Schema
 * @typedef {Referable & { name: string, in?: string, required?: boolean, schema?: Schema }} Member
 *   A parameter, a header or a member of an object.
 * @typedef {Referable & { content?: Record<string, { schema?: Schema, example?: unknown }>,
 *   headers?: Record<string, Member> }} Message The body of a request, or a reply.
 * @typedef {Record<string, unknown>[]} Security Alternatives, each with the names of its schemes.
 * @typedef {{ operationId: string, summary: string, description?: string, tags?: string[],
 *   "x-access": string, security?: Security, parameters?: Member[], requestBody?: Message,
 *   responses: Record<string, Message> }} Described
 * @typedef {Described & { method: string, path: string, security: Security,
 *   parameters: Member[] }} Operation
 * @typedef {{ servers: [{ url: string }], security: Security,
 *   paths: Record<string, Record<string, Described>>,
 *   components: { securitySchemes: Record<string, { scheme?: string, name?: string }> } }} Api
 */

/** @type {() => Promise<Api>} */
export const getApi = async () => (await request("GET", "openapi.json", { user: "" })).json();

/**
 * What stands beside a reference, such as a description, wins over what it refers to.
 * @template {Referable} Part
 * @param {Api} api
 * @param {Part} part
 * @returns {Part}
 */
export function resolve(api, part) {
  const { $ref, ...own } = part;
  if (!$ref) return part;
  const target = $ref.split("/").slice(1).reduce((parent, name) => parent[name], Object(api));
  return { ...resolve(api, target), ...own };
}

/**
 * The schema with its reference followed, and the members of its allOf made its own.
 * @param {Api} api
 * @param {Schema} schema
 * @returns {Schema}
 */
export function flatten(api, schema = {}) {
  const { allOf = [], ...own } = resolve(api, schema);
  return allOf.map((part) => flatten(api, part)).reduceRight((whole, part) => ({
    ...part, ...whole,
    properties: { ...part.properties, ...whole.properties },
    required: [...part.required ?? [], ...whole.required ?? []],
  }), own);
}

/**
 * By their first tag, in the order of the document.
 * @param {Api} api
 * @returns {Map<string, Operation[]>}
 */
export function operationGroups(api) {
  const groups = new Map();
  for (const [path, methods] of Object.entries(api.paths)) {
    for (const [method, described] of Object.entries(methods)) {
      const tag = described.tags?.[0] ?? "Other";
      groups.set(tag, [...groups.get(tag) ?? [], {
        security: api.security, ...described, method: method.toUpperCase(), path,
        parameters: (described.parameters ?? []).map((parameter) => resolve(api, parameter)),
      }]);
    }
  }
  return groups;
}
