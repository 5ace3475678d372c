// How words are shown, in the picture and in the table.

/** @import { Word } from "../module/types.js" */
import { twoDecimals } from "../module/conllu.js";

/** In code points. A longer word, such as an address, would push its neighbours out of sight. */
const LONGEST = 40;
/** Control characters, and the marks that reorder what follows them. */
const UNPRINTABLE = /[\p{Control}\u202a-\u202e\u2066-\u2069]/gu;

/** @param {string} text */
export function shown(text) {
  const characters = [...text.slice(0, 2 * LONGEST + 1).replace(UNPRINTABLE, "\ufffd")];
  if (characters.length > LONGEST) characters.splice(LONGEST - 1, Infinity, "…");
  return characters.join("");
}

/**
 * The CSS classes of a word's confidence.
 *
 * @param {Word} word
 */
export function confidenceClass(word) {
  return Number(twoDecimals(word.confidence)) < 0.9 ? "confidence doubtful" : "confidence";
}
