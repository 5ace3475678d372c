"""The sentences of dev and test files, which no model may learn from."""

import json
from pathlib import Path

from . import treebank
from .treebank import InputError


def letters(forms: list[str]) -> str:
    """What stays of a sentence whatever its case, punctuation and tokenization."""
    return "".join(filter(str.isalnum, "".join(forms).lower()))


def held_out_letters(paths: list[Path]) -> set[str]:
    """The `letters` of every sentence in treebanks, and of every `text` in JSON Lines."""
    found = set()
    for path in paths:
        if path.suffix != ".jsonl":
            found |= {letters(sentence.forms) for sentence in treebank.read(path)}
            continue
        for number, line in enumerate(treebank.read_lines(path), start=1):
            try:
                found |= {letters([json.loads(line)["text"]])} if line.strip() else set()
            except (ValueError, LookupError, TypeError) as error:
                raise InputError(f"{path}:{number}: give a JSON object with a `text`") from error
    return found
