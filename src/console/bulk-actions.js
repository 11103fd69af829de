// What a user can do to the selected links.
/** @import { Child } from "./dom.js" */
/** @import { Me } from "./types.js" */
import { listUsers } from "./accounts-api.js";
import { splitList } from "./comma-list.js";
import { fill, find, h, setText } from "./dom.js";
import { field, input } from "./form.js";
import { Problem } from "./http.js";
import { teamField } from "./link-fields.js";
import { tagsInput } from "./tag-suggestions.js";

/**
 * @typedef {object} BulkAction
 * @property {string} label
 * @property {string} title
 * @property {(values: Record<string, string>) => object} changeOf The members of the request.
 * @property {() => Child[]} [fields]
 * @property {string} [note]
 * @property {string} [verb]
 * @property {boolean} [danger]
 */

/** @type {BulkAction} */
const TAGS = {
  label: "Tag…", title: "Add or remove tags",
  fields: () => [field("Add tags", tagsInput("addTags"), "Separated by commas."),
    field("Remove tags", tagsInput("removeTags"))],
  changeOf(values) {
    const lists = Object.entries(values).filter(([, text]) => splitList(text).length > 0);
    if (lists.length === 0) throw new Problem("Name a tag to add or to remove", "addTags");
    return Object.fromEntries(lists.map(([name, text]) => [name, splitList(text)]));
  },
};

/**
 * Suggests people. Any name can own links, as those of keys do, so another only gets a remark.
 * @param {Me} me
 */
function newOwnerField(me) {
  const control = input("owner", { required: true, pattern: ".*\\S.*" });
  const box = field("New owner", control, "", "wide");
  if (!me.managesAccounts) return box;

  // This is only a help, so its failure is not worth a message.
  listUsers().then((users) => {
    const options = h("datalist", { id: `${control.id}-people` }), hint = find(box, ".hint");
    fill(options, users.filter(({ disabled }) => !disabled)
      .map(({ name }) => h("option", { value: name })));
    box.append(options);
    control.setAttribute("list", options.id);

    function remark() {
      const typed = control.value.trim(), user = users.find(({ name }) => name === typed);
      const text = user?.disabled ? "This person is disabled."
        : user?.role === "reader" ? "This person is a reader, and cannot edit links."
          : typed && !user ? "Nobody under People has this name." : "";
      if (hint) setText(hint, text);
    }
    control.addEventListener("input", remark);
    remark();
  }, () => {});
  return box;
}

/**
 * @param {string} oldHost To suggest.
 * @returns {BulkAction}
 */
export function replaceHostAction(oldHost = "") {
  return {
    label: "Replace host…", title: "Move the targets to another host",
    note: "This changes targets and the destinations of rules. Subdomains are left alone.",
    fields: () => [
      field("Old host",
        input("from", { required: true, placeholder: "old.example.com", value: oldHost })),
      field("New host", input("to", { required: true, placeholder: "new.example.com" }))],
    changeOf: ({ from, to }) => ({ replaceHost: { from: from?.trim(), to: to?.trim() } }),
  };
}

/**
 * Those that the user's role allows.
 * @param {Me} me
 * @returns {BulkAction[]}
 */
export function bulkActions(me) {
  const isAdmin = me.role === "admin";
  /** @type {BulkAction} */
  const handOver = {
    label: "Set owner…", title: "Hand the links over",
    fields: () => [newOwnerField(me)],
    changeOf: ({ owner }) => ({ set: { owner: owner?.trim() } }),
  };
  /** @type {BulkAction} */
  const team = {
    label: "Set team…", title: "Share the links with a team",
    fields: () => [teamField(me)],
    changeOf: ({ team }) => ({ set: { team: team?.trim() || null } }),
  };
  return [
    TAGS,
    ...isAdmin ? [handOver] : [],
    ...isAdmin || me.teams.length > 0 ? [team] : [],
    replaceHostAction(),
    {
      label: "Enable…", title: "Enable the links", verb: "Enable",
      note: isAdmin ? "This also lifts their bans." : "",
      changeOf: () => ({ set: { disabled: false } }),
    },
    {
      label: "Disable…", title: "Disable the links", verb: "Disable", danger: true,
      note: `They stop working at once.${isAdmin ? " Other owners cannot enable theirs." : ""}`,
      changeOf: () => ({ set: { disabled: true } }),
    },
  ];
}
