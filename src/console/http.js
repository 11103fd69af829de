// Requests to the API, which lies beside the folder that this module came from.
/** @import { Query } from "./types.js" */
import { fetchWithNotice } from "./waiting.js";

const API = new URL("../api/v1/", import.meta.url);

/** @param {string} text As the API writes it, in lower case and without a full stop. */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

/** A failure with a message for the user, and perhaps the name of the field at fault. */
export class Problem extends Error {
  /** @param {string} message */
  constructor(message, field = "", status = 0) {
    super(sentence(message));
    this.field = field;
    this.status = status;
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function nullIfAbsent(error) {
  if (error instanceof Problem && error.status === 404) return null;
  throw error;
}

/**
 * Whether the same request could succeed later.
 * @param {unknown} error
 */
export function mayPass(error) {
  const status = error instanceof Problem ? error.status : 0;
  return status < 400 || status >= 500 || status === 429;
}

/**
 * Values that are empty, false or undefined are left out. A list repeats its name.
 * @param {Query} query
 */
export function paramsOf(query) {
  return new URLSearchParams(Object.entries(query).flatMap(
    ([name, values]) => [values].flat().filter(Boolean).map((value) => [name, String(value)])));
}

/**
 * @param {string} path
 * @param {Query} query
 */
export function apiAddress(path, query) {
  const url = new URL(path, API);
  url.search = String(paramsOf(query));
  return url;
}

/** @param {Response} response */
async function problemOf(response) {
  const { status, statusText, headers } = response;
  if (status === 429) {
    const seconds = headers.get("Retry-After") ?? "a few";
    return new Problem(`Too many requests. Try again in ${seconds} s.`, "", status);
  }
  if (headers.get("Content-Type") !== "application/problem+json") {
    return new Problem(`The web server answered ${status} ${statusText}`.trim(), "", status);
  }
  /** @type {{ detail: string, field?: string }} */
  const { detail, field } = await response.json();
  const cause = field ? detail.replace(`${field}: `, "") : detail;
  // The public form shows this to visitors, to whom the name of a setting means nothing.
  return new Problem(cause.replace("allowed_schemes", "the allowed schemes"), field, status);
}

/**
 * The cookie goes along only with a user: the name that it must be of, or "" for any.
 * @typedef {{ user?: string, query?: Query, json?: object, body?: Blob,
 *   headers?: Record<string, string>, signal?: AbortSignal }} Options
 */

/**
 * Resolves only to a success, and otherwise rejects with a Problem.
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 */
export async function request(method, path, { user, query = {}, json, body, headers, signal }) {
  const response = await fetchWithNotice(apiAddress(path, query), {
    method,
    signal,
    credentials: user === undefined ? "omit" : "same-origin",
    headers: {
      ...(user && { "Runnel-User": encodeURIComponent(user) }),
      ...(json && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: json ? JSON.stringify(json) : body,
  }).catch((reason) => {
    if (reason === "stop") throw new Problem("The server did not answer, but may still do this.");
    if (signal?.aborted) throw new Problem("The server does not answer.");
    throw new Problem("The server cannot be reached. Check the connection and try again.");
  });
  if (!response.ok) throw await problemOf(response);
  return response;
}
