// A sentence as arcs over words, in the style of `trainer parse --format svg`.

/** @import { Word } from "../module/types.js" */
import { twoDecimals } from "../module/conllu.js";
import { confidenceClass, shown } from "./words.js";

// Sizes in pixels. The fonts' are those of page.css.
const FORM_FONT = 16;
const LABEL_FONT = 11;
const GAP = 14;
const STEP = 26;
const MARGIN = 12;
/** The room that a label needs beside the ends of its arc. */
const LABEL_MARGIN = 26;
/** How far a picture may shrink to fit, before it scrolls. */
const LEAST_SCALE = 0.85;

const ruler = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.documentElement).getPropertyValue("--mono");

/**
 * @param {string} text
 * @param {number} size
 */
function widthOf(text, size) {
  if (!ruler) return shown(text).length * size;
  ruler.font = `${size}px ${family}`;
  return ruler.measureText(shown(text)).width;
}

/**
 * How high each word's arc rises: above every shorter one that it overlaps. The root's is highest.
 *
 * @param {Word[]} words
 */
function levelsOf(words) {
  const length = (/** @type {Word} */ word) => Math.abs(word.head - word.id);
  const arcs = words.filter((word) => word.head > 0).sort((a, b) => length(a) - length(b));
  const [gaps, levels] = [words.map(() => 0), words.map(() => 0)];
  for (const { id, head } of arcs) {
    const [left, right] = [Math.min(id, head) - 1, Math.max(id, head) - 1];
    levels[id - 1] = Math.max(...gaps.slice(left, right)) + 1;
    gaps.fill(levels[id - 1], left, right);
  }
  const top = Math.max(...gaps) + 1;
  return levels.map((level) => level || top);
}

/**
 * Places the words as closely as their texts and their arcs' labels allow.
 *
 * @param {Word[]} words
 */
function columnsOf(words) {
  const centres = words.map(() => 0);
  let edge = MARGIN;
  words.forEach(({ form, tag, relation, head, confidence }, index) => {
    const labels = [tag, twoDecimals(confidence), head === 0 ? relation : ""];
    const widths = labels.map((label) => widthOf(label, LABEL_FONT));
    const half = Math.max(widthOf(form, FORM_FONT), ...widths) / 2;
    const room = widthOf(relation, LABEL_FONT) + LABEL_MARGIN;
    const afterHead = head > 0 && head <= index ? centres[head - 1] + room : 0;
    centres[index] = Math.ceil(Math.max(centres[index], edge + half, afterHead));
    if (head > index) centres[head - 1] = Math.max(centres[head - 1], centres[index] + room);
    edge = centres[index] + half + GAP;
  });
  return { centres, width: Math.ceil(edge - GAP + MARGIN) };
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children A string becomes text, never markup.
 */
function element(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} classes
 * @param {number} x
 * @param {number} y
 * @param {string} content
 */
function text(classes, x, y, content) {
  return element("text", { class: classes, x, y }, shown(content));
}

/**
 * An arc's path to `x`, without its arrowhead, and the place of its label.
 *
 * @param {number | undefined} head The root has none.
 * @param {number} x
 * @param {number} level
 * @param {number} base
 */
function arcOf(head, x, level, base) {
  const [top, tip] = [base - level * STEP, base - 6];
  if (head === undefined) return { path: `M${x} ${top}V${tip}`, middle: x, top };
  // Arcs leave a head beside the one that arrives, the higher ones nearer to it.
  const side = Math.sign(x - head);
  const [start, bend] = [head + side * (17 - 2 * Math.min(level, 5)), side * 6];
  const path = `M${start} ${base}V${top + 6}q0-6 ${bend}-6H${x - bend}q${bend} 0 ${bend} 6V${tip}`;
  return { path, middle: (start + x) / 2, top };
}

/** @param {Word[]} words */
export function drawTree(words) {
  const [levels, { centres, width }] = [levelsOf(words), columnsOf(words)];
  const base = MARGIN + 4 + Math.max(...levels) * STEP;
  const height = base + 50 + MARGIN / 2;
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  svg.style.width = `clamp(${width * LEAST_SCALE}px, 100%, ${width}px)`;
  words.forEach((word, index) => {
    const x = centres[index];
    const { path, middle, top } = arcOf(centres[word.head - 1], x, levels[index], base);
    svg.append(
      element(
        "g",
        { class: "arc", opacity: (0.35 + 0.65 * word.confidence).toFixed(2) },
        element("path", { d: path }),
        element("polygon", { points: `${x - 4},${base - 6} ${x + 4},${base - 6} ${x},${base}` }),
      ),
      text("label", middle, top - 4, word.relation),
      text("form", x, base + 18, word.form),
      text("tag", x, base + 34, word.tag),
      text(confidenceClass(word), x, base + 50, twoDecimals(word.confidence)),
    );
  });
  return svg;
}
