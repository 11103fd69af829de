// An entry of the audit log as a sentence, and a line of particulars.
/** @import { Child } from "./dom.js" */
/** @import { AuditEntry } from "./types.js" */
import { methodWords } from "./account-parts.js";
import { addressOf } from "./address.js";
import { h } from "./dom.js";
import { moment, withoutScheme } from "./format.js";

/** @type {Record<string, string>} What stands between the one who acted and the subject. */
const VERBS = {
  "user.create": "added", "user.edit": "changed", "user.delete": "deleted",
  "key.create": "issued the key", "key.edit": "lowered the role of the key",
  "key.revoke": "revoked the key", "sign-out": "ended a session of",
  "link.create": "created", "link.edit": "edited", "link.delete": "deleted",
  "link.free": "freed the code of", "link.ban": "banned", "link.erase": "erased",
  "link.sync": "synced by an import",
  "plan.set": "set the plan", "plan.delete": "deleted the plan",
  "webhook.create": "made a webhook for", "webhook.edit": "changed a webhook for",
  "webhook.secret": "replaced the secret of a webhook for",
  "webhook.delete": "deleted a webhook for",
  "assignment.set": "put a client on a plan under",
  "assignment.delete": "took a client off its plan under",
};

/** @type {Record<string, string>} The fields of links whose names are not plain words. */
const LINK_FIELDS = {
  url: "target", expireAt: "expiry", validFrom: "start", maxVisits: "visit limit",
  hasPassword: "password", redirectStatus: "redirect", disabled: "state", banned: "ban",
  forwardQuery: "passing the query string on", forwardPath: "passing the path on",
  furtherCodes: "further codes", confirm: "asking visitors to confirm",
};

/** @param {string} text */
const named = (text) => h("bdi", { class: "name" }, text);

/** @param {AuditEntry} entry */
function userVerb({ action, details }) {
  if (action !== "user.edit" || Object.keys(details).length !== 1) return null;
  if (details.disabled !== undefined) return details.disabled ? "disabled" : "enabled";
  if (details.invitationExpiresAt) return "made an invitation for";
  return details.hasPassword ? "set the password of" : null;
}

/** @param {AuditEntry} entry */
function subjectOf({ action, subject, details }) {
  /** @type {(href: string, text: string) => Child} */
  const linked = (href, text) => h("a", { href }, h("bdi", {}, text));
  const name = subject ?? "";

  if (action.startsWith("link.")) {
    return linked(addressOf("links", { q: name }), withoutScheme(name));
  }
  return action.startsWith("webhook.")
    ? linked(addressOf("webhook", { webhook: name }), details.host ?? name) : named(name);
}

/**
 * @param {AuditEntry} entry
 * @returns {Child[]}
 */
export function auditSentence(entry) {
  const { by, action, details } = entry, subject = entry.subject ?? "";
  const actor = by ? named(by) : "Someone";

  if (action === "sign-in") return [actor, ` signed in ${methodWords(details.method ?? "")}`];
  if (action === "sign-in.refused") {
    return ["Someone failed to sign in as ", subject ? named(subject) : "an unknown name"];
  }
  if (action === "sign-out" && (by === subject || by?.startsWith(`${subject} (key `))) {
    return [actor, " signed out"];
  }
  if (action === "user.edit" && by === subject && details.invitationExpiresAt === null) {
    return [actor, details.hasPassword ? " chose a password" : " accepted an invitation"];
  }
  return [actor, ` ${userVerb(entry) ?? VERBS[action] ?? action} `, subjectOf(entry)];
}

/** @param {AuditEntry} entry */
export function auditParticulars({ action, subject, details }) {
  const { owner, role, teams, email, label, expireAt, domains, browser, previous = {} } = details;
  const isEdit = action === "user.edit";
  const changed = Object.keys(previous).map((name) => LINK_FIELDS[name] ?? name);
  return [
    browser,
    owner && `Owner: ${owner}`,
    role && `Role: ${role}`,
    teams && (isEdit || teams.length > 0) && `Teams: ${teams.join(", ") || "none"}`,
    (email || (isEdit && email === null)) && `Email: ${email ?? "none"}`,
    isEdit && "oidcSubject" in details && "Single sign-on changed",
    isEdit && details.disabled !== undefined && Object.keys(details).length > 1
      && (details.disabled ? "Disabled" : "Enabled"),
    isEdit && details.hasPassword === false && "Password removed",
    details.key && `Client: ${details.key}`,
    action.startsWith("webhook.") && `Id: ${subject}`,
    action === "webhook.edit" && `State: ${details.disabled ? "disabled" : "enabled"}`,
    details.plan && `Plan: ${details.plan}`,
    label && `Label: ${label}`,
    expireAt && `Expires ${moment(expireAt)}`,
    domains && domains.length > 0 && `Only for ${domains.join(", ")}`,
    /edit|sync/.test(action) && changed.length > 0 && `Changed: ${changed.join(", ")}`,
  ].map((text) => text && h("bdi", {}, text));
}
