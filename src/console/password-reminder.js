// A notice above the screens, for someone who came by a one-time link and could not sign in again.
/** @import { Me } from "./types.js" */
import { getUser } from "./accounts-api.js";
import { fill, h } from "./dom.js";
import { askForPassword, passwordEvents } from "./password.js";
import { button } from "./widgets.js";

export function passwordReminder() {
  const node = h("aside", { class: "reminder", "aria-label": "Reminder", hidden: true });
  let latest = 0;

  /** @param {Me | null} me Null while nobody is signed in. */
  async function check(me) {
    const turn = ++latest;
    node.hidden = true;

    // Without a session, it is a sign-on proxy that lets them in.
    const user = me?.isPerson && me.session && await getUser(me.owner).catch(() => null);
    if (turn !== latest || !user || user.hasPassword || user.oidcSubject) return;
    fill(node, h("div", { class: "notice" },
      h("p", {}, "You have no password yet. Set one, so that you can sign in again as ",
        h("bdi", {}, user.name), "."),
      h("div", { class: "buttons" },
        button("Set a password", () => askForPassword(user), { class: "small" }),
        button("Later", () => check(null), { class: "small" }))));
    node.hidden = false;
  }

  passwordEvents.addEventListener("saved", () => check(null));
  return { node, check };
}
