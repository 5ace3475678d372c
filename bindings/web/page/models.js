// The menu of models: those beside the page, and the user's own files.

/** @import { Parser } from "../module/types.js" */
import { decodeBase64 } from "../module/base64.js";
import { loadParser } from "../module/sprig.js";
import { find } from "./dom.js";

/** The module's limit. It is checked here too, so that a huge file is never read. */
const FILE_LIMIT = 2 ** 30;

/**
 * Loads a model through a script, since a page that is opened from a file can fetch nothing.
 *
 * @param {string} name
 */
async function shippedBytes(name) {
  const script = document.createElement("script");
  const path = `models/${name}.js`;
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    script.src = path;
    document.head.append(script);
  });
  script.remove();
  if (script.dataset.model) return decodeBase64(script.dataset.model);
  throw new Error(`${path} did not load: check that it is beside the page, and choose it again`);
}

/** @param {File} file */
async function fileBytes(file) {
  if (file.size > FILE_LIMIT) throw new Error("it is past the limit of 1 GiB: choose a model file");
  return file.arrayBuffer();
}

/**
 * @typedef {object} Listener
 * @property {(name: string) => void} loading
 * @property {(name: string, parser: Parser) => void} loaded
 * @property {(name: string, error: unknown) => void} failed The earlier model stays in use.
 */

export class ModelMenu {
  #select = find("#model", HTMLSelectElement);
  #ownFiles = Object.assign(document.createElement("optgroup"), { label: "Your own" });
  /** @type {WeakMap<HTMLOptionElement, Parser>} */
  #parsers = new WeakMap();
  /** @type {HTMLOptionElement | undefined} */
  #inUse;
  /** @type {HTMLOptionElement | undefined} */
  #wanted;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    const picker = find("#file", HTMLInputElement);
    find("#open", HTMLButtonElement).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      // Otherwise the same file, once trained again, would make no change.
      picker.value = "";
      if (file) this.#use(new Option(file.name, file.name), () => fileBytes(file));
    });
    this.#select.addEventListener("change", () => this.useSelected());
  }

  useSelected() {
    const option = this.#select.selectedOptions[0];
    this.#use(option, () => shippedBytes(option.value));
  }

  /**
   * Of the choices that are still loading, only the latest counts.
   *
   * @param {HTMLOptionElement} option
   * @param {() => Promise<ArrayBuffer | Uint8Array>} read
   */
  async #use(option, read) {
    this.#wanted = option;
    this.#listener.loading(option.value);
    let parser = this.#parsers.get(option);
    try {
      parser ??= await loadParser(await read());
    } catch (error) {
      if (this.#wanted !== option) return;
      this.#select.selectedIndex = this.#inUse?.index ?? -1;
      this.#listener.failed(option.value, error);
      return;
    }
    this.#parsers.set(option, parser);
    if (this.#wanted !== option) return;
    if (!option.isConnected) this.#listOwn(option);
    option.selected = true;
    this.#inUse = option;
    this.#listener.loaded(option.value, parser);
  }

  /**
   * It replaces an earlier file of the same name.
   *
   * @param {HTMLOptionElement} option
   */
  #listOwn(option) {
    const others = [...this.#ownFiles.querySelectorAll("option")];
    this.#ownFiles.replaceChildren(...others.filter((it) => it.value !== option.value), option);
    this.#select.append(this.#ownFiles);
  }
}
