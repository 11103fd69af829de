// The fields in which a person types a password, marked so that a password manager can help.
/** @import { User } from "./types.js" */
import { editUser } from "./accounts-api.js";
import { askDialog } from "./dialog.js";
import { h } from "./dom.js";
import { field, input } from "./form.js";
import { Problem } from "./http.js";
import { toast } from "./widgets.js";

const LEAST_CHARACTERS = 8;

/** Fires "saved" when the user has set or changed their own password. */
export const passwordEvents = new EventTarget();

/**
 * @param {string} name
 * @param {"current-password" | "new-password" | "off"} autocomplete
 */
export function passwordInput(name, autocomplete) {
  return input(name, { type: "password", autocomplete, required: true });
}

/** @returns {[HTMLElement, HTMLElement]} */
export function newPasswordFields() {
  return [
    field("New password", passwordInput("password", "new-password"),
      `At least ${LEAST_CHARACTERS} characters.`),
    field("New password again", passwordInput("again", "new-password")),
  ];
}

/** @param {Record<string, string>} values Of a form with those fields. */
export function newPassword({ password = "", again }) {
  if ([...password].length < LEAST_CHARACTERS) {
    throw new Problem(`Choose at least ${LEAST_CHARACTERS} characters.`, "password");
  }
  if (password !== again) throw new Problem("The two passwords differ.", "again");
  return password;
}

/** @param {User} user */
export function passwordTask({ hasPassword }) {
  return hasPassword ? "Change the password" : "Set a password";
}

/** @param {User} user The one who is signed in. */
export async function askForPassword(user) {
  const isSaved = await askDialog({ title: passwordTask(user), verb: "Save" },
    (values) => editUser(user.name,
      { password: newPassword(values), currentPassword: values.currentPassword }),
    // This tells a password manager whose password it is.
    input("name", { value: user.name, autocomplete: "username", hidden: true }),
    user.hasPassword
      && field("Current password", passwordInput("currentPassword", "current-password")),
    newPasswordFields(),
    h("p", { class: "hint" }, "This ends your sessions in other browsers. Your keys stay."));
  if (!isSaved) return;
  toast("Your password is saved.");
  passwordEvents.dispatchEvent(new Event("saved"));
}
