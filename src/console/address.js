// The console's own addresses. They are fragments, which work under any base path.
/** @import { LinkKey, Query } from "./types.js" */
import { paramsOf } from "./http.js";

/**
 * @param {string} path
 * @param {Query} query
 */
export function addressOf(path, query = {}) {
  const params = String(paramsOf(query));
  return `#/${path}${params && "?"}${params}`;
}

/** @param {LinkKey} link */
export function linkAddress({ id, domain }) {
  return addressOf("link", { id, domain });
}

export function currentAddress() {
  const [, path = "", query] = /^#\/([^?]*)(.*)/.exec(location.hash) ?? [];
  return { path, params: new URLSearchParams(query) };
}

/**
 * Keeps a screen's choices in its address, for a reload, a bookmark or the Back button.
 * @param {Query} query
 */
export function remember(query) {
  const { path, params } = currentAddress();
  history.replaceState(null, "", addressOf(path, { ...Object.fromEntries(params), ...query }));
}
