"""Types that several modules take."""

from collections.abc import Iterable, Sequence
from os import PathLike, fspath
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
# Running text, one sentence's words, or sentences of words.
Text: TypeAlias = str | Sequence[str] | Sequence[Sequence[str]]
# None goes by a file's extension.
Input: TypeAlias = (
    Literal["text", "paragraphs", "markdown", "lines", "tokens", "conllu", "malt", "jsonl", "csv"]
    | None
)
# Some of "lemmas", "xpos" and "features".
Columns: TypeAlias = str | Iterable[str]


class Options(TypedDict, total=False):
    """The flags of `trainer parse`, as `Model` takes them."""

    input: Input
    confidence: bool
    best: int | None
    without: Columns | None
    keep: bool
    overwrite: bool
    max_words: int | None
    cut: bool
    text_field: str | None
    skip_bad: bool
    threads: int | None


class ExportOptions(TypedDict, total=False):
    """The flags of `trainer export`. A size is a number of bytes, or a string such as "160K"."""

    quantize: bool
    embedding_bits: Literal[4, 8] | None
    without: Columns | None
    flash: int | str | None
    ram: int | str | None
    max_words: int | None


def path_list(paths: Paths) -> list[str]:
    """One path or several, as a list."""
    return [fspath(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
