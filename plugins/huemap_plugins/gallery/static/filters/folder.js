// The filter for a folder, chosen from the tree of the library's folders.

import { amended, go } from "../address.js";
import { ask } from "../api.js";
import { el, fillIfChanged, iconButton } from "../dom.js";
import { warning } from "../errors.js";
import { nameOf, pathOf } from "../format.js";
import { Resource } from "../resource.js";

const ALL = "All folders";

export const folderFilter = {
  parameters: ["in"],
  // A command may have left a slash at the end.
  scope: (given) => ({ within: given.get("in")?.replace(/([^/])\/+$/, "$1") }),
  summary: ({ within }) => within && nameOf(within),
  control: (signal) => new FolderTree(signal),
};

/** The tree lists each folder with its number of photos, and asks only for the open branches. */
class FolderTree {
  #chosen = null;
  // The branches that the user has opened (true) or closed (false), by URI.
  #toggled = {};
  #name = el("span");
  #tree = el(".folder-tree");
  #folders;
  element = el(
    "details.folder-filter",
    { ontoggle: () => this.#load() },
    el("summary", {}, "Folder", this.#name),
    this.#tree,
  );

  constructor(signal) {
    const load = (request) => branchesBelow(null, request);
    this.#folders = new Resource(signal, { load, onChange: () => this.#draw() });
  }

  update({ within = null }) {
    this.#chosen = within;
    this.#name.textContent = within ? nameOf(within) : ALL;
    this.#load();
  }

  #load() {
    this.#folders.set(this.element.open ? { chosen: this.#chosen, toggled: this.#toggled } : null);
  }

  #draw() {
    const { value, error, request } = this.#folders;
    fillIfChanged(this.#tree, [value, error?.message, request?.chosen], () => {
      if (!value) return warning(error?.message);
      const photos = value.reduce((sum, folder) => sum + folder.photos, 0);
      return this.#list([{ uri: null, photos }, ...value]);
    });
  }

  #list(folders) {
    const items = folders.map((folder) =>
      el("li", {}, this.#row(folder), folder.branches && this.#list(folder.branches)),
    );
    return el("ul", {}, items);
  }

  #row({ uri, photos, has_subfolders, branches }) {
    const name = uri ? nameOf(uri) : ALL;
    const toggle = () => {
      this.#toggled = { ...this.#toggled, [uri]: !branches };
      this.#load();
    };
    const state = { "aria-expanded": `${Boolean(branches)}` };
    const choice = {
      title: uri && pathOf(uri),
      "aria-pressed": `${uri === this.#chosen}`,
      onclick: () => go(amended({ in: uri })),
    };
    return el(
      ".folder",
      {},
      has_subfolders && iconButton(`Folders in ${name}`, toggle, "next", state),
      el("button", choice, el("span", {}, name), el("small", {}, photos.toLocaleString())),
    );
  }
}

/** A branch starts open if it leads to the chosen folder, or has no siblings. */
async function branchesBelow(parent, request) {
  const { folders } = await ask({ type: "folders", parent });
  const isOpen = ({ uri, has_subfolders }) =>
    has_subfolders &&
    (request.toggled[uri] ?? (folders.length === 1 || request.chosen?.startsWith(`${uri}/`)));
  const withBranches = async (folder) =>
    isOpen(folder) ? { ...folder, branches: await branchesBelow(folder.uri, request) } : folder;
  return Promise.all(folders.map(withBranches));
}
