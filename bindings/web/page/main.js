// Connects the text, the model and the trees.

/** @import { Parser, Sentence } from "../module/types.js" */
import { Card } from "./card.js";
import { find, setText } from "./dom.js";
import { ModelMenu } from "./models.js";

/** The sentences that are drawn at a time. The rest of a long text is parsed only on demand. */
const BATCH = 25;
/** The milliseconds of work after which the browser gets a turn. */
const SLICE = 20;

const input = find("#text", HTMLTextAreaElement);
const download = find("#download", HTMLButtonElement);
const more = find("#more", HTMLButtonElement);
const list = find("#sentences", HTMLElement);
const statusLine = find("#status", HTMLElement);
const errorLine = find("#error", HTMLElement);

/** @type {{ name: string, parser: Parser } | undefined} */
let model;
/** @type {Card[]} */
const cards = [];
let mostCards = BATCH;
/** Counts the redrawings, so that one can tell that a later one has begun. */
let redrawings = 0;
/** The status line shows the first of these that is not empty. */
const status = { saving: "", loading: "", trees: "" };

/** @param {Partial<typeof status>} change */
function report(change) {
  Object.assign(status, change);
  setText(statusLine, status.saving || status.loading || status.trees);
  download.disabled = cards.length === 0;
}

/**
 * @param {string} action
 * @param {unknown} error
 */
function showError(action, error) {
  const cause = error instanceof Error ? error.message : String(error);
  setText(errorLine, `Cannot ${action}: ${cause.replace(/\.$/, "")}.`);
}

/** Gives the browser a turn. A timer would be slowed down in a tab that is out of sight. */
async function nextTask() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/**
 * Parses in slices, so that the page answers meanwhile.
 *
 * @param {Iterable<Sentence>} sentences
 */
async function* paced(sentences) {
  let deadline = performance.now() + SLICE;
  for (const sentence of sentences) {
    yield sentence;
    if (performance.now() < deadline) continue;
    await nextTask();
    deadline = performance.now() + SLICE;
  }
}

/**
 * @param {number} count
 * @param {boolean} hasMore
 * @param {string} name
 */
function summary(count, hasMore, name) {
  if (count === 0) return "Type a sentence to see its tree.";
  if (hasMore) return `The first ${count} sentences, parsed by ${name}. The download has them all.`;
  return `${count} ${count === 1 ? "sentence" : "sentences"}, parsed by ${name}.`;
}

/** @param {number} [caret] The string index of a word to bring into sight. */
async function redraw(caret = -1) {
  if (!model) return;
  const [{ name, parser }, turn] = [model, ++redrawings];
  let [count, hasMore] = [0, false];
  list.ariaBusy = "true";
  // One edit can be many events: inserted text has one for each line.
  await nextTask();
  if (turn !== redrawings) return;
  try {
    for await (const sentence of paced(parser.parse(input.value))) {
      if (turn !== redrawings) return;
      hasMore = count === mostCards;
      if (hasMore) break;
      const card = (cards[count] ??= new Card(count + 1));
      if (!card.element.isConnected) list.append(card.element);
      card.show(sentence);
      card.reveal(caret);
      count++;
    }
  } catch (error) {
    showError("parse the text", error);
  }
  if (turn !== redrawings) return;
  for (const card of cards.splice(count)) card.element.remove();
  if (count <= BATCH) mostCards = BATCH;
  more.hidden = !hasMore;
  list.ariaBusy = "false";
  report({ trees: summary(count, hasMore, name) });
}

async function showMore() {
  const first = cards.length;
  mostCards += BATCH;
  await redraw();
  // The button has moved past the new sentences, or is gone.
  cards[first]?.focus();
}

async function save() {
  if (!model || status.saving) return;
  const { parser } = model;
  const [text, sentences] = [input.value, /** @type {Sentence[]} */ ([])];
  try {
    for await (const sentence of paced(parser.parse(text))) {
      sentences.push(sentence);
      const percent = 10 * Math.floor((10 * sentence.start) / text.length);
      report({ saving: `Parsing for the download: ${percent}%` });
    }
    const link = document.createElement("a");
    // With a text type, some browsers would add `.txt` to the name.
    const type = "application/octet-stream";
    link.href = URL.createObjectURL(new Blob([parser.toConllu(sentences)], { type }));
    link.download = "sprig.conllu";
    link.click();
    // A page cannot tell when the browser has read the file.
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    showError("write CoNLL-U", error);
  }
  report({ saving: "" });
}

// It also fires while an input method composes, as phones do for each word. The text is only read.
input.addEventListener("input", (event) => {
  if (model) setText(errorLine, "");
  // Pasted text is read from its start.
  const isPaste = event instanceof InputEvent && event.inputType === "insertFromPaste";
  redraw(isPaste ? undefined : input.selectionEnd);
});
more.addEventListener("click", showMore);
download.addEventListener("click", save);

new ModelMenu({
  loading(name) {
    setText(errorLine, "");
    report({ loading: `Loading ${name}…` });
  },
  loaded(name, parser) {
    model = { name, parser };
    report({ loading: "", trees: `Parsing with ${name}…` });
    redraw();
  },
  failed(name, error) {
    report({ loading: "" });
    showError(`open ${name}`, error);
  },
}).useSelected();
