// Usage: node main.js WASM FOLDER
// Writes FOLDER/site and FOLDER/package from the compiled crate, the sources and the models.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { link } from "./link.js";

const MODELS = ["en-nano", "en", "en-large"];
const FIRST_MODEL = "en";

/** @param {string} path From the repository's root. */
const source = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** @param {string} path */
function emptyFolder(path) {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    copyFileSync(source(name), join(path, name));
  }
  return path;
}

/** The words that the model cards ask a product to carry, as HTML. */
function attribution() {
  const cards = readFileSync(source("models/README.md"), "utf8");
  const quote = cards.match(/^> Contains a Sprig.*(\r?\n>.*)*/m);
  if (!quote) throw new Error("models/README.md has no quote that starts `Contains a Sprig`");
  const text = quote[0].replace(/^> ?/gm, "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return text.replace(/^- /gm, "<br />• ");
}

/**
 * Writes a model as a script, which a page can load from a file, and gives its menu entry.
 *
 * @param {string} site
 * @param {string} name
 */
function writeModel(site, name) {
  const base64 = readFileSync(source(`models/${name}.sprig`), "base64");
  const script = `document.currentScript.dataset.model = "${base64}";\n`;
  writeFileSync(join(site, "models", `${name}.js`), script);
  const selected = name === FIRST_MODEL ? " selected" : "";
  const megabytes = (script.length / 1e6).toFixed(1);
  return `<option value="${name}"${selected}>${name} (${megabytes} MB)</option>`;
}

/**
 * @param {string} site
 * @param {Map<string, string>} generated
 */
function writeSite(site, generated) {
  mkdirSync(join(site, "models"));
  copyFileSync(source("models/LICENSE"), join(site, "models", "LICENSE.txt"));
  const html = readFileSync(source("bindings/web/page/index.html"), "utf8")
    .replace("<!-- models -->", () => MODELS.map((name) => writeModel(site, name)).join(""))
    .replace("<!-- attribution -->", attribution);
  writeFileSync(join(site, "index.html"), html);
  copyFileSync(source("bindings/web/page/page.css"), join(site, "page.css"));
  const script = link(source("bindings/web/page/main.js"), generated);
  writeFileSync(join(site, "page.js"), `${script};\n`);
}

/**
 * @param {string} folder
 * @param {Map<string, string>} generated
 */
function writePackage(folder, generated) {
  const script = link(source("bindings/web/module/sprig.js"), generated);
  writeFileSync(
    join(folder, "sprig.js"),
    `export const { loadCommands, loadParser } = ${script};\n`,
  );
  copyFileSync(source("bindings/web/module/types.d.ts"), join(folder, "sprig.d.ts"));
  const crate = readFileSync(source("bindings/web/Cargo.toml"), "utf8");
  const fields = ["name", "version", "description", "license"].map((key) => [
    key,
    crate.match(`(?:^|\n)${key} = "(.*)"`)?.[1],
  ]);
  const entry = { type: "module", exports: "./sprig.js", types: "./sprig.d.ts" };
  const manifest = JSON.stringify({ ...Object.fromEntries(fields), ...entry }, null, 2);
  writeFileSync(join(folder, "package.json"), `${manifest}\n`);
}

const [wasm, output] = process.argv.slice(2);
const wasmModule = `export const WASM = "${readFileSync(wasm, "base64")}";\n`;
const generated = new Map([[source("bindings/web/module/wasm.js"), wasmModule]]);
writeSite(emptyFolder(join(output, "site")), generated);
writePackage(emptyFolder(join(output, "package")), generated);
