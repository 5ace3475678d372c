"""The user's treebank files, in CoNLL-U, CoNLL-X or Malt-TAB, and the copies made of them."""

import hashlib
import re
from pathlib import Path

from .folder import Failure, write_once


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hold_out(treebank: Path, folder: Path) -> tuple[Path, Path]:
    """Splits a treebank as `trainer train` does without `--dev`: every tenth sentence is dev."""
    blocks = re.split(rb"\n\s*\n", treebank.read_bytes())
    sentences = [block.strip(b"\r\n") + b"\n\n" for block in blocks if b"\t" in block]
    if len(sentences) < 10:
        raise Failure(f"{treebank} has too few sentences to hold out a tenth: give --dev")
    dev = sentences[9::10]
    del sentences[9::10]
    folder.mkdir(parents=True, exist_ok=True)
    # Another treebank gives other files, so a folder's own are never replaced.
    label = digest(treebank)[:8]
    paths = folder / f"{label}-train{treebank.suffix}", folder / f"{label}-dev{treebank.suffix}"
    for path, part in zip(paths, (sentences, dev), strict=True):
        write_once(path, b"".join(part))
    return paths


def rows(treebank: Path) -> list[list[bytes]]:
    return [line.split(b"\t") for line in treebank.read_bytes().splitlines()]


def is_malt(treebank: Path) -> bool:
    """Goes by the columns, since the Penn treebanks' files may have any name."""
    with treebank.open("rb") as file:
        return next((line.count(b"\t") for line in file if b"\t" in line), 0) == 3


def tags(treebank: Path, *, xpos: bool) -> list[str]:
    """The tags that a parser reads: UPOS unless `xpos`, or else the file's only ones."""
    malt = is_malt(treebank)
    words = [row for row in rows(treebank) if len(row) > 3 and (malt or row[0].isdigit())]
    column = 1 if malt else 4 if xpos or all(word[3] == b"_" for word in words) else 3
    return [word[column].decode(errors="replace") for word in words if len(word) > column]


def untagged(treebank: Path, folder: Path) -> Path:
    """A copy with no tag in either column, so that a tagger's output holds no gold tag."""
    lines, columns = rows(treebank), (1,) if is_malt(treebank) else (3, 4)
    for line in lines:
        for column in columns:
            if len(line) > column + 1:
                line[column] = b"_"
    path = folder.resolve() / f"{digest(treebank)[:8]}-untagged.txt"
    write_once(path, b"".join(b"\t".join(line) + b"\n" for line in lines))
    return path
