// One operation of the API reference: who may call it, an example, and what it takes and gives.
/** @import { Child } from "./dom.js" */
/** @import { Api, Message, Operation } from "./openapi.js" */
import { addressOf } from "./address.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { resolve } from "./openapi.js";
import { curlCommand } from "./openapi-curl.js";
import { lazyFold, memberList, schemaView } from "./openapi-schema.js";
import { button, copy, toast } from "./widgets.js";

/** @type {Record<string, string>} By the values of x-access. */
const CALLERS = {
  public: "Anyone, without a key.",
  optional: "Anyone, though some uses take a key.",
  create: "Authors and admins, or anyone while anonymous_create is on.",
  read: "Any key or person, within the rights of their role.",
  write: "Authors and admins.",
  admin: "Admins.",
};

/**
 * A public operation can still demand a secret of its own.
 * @param {Api} api
 * @param {Operation} operation
 */
function callers(api, { "x-access": access, security }) {
  const [scheme = ""] = Object.keys(security[0] ?? {});
  const secret = access === "public" && api.components.securitySchemes[scheme]?.name;
  return secret ? `Whoever sends the secret in ${secret}.` : CALLERS[access] ?? access;
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
function section(title, ...content) {
  return h("div", { class: "stack tight" }, h("h3", {}, title), ...content);
}

/**
 * @param {Api} api
 * @param {Message} message Resolved.
 */
function messageView(api, { content = {}, headers = {} }) {
  const types = Object.keys(content).join(", ").replace("*/*", "a file of any type");
  return [
    h("p", { class: "hint" }, types && `Sent as ${types}.`),
    memberList(api, Object.entries(headers)
      .map(([name, header]) => ({ ...resolve(api, header), name, in: "header" }))),
    ...Object.values(content).flatMap(({ schema }) => schema ? schemaView(api, schema) : []),
  ];
}

/**
 * @param {Api} api
 * @param {[string, Message]} entry
 */
function replyView(api, [status, given]) {
  const reply = resolve(api, given);
  const words = [h("strong", {}, status === "default" ? "Otherwise" : status), " ",
    reply.description];
  return reply.content || reply.headers
    ? lazyFold(words, () => messageView(api, reply)) : h("p", {}, words);
}

/**
 * @param {Api} api
 * @param {Operation} operation
 */
export function operationView(api, operation) {
  const { operationId, description, parameters, requestBody, responses } = operation;
  const command = curlCommand(api, operation), body = requestBody && resolve(api, requestBody);
  const address = new URL(addressOf("api", { op: operationId }), location.href).href;
  /** @type {(label: string, text: string) => HTMLElement} */
  const copier = (label, text) => button([icon("copy"), label],
    () => copy(text).then(() => toast("Copied")), { class: "small" });

  return [
    h("p", {}, description),
    section("Who may call it", h("p", {}, callers(api, operation))),
    section("Example", h("pre", { tabindex: 0 }, h("code", {}, command)),
      h("div", { class: "buttons" },
        copier("Copy the command", command), copier("Copy a link to this", address))),
    parameters.length > 0 && section("Parameters", memberList(api, parameters)),
    body && section("Body", h("p", {}, body.description), messageView(api, body)),
    section("Replies", Object.entries(responses).map((entry) => replyView(api, entry))),
  ];
}
