// The key that the user signed in with. It stays in this tab, or in this browser if they ask.

// Instances under different paths of one origin share the storage.
const ITEM = `runnel:${new URL(".", import.meta.url).pathname}`;

/** Fires "end", whose detail is the reason to show. */
export const sessionEvents = new EventTarget();

export function sessionKey() {
  return sessionStorage.getItem(ITEM) ?? localStorage.getItem(ITEM) ?? "";
}

/**
 * @param {string} key
 * @param {boolean} lasting
 */
export function beginSession(key, lasting) {
  (lasting ? localStorage : sessionStorage).setItem(ITEM, key);
}

export function endSession(reason = "") {
  sessionStorage.removeItem(ITEM);
  localStorage.removeItem(ITEM);
  sessionEvents.dispatchEvent(new CustomEvent("end", { detail: reason }));
}

// Signing out in one tab signs out the others that relied on the same key.
addEventListener("storage", (event) => {
  if (event.key === ITEM && !sessionKey()) endSession();
});
