// A person's own role, teams, password and sessions.
/** @import { Context } from "./types.js" */
import { sessionsCard, userDetails } from "./account-parts.js";
import { getUser } from "./accounts-api.js";
import { h } from "./dom.js";
import { askForPassword, passwordEvents, passwordTask } from "./password.js";
import { region } from "./region.js";
import { button, heading } from "./widgets.js";

/** @param {Context} context */
export function accountScreen({ me, signal }) {
  const sessions = sessionsCard(me.owner);
  const summary = region(async () => {
    const user = await getUser(me.owner);
    return h("section", { class: "card padded stack" },
      h("h2", {}, h("bdi", {}, user.name)),
      userDetails(user),
      h("div", { class: "buttons" }, button(passwordTask(user), () => askForPassword(user))));
  });

  for (const { reload } of [summary, sessions]) {
    passwordEvents.addEventListener("saved", reload, { signal });
  }
  return [heading("Your account", "Admins set your role and teams."), summary.node, sessions.node];
}
