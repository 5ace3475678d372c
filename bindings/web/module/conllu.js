// Sentences as CoNLL-U, byte for byte as the command line writes them.

/** @import { Sentence, Word } from "./types.js" */

/** @type {Record<string, string | undefined>} */
const ESCAPES = { " ": "\\s", "\t": "\\t", "\n": "\\n", "\r": "\\n", "\r\n": "\\n" };

/**
 * Two decimals, rounded in single precision as on the command line.
 *
 * @param {number} probability
 */
export function twoDecimals(probability) {
  return (Math.round(Math.fround(Math.fround(probability) * 100)) / 100).toFixed(2);
}

/** @param {string} space */
function escaped(space) {
  const code = space.charCodeAt(0).toString(16).toUpperCase();
  return ESCAPES[space] ?? `\\u${code.padStart(4, "0")}`;
}

/**
 * The items of MISC for the white space after a token.
 *
 * @param {string} gap
 */
function spacing(gap) {
  if (gap === " ") return [];
  return [gap === "" ? "SpaceAfter=No" : `SpacesAfter=${gap.replace(/\r\n|./gs, escaped)}`];
}

/**
 * Each surface token, with its words and the white space after it.
 *
 * @param {Sentence} sentence
 */
function* tokens({ text, start, words, multiwords, spaceAfter }) {
  for (let index = 0; index < words.length;) {
    const first = words[index];
    const lastId = multiwords.find((token) => token.first === first.id)?.last ?? first.id;
    const end = words[lastId - 1].end - start;
    yield {
      form: text.slice(first.start - start, end),
      words: words.slice(index, lastId),
      gap: lastId < words.length ? text.slice(end, words[lastId].start - start) : spaceAfter,
    };
    index = lastId;
  }
}

/**
 * @param {Word} word
 * @param {string} gap
 * @param {boolean} hasUpos
 */
function wordLine(word, gap, hasUpos) {
  const { id, form, lemma = "_", tag, xpos = "_", features = "_", head, relation } = word;
  const tags = hasUpos ? [tag, xpos] : ["_", tag];
  const misc = [`Conf=${twoDecimals(word.confidence)}`, ...spacing(gap)].join("|");
  return [id, form, lemma, ...tags, features, head, relation, "_", misc].join("\t");
}

/**
 * @param {Sentence} sentence
 * @param {number} number Its place in the file, counted from 1.
 * @param {boolean} hasUpos
 */
export function conlluBlock(sentence, number, hasUpos) {
  const all = [...tokens(sentence)];
  const text = all.map(({ form }, index) => (all[index - 1]?.gap ? " " : "") + form).join("");
  const lines = [
    ...(sentence.opensParagraph ? ["# newpar"] : []),
    `# sent_id = ${number}`,
    `# text = ${text}`,
    `# confidence = ${twoDecimals(sentence.confidence)}`,
  ];
  for (const { form, words, gap } of all) {
    const isMultiword = words.length > 1;
    if (isMultiword) {
      const range = `${words[0].id}-${words[words.length - 1].id}`;
      lines.push([range, form, ...Array(7).fill("_"), spacing(gap)[0] ?? "_"].join("\t"));
    }
    lines.push(...words.map((word) => wordLine(word, isMultiword ? " " : gap, hasUpos)));
  }
  return `${lines.join("\n")}\n\n`;
}
