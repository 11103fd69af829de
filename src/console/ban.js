// An admin disables every link that a filter finds, after seeing what a dry run matches.
/** @import { Ban } from "./types.js" */
import { ban } from "./api.js";
import { askDialog } from "./dialog.js";
import { h } from "./dom.js";
import { counted, number } from "./format.js";
import { shortName, targetText } from "./link-parts.js";
import { badge, toast } from "./widgets.js";

/** @type {Record<string, string>} */
const LABELS = { q: "search", host: "target host" };

/** @param {Ban} trial */
function sampleOf({ matched, sample }) {
  return h("ul", { class: "sample", tabindex: 0, "aria-label": "The newest of them" },
    sample.map((link) => h("li", {},
      h("p", { class: "name clip" }, shortName(link)),
      h("p", { class: "muted clip" }, targetText(link)))),
    matched > sample.length
      && h("li", { class: "muted" }, `and ${number(matched - sample.length)} more`));
}

/** @param {Record<string, string>} fields */
export async function banMatching(fields) {
  const filter = Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim()));
  const trial = await ban(filter, true);
  const links = counted(trial.matched, "link");
  if (trial.matched === 0) return toast("No link matches");

  await askDialog({ title: `Disable ${links}?`, verb: `Disable ${links}`, danger: true },
    async () => toast(`Disabled ${counted((await ban(filter, false)).matched, "link")}`),
    h("p", { class: "buttons" }, Object.entries(filter).map(([name, value]) => {
      return badge(`${LABELS[name] ?? name}: ${value}`);
    })),
    h("p", {}, "Nothing has changed yet. These links will stop working at once, ",
      "and only an admin can enable them again, one by one."),
    sampleOf(trial));
}
