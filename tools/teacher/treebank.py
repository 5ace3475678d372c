"""Reading and writing the columns of CoNLL-U that the teacher uses."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from . import lemmas

# The fields of a sentence that have one classifier each.
COLUMNS = ("tags", "bundles", "rules")


class InputError(Exception):
    """A fault in the user's files or options, which is shown without a traceback."""


@dataclass
class Sentence:
    """Words and their tree. `heads[i]` is the head of word i + 1, and 0 is the root."""

    forms: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    # XPOS and features, with the tab between them.
    bundles: list[str] = field(default_factory=list)
    # Each as `lemmas.rule` gives it.
    rules: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    # The probability of each word's head and relation together; empty in a gold tree.
    confidences: list[float] = field(default_factory=list)


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file."""
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; convert the file") from error


def digest(path: Path) -> str:
    """Names a file's contents, so that interrupted work goes on only from the same input."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read(path: Path) -> list[Sentence]:
    """The trees of a treebank, without multiword tokens and empty nodes."""
    sentences = []
    sentence = Sentence()
    for number, line in enumerate([*read_lines(path), ""], start=1):
        columns = line.split("\t")
        if not line.strip():
            if any(head > len(sentence.forms) for head in sentence.heads):
                raise InputError(f"{path}:{number - 1}: a head lies outside this sentence")
            if sentence.forms:
                sentences.append(sentence)
            sentence = Sentence()
        elif line.startswith("#"):
            continue
        elif len(columns) != 10:
            raise InputError(f"{path}:{number}: CoNLL-U needs 10 columns, found {len(columns)}")
        elif columns[0].isdecimal():
            if not columns[6].isdecimal():
                raise InputError(f"{path}:{number}: the head {columns[6]!r} is not a number")
            sentence.forms.append(columns[1])
            sentence.rules.append(lemmas.rule(columns[1], columns[2]))
            sentence.tags.append(columns[3])
            sentence.bundles.append("\t".join(columns[4:6]))
            sentence.heads.append(int(columns[6]))
            sentence.relations.append(columns[7])
    if not sentences:
        raise InputError(f"{path}: no sentences; give a CoNLL-U treebank")
    return sentences


def block(sentence: Sentence, comments: dict[str, str]) -> str:
    """A parsed sentence in CoNLL-U, with the blank line that ends it."""
    lines = [f"# {key} = {value}" for key, value in comments.items()]
    lines.append(f"# text = {' '.join(sentence.forms)}")
    for index, form in enumerate(sentence.forms):
        lines.append(
            f"{index + 1}\t{form}\t{lemmas.apply(sentence.rules[index], form)}"
            f"\t{sentence.tags[index]}\t{sentence.bundles[index]}\t{sentence.heads[index]}"
            f"\t{sentence.relations[index]}\t_\tConf={sentence.confidences[index]:.2f}"
        )
    return "\n".join(lines) + "\n\n"
