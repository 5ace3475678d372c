// Opens the built page in headless Chromium, and acts on it as a user does.

/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { inRepository, setting } from "./host.js";

export const SITE = inRepository("target/web/site/");

const browser = await chromium.launch({ executablePath: setting("CHROMIUM") });
after(() => browser.close());

/**
 * Runs `work` on a new page, and then checks that no script failed and no request left its folder.
 *
 * @param {(page: Page, requests: string[]) => Promise<void>} work
 * @param {BrowserContextOptions & { folder?: string }} options
 */
export async function withPage(work, { folder = pathToFileURL(SITE).href, ...options } = {}) {
  const page = await browser.newPage(options);
  const [requests, faults] = /** @type {string[][]} */ ([[], []]);
  page.on("request", (request) => requests.push(request.url().replace(folder, "")));
  page.on("pageerror", (error) => faults.push(error.message));
  try {
    await page.goto(`${folder}index.html`);
    await parsedBy(page, "en");
    await work(page, requests);
    assert.deepEqual(faults, []);
    assert.deepEqual(
      requests.filter((url) => url.includes(":")),
      [],
    );
  } finally {
    await page.close();
  }
}

/**
 * Waits until the trees are those of the text as it stands, by this model.
 *
 * @param {Page} page
 * @param {string} name
 */
export async function parsedBy(page, name) {
  await page.getByRole("status").getByText(`parsed by ${name}.`).waitFor();
  await drawn(page);
}

/** @param {Page} page */
export async function drawn(page) {
  await page.locator("#sentences[aria-busy=false]").waitFor({ state: "attached" });
}

/**
 * @param {Page} page
 * @param {string} text
 */
export async function fill(page, text) {
  await page.locator("#text").fill(text);
  await drawn(page);
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {Buffer} buffer
 */
export async function openModel(page, name, buffer) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open a model" }).click();
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer });
}

/** @param {Page} page */
export async function downloaded(page) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download CoNLL-U" }).click();
  return readFileSync(await (await download).path(), "utf8");
}
