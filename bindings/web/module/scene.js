// Run-time lists and context as the crate reads them. `docs/serial-protocol.md` has the layout.

/** @import { Entry, Scene } from "./types.js" */

const [NONE, TEXT, NUMBER, FALSE, TRUE, JSON_TEXT] = [0, 1, 2, 3, 4, 5];
const ENTRY_KEYS = ["in", "out", "context", "metadata"];
/** What makes hassil take a list's value for a template. */
const TEMPLATE = /[(){}<>[\]|]/;
const encoder = new TextEncoder();

/** @param {bigint} value */
function unsigned(value) {
  const bytes = [];
  for (; value >= 128n; value >>= 7n) bytes.push(Number(value & 127n) | 128);
  return [...bytes, Number(value)];
}

/** @param {number[]} bytes */
const counted = (bytes) => unsigned(BigInt(bytes.length)).concat(bytes);

/** @param {string} string */
const text = (string) => counted(Array.from(encoder.encode(string)));

/** @param {unknown} it */
function value(it) {
  if (it === undefined || it === null) return [NONE];
  if (typeof it === "string") return [TEXT].concat(text(it));
  if (typeof it === "boolean") return [it ? TRUE : FALSE];
  if (typeof it === "number" && Math.abs(it) < 1e12) {
    const isWhole = Number.isInteger(it);
    const units = isWhole ? it : Math.round(it * 1e6);
    const zigzag = BigInt(Math.abs(units)) * 2n - (units < 0 ? 1n : 0n);
    if (isWhole || units / 1e6 === it) return [NUMBER, ...unsigned(zigzag * 2n + BigInt(isWhole))];
  }
  return [JSON_TEXT].concat(text(JSON.stringify(it)));
}

/** @param {Record<string, unknown> | undefined} pairs */
function context(pairs) {
  const bytes = Object.entries(pairs ?? {}).flatMap(([key, it]) => {
    const isWrapped = typeof it === "object" && it !== null && !Array.isArray(it);
    const packed = value(isWrapped ? /** @type {{ value?: unknown }} */ (it).value : it);
    return packed[0] === NONE ? [] : packed.concat(text(key));
  });
  return counted(bytes);
}

/** @param {string | Entry} given */
function entry(given) {
  /** @type {Entry} */
  const it = typeof given === "string" ? { in: given, out: given } : given;
  const unknown = Object.keys(it ?? {}).find((key) => !ENTRY_KEYS.includes(key));
  if (typeof it?.in !== "string" || unknown) {
    throw new TypeError(`an entry is a string, or has "in" and perhaps ${ENTRY_KEYS.slice(1)}`);
  }
  if (TEMPLATE.test(it.in)) {
    throw new TypeError(`${JSON.stringify(it.in)} is a template: give an entry for each phrase`);
  }
  const phrase = it.in.trim().replace(/\s+/g, " ");
  return phrase ? text(phrase).concat(context(it.context), value(it.out), value(it.metadata)) : [];
}

/** @param {Scene} scene */
export function pack(scene) {
  const lists = Object.entries(scene.lists ?? {}).flatMap(([name, entries]) => {
    if (!Array.isArray(entries)) throw new TypeError(`the list ${name} must be an array`);
    return text(name).concat(counted(entries.flatMap(entry).concat(NONE)));
  });
  return Uint8Array.from(context(scene.context).concat(lists));
}
