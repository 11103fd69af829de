// The simple form at /, which makes links without a key.
import { find } from "./dom.js";
import { field, input } from "./form.js";
import { request } from "./http.js";
import { shortener } from "./shorten.js";

const expiry = input("expireAt", { type: "datetime-local", max: "9999-12-31T23:59" });

find(document, "h1")?.after(shortener({
  options: [field("Expires", expiry, "In your local time. Empty: never.")],
  async create({ url, expireAt }) {
    const json = { url, expireAt: expireAt ? new Date(expireAt) : undefined };
    return (await request("POST", "urls", { json })).json();
  },
}));
find(document, "[autofocus]")?.focus();
