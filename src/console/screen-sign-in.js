// Signing in: with a password, single sign-on, a key or an invitation.
/** @import { Child } from "./dom.js" */
import { checkInvitation, getSignInMethods, signIn } from "./accounts-api.js";
import { fill, find, h } from "./dom.js";
import { field, form, input, submit } from "./form.js";
import { mayPass, messageOf, Problem } from "./http.js";
import { onwardUrl, singleSignOnUrl } from "./onward.js";
import { newPassword, newPasswordFields, passwordInput } from "./password.js";
import { region } from "./region.js";
import { button } from "./widgets.js";

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {Child} foot
 */
function frame(title, content, foot) {
  return h("div", { class: "gate stack loose" },
    h("img", { class: "logo", src: "icon.svg", alt: "" }),
    h("h1", {}, title),
    h("div", { class: "card padded stack" }, content),
    foot);
}

/** @param {() => Promise<void>} signedIn */
function passwordForm(signedIn) {
  return form(({ name, password }) => signIn({ name, password }).then(signedIn),
    field("Name", input("name", {
      autocomplete: "username", spellcheck: "false", required: true, autofocus: true,
    })),
    field("Password", passwordInput("password", "current-password")),
    submit("Sign in"));
}

/** @param {() => Promise<void>} signedIn */
function keyForm(signedIn) {
  /** @param {Error} error */
  function blameKey({ message }) {
    throw new Problem(message, "key");
  }

  return form(({ key }) => signIn({ key: key?.trim() }).then(signedIn, blameKey),
    field("API key", passwordInput("key", "off")),
    submit("Sign in"));
}

function singleSignOn() {
  const place = h("div", { class: "stack" });
  getSignInMethods().then((methods) => methods.singleSignOn && fill(place,
    button("Sign in with single sign-on", () => location.assign(singleSignOnUrl())),
    h("p", { class: "or" }, "or")), () => {});
  return place;
}

/**
 * @param {string} reason Why the last session ended, if the user did not end it here.
 * @param {() => Promise<void>} signedIn
 */
export function signInScreen(reason, signedIn) {
  const place = h("div", {}, passwordForm(signedIn));
  let hasKey = false;

  const other = button("Sign in with a key", () => {
    hasKey = !hasKey;
    fill(place, hasKey ? keyForm(signedIn) : passwordForm(signedIn));
    fill(other, hasKey ? "Sign in with a password" : "Sign in with a key");
    find(place, "input")?.focus();
  }, { class: "quiet small" });

  const why = reason || (onwardUrl() && "This link is only for people who are signed in.");
  return frame("Sign in to Runnel",
    [h("p", { class: "notice", role: "alert" }, why), singleSignOn(), place, other],
    h("p", { class: "muted" }, "No password, or forgotten it? Ask an admin for an invitation."));
}

/**
 * @param {string} invitation
 * @param {() => Promise<void>} signedIn
 * @param {() => unknown} leave
 */
export function invitationScreen(invitation, signedIn, leave) {
  /** @param {{ name: string }} invited */
  function ask({ name }) {
    return form((values) => signIn({ invitation, password: newPassword(values) }).then(signedIn),
      field("Name", input("name", { value: name, autocomplete: "username", readonly: true }),
        "You will sign in with this name."),
      newPasswordFields(), submit("Save and sign in"));
  }

  const { node, loaded } = region(() => checkInvitation(invitation).then(ask, (error) => {
    if (mayPass(error)) throw error;
    return h("p", { class: "notice", role: "alert" }, messageOf(error));
  }));
  loaded.then(() => find(node, "[type=password]")?.focus());
  return frame("Choose your password",
    [node, button("Go on without this invitation", leave, { class: "quiet small" })], null);
}
