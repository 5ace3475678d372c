"""Finds the sentences on which a teacher's time is best spent: those that a parser doubts."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from . import treebank
from .held_out import held_out_letters, letters
from .treebank import InputError

WORD = re.compile(r"^\d+\t([^\t]+)\t.*\bConf=(\d\.\d+)", re.MULTILINE)
# Longer lines are mostly lists and tables, and cost the most to train on.
MOST_WORDS = 64


@dataclass
class Parsed:
    """A parser's tree."""

    block: str
    text: str
    words: int
    # The errors that it expects for each word.
    doubt: float


def read(trees: Path, held_out: set[str]) -> list[Parsed]:
    """Each distinct sentence that may be learned from."""
    found = {}
    for block in filter(str.strip, "\n".join(treebank.read_lines(trees)).split("\n\n")):
        words = WORD.findall(block)
        if not words:
            raise InputError(f"{trees}: a tree has no Conf=; use `trainer parse --confidence`")
        forms = [form for form, _ in words]
        if len(forms) <= MOST_WORDS and letters(forms) not in held_out:
            text = " ".join(forms)
            doubt = 1 - sum(float(confidence) for _, confidence in words) / len(words)
            found[text] = Parsed(block.strip("\n"), text, len(words), doubt)
    return list(found.values())


def triage(trees: Path, words: int, doubtful: Path, sure: Path, excluded: list[Path]) -> None:
    """Writes the text of the most doubted `words` to `doubtful`, and the other trees to `sure`."""
    paths = [path.resolve() for path in (trees, doubtful, sure, *excluded)]
    if paths.count(doubtful.resolve()) + paths.count(sure.resolve()) > 2:
        raise InputError(f"{doubtful}, {sure}: one is also another file; choose other outputs")
    parsed = sorted(read(trees, held_out_letters(excluded)), key=lambda each: -each.doubt)
    total = count = 0
    while count < len(parsed) and total < words:
        total, count = total + parsed[count].words, count + 1
    lines = (f"{each.text}\n" for each in parsed[:count])
    blocks = (f"# labels = model-labelled by Sprig\n{each.block}\n\n" for each in parsed[count:])
    for path, pieces in ((doubtful, lines), (sure, blocks)):
        partial = path.with_name(path.name + ".partial")
        partial.write_bytes("".join(pieces).encode())
        os.replace(partial, path)
    errors = [each.doubt * each.words for each in parsed]
    print(
        f"{count} of {len(parsed)} sentences, with {total} of {sum(each.words for each in parsed)} "
        f"words and {sum(errors[:count]):.0f} of {sum(errors):.0f} expected errors"
    )
