// The bar above every screen, the second row of tabs for the admins' screens, and the footer.
/** @import { Me, Screen } from "./types.js" */
import { addressOf } from "./address.js";
import { h } from "./dom.js";
import { button } from "./widgets.js";

/** What stands for all screens that are under it, and leads to the first. */
export const ADMIN_TAB = "admin";

/** Screens that are under this have no tab, but a link below every screen. */
export const FOOTER = "footer";

/**
 * @param {{ path: string, title: string }} screen
 * @param {boolean} isCurrent
 */
function tab({ path, title }, isCurrent) {
  return h("a", { href: addressOf(path), "aria-current": isCurrent && "page" }, title);
}

/**
 * @param {Me} me
 * @param {Screen[]} screens Those that the user may see.
 * @param {Screen | undefined} screen
 * @param {() => unknown} signOut
 */
export function barOf(me, screens, screen, signOut) {
  const parent = screens.find(({ path }) => path === screen?.under) ?? screen;
  const adminScreens = screens.filter(({ under }) => under === ADMIN_TAB);
  const [first] = adminScreens, isAmongThem = parent?.under === ADMIN_TAB;
  const name = [h("bdi", { class: "title" }, me.owner), me.role];

  return [
    h("div", {},
      h("a", { class: "brand", href: "#/links" }, h("img", { src: "icon.svg", alt: "" }), "Runnel"),
      h("nav", { "aria-label": "Screens" },
        screens.map((other) => !other.under && tab(other, other === parent)),
        first && tab({ path: first.path, title: "Admin" }, isAmongThem)),
      h("p", { class: "user clip" }, me.isPerson
        ? h("a", { href: "#/account", title: "Your account" }, name) : name),
      // Without a session, it is a sign-on proxy that has signed the user in.
      me.session && button("Sign out", signOut, { class: "quiet small" })),
    isAmongThem && h("div", { class: "second" }, h("nav", { "aria-label": "Admin screens" },
      adminScreens.map((other) => tab(other, other === parent)))),
  ];
}

/**
 * @param {Screen[]} screens Those that the user may see.
 * @param {Screen | undefined} screen
 */
export function footerOf(screens, screen) {
  return screens.map((other) => other.under === FOOTER && tab(other, other === screen));
}
