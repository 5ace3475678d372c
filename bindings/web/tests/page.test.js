// The built page, opened from its file unless a test says otherwise.

/** @import { AddressInfo } from "node:net" */
/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { SITE, downloaded, drawn, fill, openModel, parsedBy, withPage } from "./browser.js";
import { hostParse, modelPath, train, twoHundredSentences } from "./host.js";

/** @param {Page} page */
const forms = (page) => page.locator("svg .form").allTextContents();

/**
 * Serves the site on this machine for the length of a test.
 *
 * @param {import("node:test").TestContext} context
 */
async function serve(context) {
  const state = { folder: "", served: 0, missing: "" };
  const server = createServer(({ url = "" }, response) => {
    state.served++;
    if (url === state.missing) return response.writeHead(404).end();
    const type = { html: "text/html", css: "text/css" }[url.split(".")[1]] ?? "text/javascript";
    response.writeHead(200, { "content-type": type }).end(readFileSync(SITE + url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  state.folder = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`;
  return state;
}

test("each model gives the host's CoNLL-U for 200 sentences, and loads when chosen", () =>
  withPage(async (page, requests) => {
    const text = twoHundredSentences();
    await fill(page, text);
    const expected = ["index.html", "page.css", "page.js"];
    for (const name of ["en", "en-nano", "en-large"]) {
      await page.getByLabel("Model").selectOption(name);
      await parsedBy(page, name);
      const conllu = await downloaded(page);
      assert.equal(conllu.match(/^# newpar$/gm)?.length, 200);
      assert.equal(conllu, hostParse(modelPath(name), text));
      expected.push(`models/${name}.js`);
      assert.deepEqual([...requests].sort(), expected.sort());
    }
  }));

test("the picture and the table follow the keys", () =>
  withPage(async (page) => {
    await fill(page, "");
    assert.deepEqual(await forms(page), []);
    assert.ok(await page.getByRole("button", { name: "Download" }).isDisabled());
    await page.keyboard.type("She didn't");
    await drawn(page);
    assert.deepEqual(await forms(page), ["She", "did", "n't"]);
    await page.getByText("As a table").press("Enter");
    await page.locator("#text").focus();
    await page.keyboard.type(" see him.");
    await drawn(page);

    const lines = hostParse(modelPath("en"), "She didn't see him.").match(/^\d+\t.*/gm) ?? [];
    const words = lines.map((line) => line.split("\t"));
    const rows = words.map(([id, form, , tag, , , head, relation, , misc]) => [
      `${id} ${form}`,
      tag,
      relation,
      head === "0" ? "none" : `${head} ${words[Number(head) - 1][1]}`,
      misc.slice("Conf=".length, "Conf=0.00".length),
    ]);
    assert.deepEqual(
      await page.locator("svg text").allTextContents(),
      rows.flatMap(([, tag, relation, , figure], at) => [relation, words[at][1], tag, figure]),
    );
    assert.ok(await page.getByRole("table").isVisible());
    assert.deepEqual(await page.locator("tbody tr > *").allTextContents(), rows.flat());
  }));

test("an input method's composition is parsed and left alone", () =>
  withPage(async (page) => {
    await fill(page, "I like ");
    const session = await page.context().newCDPSession(page);
    await session.send("Input.imeSetComposition", {
      text: "cha",
      selectionStart: 3,
      selectionEnd: 3,
    });
    await drawn(page);
    assert.deepEqual(await forms(page), ["I", "like", "cha"]);
    await session.send("Input.insertText", { text: "茶" });
    await drawn(page);
    assert.deepEqual(await forms(page), ["I", "like", "茶"]);
  }));

test("markup stays text, typed or in a file's name", () =>
  withPage(async (page) => {
    const kinds = () => page.$$eval("*", (all) => [...new Set(all.map((it) => it.tagName))].sort());
    const before = await kinds();
    const markup = `<b>Hi</b> </text></svg><img src=x onerror="alert(1)"> &amp; <i>x</i> <!-- y`;
    await fill(page, markup);
    const spelt = markup.replaceAll(" ", "");
    assert.equal((await forms(page)).join(""), spelt);
    assert.equal((await page.locator("tbody th bdi").allTextContents()).join(""), spelt);

    // The tokenizer parts a typed tag, but a name arrives whole.
    const name = "<img src=x>.sprig";
    await openModel(page, name, readFileSync(modelPath("en-nano")));
    await parsedBy(page, name);
    await openModel(page, name, Buffer.from("no model"));
    await page.getByRole("alert").getByText(name).waitFor();
    assert.deepEqual(await kinds(), before);
  }));

test("a file that cannot be used gets its cause and fix, and the page goes on", () =>
  withPage(async (page) => {
    const good = readFileSync(modelPath("en-nano"));
    const smallTables = ["--set=arc_bits=12", "--set=relation_bits=12"];
    const flipped = Buffer.from(good);
    flipped[good.length >> 1] ^= 1;
    /** @type {[string, Buffer, RegExp][]} */
    const files = [
      ["notes.txt", Buffer.from("some notes ".repeat(20)), /not a Sprig model: `trainer train`/],
      ["short.sprig", good.subarray(0, 5000), /cut short, at 5000 of \d+ bytes: copy it again/],
      ["flipped.sprig", flipped, /fails its checksum: copy it again/],
      [
        "mira.sprig",
        train("--preset=mira", ...smallTables),
        /needs a given tag .*`compact` preset/,
      ],
    ];
    for (const [name, bytes, message] of files) {
      await openModel(page, name, bytes);
      assert.match(await page.getByRole("alert").getByText(name).innerText(), message);
    }
    assert.equal(await page.getByLabel("Model").inputValue(), "en");
    await fill(page, "It still works.");
    assert.equal(await downloaded(page), hostParse(modelPath("en"), "It still works."));
    assert.equal(await page.locator("#error").textContent(), "");
  }));

test("a float model opens, as `trainer train` writes it", () =>
  withPage(async (page) => {
    await openModel(page, "mine.sprig", readFileSync(modelPath("en-float")));
    await parsedBy(page, "mine.sprig");
    assert.equal(await page.getByLabel("Model").inputValue(), "mine.sprig");
    const text = await page.locator("#text").inputValue();
    // The host's float kernel sums in another order, which may move a confidence.
    const tree = (/** @type {string} */ conllu) => conllu.replace(/\d\.\d\d/g, "");
    assert.equal(tree(await downloaded(page)), tree(hostParse(modelPath("en-float"), text)));
  }));

test("a long text is drawn in batches", () =>
  withPage(async (page) => {
    await fill(page, "She opened the door. ".repeat(30));
    assert.equal(await page.locator(".sentence").count(), 25);
    const more = page.getByRole("button", { name: "Show more" });
    await more.click();
    await page.locator(".sentence:nth-child(26) :focus").waitFor();
    assert.equal(await page.locator(".sentence").count(), 30);
    assert.ok(await more.isHidden());
  }));

test("on a phone, a wide tree scrolls to the word being typed, and the page does not", () =>
  withPage(
    async (page) => {
      await fill(page, `${"the dog saw a cat and ".repeat(7)}slept`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
      const box = await page.locator("svg .form").last().boundingBox();
      assert.ok(box && box.x > 0 && box.x + box.width < 375);
    },
    { viewport: { width: 375, height: 700 } },
  ));

test("it works from a static host, and recovers from a model that fails to load", async (context) => {
  const host = await serve(context);
  await withPage(
    async (page) => {
      host.missing = "/models/en-nano.js";
      await page.getByLabel("Model").selectOption("en-nano");
      await page.getByRole("alert").getByText("models/en-nano.js did not load").waitFor();
      assert.equal(await page.getByLabel("Model").inputValue(), "en");
      host.missing = "";
      await page.getByLabel("Model").selectOption("en-nano");
      await parsedBy(page, "en-nano");
    },
    { folder: host.folder },
  );
});

test("the page's policy stops a request to another origin", async (context) => {
  const other = await serve(context);
  await withPage(async (page, requests) => {
    const loaded = requests.length;
    await page.evaluate(async (url) => {
      await fetch(url, { mode: "no-cors" }).catch(() => {});
      for (const tag of ["script", "img"]) {
        await new Promise((done) => {
          const element = document.createElement(tag);
          document.body.append(Object.assign(element, { onload: done, onerror: done, src: url }));
        });
      }
    }, `${other.folder}models/en-nano.js`);
    assert.equal(other.served, 0);
    // The browser lists the requests that it stopped, too.
    requests.splice(loaded);
  });
});

test("the page carries the models' attribution", () =>
  withPage(async (page) => {
    const footer = await page.getByRole("contentinfo").innerText();
    assert.match(
      footer,
      /Contains a Sprig English model, under CC BY-SA 4\.0.*English Web Treebank/s,
    );
  }));
