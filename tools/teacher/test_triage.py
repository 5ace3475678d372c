"""Tests of the parts that need no PyTorch."""

import tempfile
import unittest
from pathlib import Path

from . import lemmas
from .triage import triage


def tree(text: str, confidence: float) -> str:
    words = enumerate(text.split(), start=1)
    rows = (f"{n}\t{form}\t_\tX\t_\t_\t{n - 1}\tdep\t_\tConf={confidence}\n" for n, form in words)
    return "".join(rows) + "\n"


class Triage(unittest.TestCase):
    def test_held_out_text_is_dropped_and_the_doubted_goes_to_the_teacher(self) -> None:
        texts = {"Lights off !": 0.1, "it is n't": 0.2, "sure of it": 0.9, "in doubt": 0.5}
        with tempfile.TemporaryDirectory() as name:
            files = ("first", "doubtful", "sure", "dev.conllu", "dev.jsonl")
            first, doubtful, sure, trees, records = (Path(name, file) for file in files)
            first.write_text("".join(tree(*item) for item in texts.items()) * 2)
            trees.write_text(tree("It isn't .", 1.0))
            records.write_text('{"text": "lights off"}\n')
            triage(first, 2, doubtful, sure, [trees, records])
            self.assertEqual(doubtful.read_text(), "in doubt\n")
            self.assertEqual(sure.read_text().partition("\n")[2], tree("sure of it", 0.9))

    def test_a_rule_gives_its_lemma_and_serves_like_words(self) -> None:
        for form, lemma in [("Went", "go"), ("PARIS", "Paris"), ("iPods", "iPod"), ("x", "_")]:
            self.assertEqual(lemmas.apply(lemmas.rule(form, lemma), form), lemma)
        self.assertEqual(lemmas.apply(lemmas.rule("Flies", "fly"), "Tries"), "try")
        self.assertEqual(lemmas.apply(lemmas.BLANK, "word"), "_")
