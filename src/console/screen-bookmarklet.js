// Offers a bookmark that opens the shortener with the address and title of the page in view.
import { addressOf } from "./address.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, card, copy, heading, toast } from "./widgets.js";

const TITLE_CHARACTERS = 200;

/** It runs in the other page, so it holds no secret, and gives that page no hold on the new tab. */
function bookmarklet() {
  const screen = new URL(addressOf("links"), new URL(".", import.meta.url)).href;
  const page = `{url:location.href,title:document.title.slice(0,${TITLE_CHARACTERS})}`;
  const script = `void open(${JSON.stringify(`${screen}?`)}+new URLSearchParams(${page}),`
    + '"_blank","noopener,noreferrer")';
  return `javascript:${encodeURI(script)}`;
}

export function bookmarkletScreen() {
  const href = bookmarklet();
  /** @param {Event} event */
  function click(event) {
    event.preventDefault();
    toast("Drag it to your bookmarks bar, and click it there.");
  }

  return [
    heading("Bookmarklet", "Shorten the page that you are reading, from your browser's bookmarks."),
    card("Add it to your browser",
      h("p", {}, "Drag this button to the bookmarks bar. On any page, it then opens the console "
        + "with that page's address and title filled in. No link is made until you press Shorten."),
      h("p", {}, h("a", { class: "download", href, click }, icon("link"), "Shorten with Runnel"))),
    card("On a phone, or without a mouse",
      h("p", {}, "Bookmark any page, edit that bookmark, and paste this code as its address."),
      h("p", {}, button([icon("copy"), "Copy the code"],
        () => copy(href).then(() => toast("Copied"))))),
  ];
}
