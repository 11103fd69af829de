// Finds out who is signed in, and stands before the console's screens until somebody is.
/** @import { Child } from "./dom.js" */
/** @import { Me } from "./types.js" */
import { endSession, getMe, signIn } from "./accounts-api.js";
import { currentAddress } from "./address.js";
import { messageOf, Problem } from "./http.js";
import { goOnward, onwardUrl } from "./onward.js";
import { invitationScreen, signInScreen } from "./screen-sign-in.js";
import { sessionEvents, setSessionUser, tellOtherTabs } from "./session.js";
import { button, emptyState, toast } from "./widgets.js";

/** @param {unknown} error */
function nobodyIfUnknown(error) {
  if (error instanceof Problem && error.status === 401) return null;
  throw error;
}

/** Takes an invitation out of the address, and so out of the tab's history. */
function takeInvitation() {
  const [, kind, token] = /^(invitation|welcome)\/(.+)/.exec(currentAddress().path) ?? [];
  if (token) history.replaceState(null, "", "#/links");
  return token ? { token, needsPassword: kind === "invitation" } : null;
}

/**
 * @param {(me: Me) => void} admit Shows the screen that the address names.
 * @param {(title: string, build: () => Child | Child[]) => void} block Shows this instead.
 */
export function openGate(admit, block) {
  /** @type {Me | null | undefined} Null on the sign-in screen, undefined on the gate's others. */
  let shown;
  let latest = 0;

  /** @type {typeof block} */
  function interrupt(title, build) {
    latest++;
    shown = undefined;
    setSessionUser("");
    block(title, build);
  }

  /**
   * A screen stays, with what was typed into it, for as long as its user does.
   * @param {Me | null} me
   * @param {string} reason What to say if nobody is signed in.
   */
  function settle(me, reason, isFresh = false) {
    const before = shown, onward = onwardUrl();
    if (JSON.stringify(me) === JSON.stringify(before)) return;
    shown = me;
    setSessionUser(me?.owner ?? "");
    if (!me) return block("Sign in", () => signInScreen(reason, signedIn));
    if (onward) return block("Signed in", () => goOnward(onward, isFresh));
    if (before && before.owner !== me.owner) toast(`You are now signed in as ${me.owner}.`);
    admit(me);
  }

  async function start(reason = "", isFresh = false) {
    const turn = ++latest;
    try {
      const me = await getMe().catch(nobodyIfUnknown);
      if (turn === latest) settle(me, reason, isFresh);
    } catch (error) {
      if (turn !== latest || shown !== undefined) return;
      interrupt("Unavailable", () => emptyState("warning", "The console cannot start",
        messageOf(error), button("Try again", () => start())));
    }
  }

  function signedIn() {
    tellOtherTabs();
    shown = undefined;
    return start("The browser did not keep you signed in. Allow cookies for this site, and use "
      + "its https:// address if it has one.", true);
  }

  /** @param {string} invitation */
  async function welcome(invitation) {
    interrupt("Signing in", () => null);
    await signIn({ invitation }).then(signedIn, (error) => start(messageOf(error)));
  }

  /** Returns whether the address held one. */
  function followInvitation() {
    const { token, needsPassword } = takeInvitation() ?? {};
    if (!token) return false;
    if (!needsPassword) welcome(token);
    else interrupt("Choose a password", () => invitationScreen(token, signedIn, () => start()));
    return true;
  }

  async function signOut() {
    await endSession("current");
    tellOtherTabs();
    history.replaceState(null, "", "#/links");
    latest++;
    settle(null, "");
  }

  sessionEvents.addEventListener("doubt", (event) => {
    if (shown !== undefined) start(event instanceof CustomEvent ? event.detail : "");
  });
  if (!followInvitation()) start();
  return { followInvitation, signOut };
}
