// The API's routes for people, their sessions and the audit log.
/** @import * as T from "./types.js" */
import { ask, send } from "./api.js";
import { Problem, request } from "./http.js";

const LAST_ADMIN = "This is the only admin who can sign in. First make someone else an admin, and "
  + "have them accept their invitation.";
const STALE_INVITATION = "This invitation has been used or has expired. Ask an admin for another.";

/**
 * Puts a refusal into words for someone who has never seen the API.
 * @param {unknown} error
 */
function reword(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.field === "invitation") error.message = STALE_INVITATION;
  if (error.field === "currentPassword") error.message = "This is not your password.";
  if (error.status === 409 && error.field === "name") error.message = "Someone has this name.";
  if (error.status === 409 && error.message.includes("other admin")) error.message = LAST_ADMIN;
  throw error;
}

/** @param {string} name */
const userPath = (name) => `users/${encodeURIComponent(name)}`;

/** @type {() => Promise<T.Me>} Whoever it is, and not only the user who is shown. */
export const getMe = async () => (await request("GET", "me", { user: "" })).json();

/** @type {() => Promise<{ singleSignOn: boolean }>} */
export const getSignInMethods = async () =>
  (await request("GET", "sign-in-methods", { user: "" })).json();

/** @type {(json: object) => Promise<unknown>} */
export const signIn = (json) => request("POST", "sessions", { user: "", json }).catch(reword);

/** @type {(invitation: string) => Promise<{ name: string }>} */
export const checkInvitation = (invitation) =>
  request("POST", "invitations/check", { user: "", json: { invitation } })
    .then((reply) => reply.json(), reword);

/** @type {(name: string) => Promise<{ items: T.Session[] }>} */
export const listSessions = (name) => ask("GET", "sessions", { query: { name } });

/** @type {(id: string) => Promise<unknown>} */
export const endSession = (id) => send("DELETE", `sessions/${encodeURIComponent(id)}`, {});

/** Reads every page. */
export async function listUsers() {
  /** @type {T.User[]} */
  const users = [];
  for (let cursor = ""; ;) {
    /** @type {T.Page<T.User>} */
    const { items, next } = await ask("GET", "users", { query: { limit: 1000, cursor } });
    users.push(...items);
    if (!next) return users;
    cursor = next;
  }
}

/** @type {(name: string) => Promise<T.User>} */
export const getUser = (name) => ask("GET", userPath(name), {});

/** @type {(json: object) => Promise<T.User>} */
export const createUser = (json) => ask("POST", "users", { json }).catch(reword);

/** @type {(name: string, json: object) => Promise<T.User>} */
export const editUser = (name, json) => ask("PATCH", userPath(name), { json }).catch(reword);

/** @type {(name: string) => Promise<T.User>} */
export const inviteUser = (name) => ask("POST", `${userPath(name)}/invitation`, {});

/** @type {(name: string) => Promise<unknown>} */
export const deleteUser = (name) => send("DELETE", userPath(name), {}).catch(reword);

/** @type {(query: T.Query) => Promise<T.Page<T.AuditEntry>>} */
export const getAudit = (query) => ask("GET", "audit", { query });
