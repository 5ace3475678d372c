// One sentence on the page: its picture, and the same as a table for a screen reader or a phone.

/** @import { Sentence, Word } from "../module/types.js" */
import { twoDecimals } from "../module/conllu.js";
import { find } from "./dom.js";
import { drawTree } from "./picture.js";
import { confidenceClass, shown } from "./words.js";

const template = find("#card", HTMLTemplateElement);

/** It outlives its sentence, so that typing neither scrolls it back nor closes its table. */
export class Card {
  element = find("section", HTMLElement, document.importNode(template.content, true));
  #picture = find(".picture", HTMLElement, this.element);
  #number;
  /** @type {Word[]} */
  #words = [];
  /** All that is drawn, which leaves out the offsets that each edit moves. */
  #drawn = "";

  /** @param {number} number */
  constructor(number) {
    this.#number = number;
  }

  /** @param {Sentence} sentence */
  show({ text, words, confidence }) {
    this.#words = words;
    const drawn = JSON.stringify([confidence, words.map((it) => ({ ...it, start: 0, end: 0 }))]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const heading = `Sentence ${this.#number} · confidence ${twoDecimals(confidence)}`;
    find("h2", HTMLElement, this.element).textContent = heading;
    this.#picture.setAttribute("aria-label", `The tree of “${shown(text)}”. A table follows.`);
    this.#picture.replaceChildren(drawTree(words));
    const rows = words.map((word) => rowOf(word, words[word.head - 1]));
    find("tbody", HTMLElement, this.element).replaceChildren(...rows);
  }

  focus() {
    this.#picture.focus();
  }

  /**
   * Scrolls sideways to the word at a string index, if that is one of its own and is out of sight.
   *
   * @param {number} index
   */
  reveal(index) {
    const at = this.#words.findIndex(({ start, end }) => start <= index && index <= end);
    if (at < 0) return;
    const word = this.#picture.querySelectorAll(".form")[at].getBoundingClientRect();
    const frame = this.#picture.getBoundingClientRect();
    if (word.left < frame.left || word.right > frame.right) {
      this.#picture.scrollLeft += (word.left + word.right - frame.left - frame.right) / 2;
    }
  }
}

/**
 * @param {Word} word
 * @param {Word | undefined} head
 */
function rowOf(word, head) {
  const row = document.createElement("tr");
  const name = row.appendChild(document.createElement("th"));
  name.scope = "row";
  name.append(...numbered(word));
  row.insertCell().textContent = shown(word.tag);
  row.insertCell().textContent = shown(word.relation);
  row.insertCell().append(...(head ? numbered(head) : ["none"]));
  const confidence = row.insertCell();
  confidence.className = confidenceClass(word);
  confidence.textContent = twoDecimals(word.confidence);
  return row;
}

/** @param {Word} word */
function numbered({ id, form }) {
  const isolated = document.createElement("bdi");
  isolated.textContent = shown(form);
  return [`${id} `, isolated];
}
