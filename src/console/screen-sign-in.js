// Asks for a key, and keeps it once the API has accepted it.
import { h } from "./dom.js";
import { checkbox, field, form, input, submit } from "./form.js";
import { Problem, request } from "./http.js";
import { beginSession } from "./session.js";

/**
 * @param {string} reason Why the last session ended, if the user did not end it.
 * @param {() => void} signedIn
 */
export function signInScreen(reason, signedIn) {
  /** @param {Record<string, string>} values */
  async function signIn({ key: typed = "", lasting }) {
    const key = typed.trim();
    if (!/^[!-~]+$/.test(key)) {
      throw new Problem("A key has only ASCII letters, digits and signs, and no spaces.", "key");
    }
    await request("GET", "me", { key }).catch((error) => {
      throw new Problem(error.message, "key");
    });
    beginSession(key, Boolean(lasting));
    signedIn();
  }

  const key = input("key", {
    type: "password", autocomplete: "current-password", required: true, autofocus: true,
  });
  return [h("div", { class: "gate stack loose" },
    h("img", { class: "logo", src: "icon.svg", alt: "" }),
    h("h1", {}, "Sign in to Runnel"),
    h("div", { class: "card padded stack" },
      h("p", { class: "notice", role: "alert" }, reason),
      form(signIn,
        field("API key", key), checkbox("lasting", "Stay signed in on this device"),
        submit("Sign in"))),
    h("p", { class: "muted" }, "No key yet? Ask an admin, or run on the server",
      h("code", {}, "runnel key create --owner NAME --role admin")))];
}
