// Clitics and forms with spaces, in the built page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { downloaded, fill, openModel, parsedBy, withPage } from "./browser.js";
import { hostParse, inRepository } from "./host.js";

test("a Hebrew and a Vietnamese model give the host's CoNLL-U", () =>
  withPage(async (page) => {
    for (const [language, sign] of /** @type {const} */ ([
      ["hebrew", /^\d+-\d+\t/m],
      ["vietnamese", /^\d+\t\S+ \S+\t/m],
    ])) {
      const stem = inRepository(`tests/fixtures/tokenizer/${language}`);
      const lines = readFileSync(`${stem}.conllu`, "utf8").matchAll(/^# text = (.*)/gm);
      const text = Array.from(lines, (line) => line[1]).join(" ");
      await fill(page, text);
      await openModel(page, `${language}.sprig`, readFileSync(`${stem}.sprig`));
      await parsedBy(page, `${language}.sprig`);
      const conllu = await downloaded(page);
      assert.match(conllu, sign);
      assert.equal(conllu, hostParse(`${stem}.sprig`, text));
    }
  }));
