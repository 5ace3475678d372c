"""Scoring against a gold treebank."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import _native
from ._jobs import result
from ._types import Path


class Scores(Mapping[str, float | None]):
    """The F1 of each of UD's metrics in percent, as `scores["LAS"]`, or None if nothing counted.

    It prints as the tables of `trainer eval`, and `figures` holds all of its `--json`.
    """

    def __init__(self, f1: Iterable[tuple[str, float | None]], figures: str, tables: str) -> None:
        self._f1 = dict(f1)
        self._tables = tables
        self.figures: dict[str, Any] = json.loads(figures)

    def __getitem__(self, metric: str) -> float | None:
        return self._f1[metric]

    def __iter__(self) -> Iterator[str]:
        return iter(self._f1)

    def __len__(self) -> int:
        return len(self._f1)

    def __str__(self) -> str:
        return self._tables

    def __repr__(self) -> str:
        figures = (f"{name} {f1:.2f}" for name, f1 in self.items() if f1 is not None)
        return f"<Scores {', '.join(figures)}>"


def tag_list(tags: str | Iterable[str] | None) -> list[str] | None:
    """Tags that are split by spaces, or listed."""
    return None if tags is None else tags.split() if isinstance(tags, str) else list(tags)


def evaluate(gold: Path, system: Path, *, punctuation: str | Iterable[str] | None = None) -> Scores:
    """Scores a parsed file against a gold one, as `trainer eval` does.

    `punctuation` holds the gold tags that the figures without punctuation leave out.
    """
    return Scores(*result(_native.evaluate(gold, system, False, tag_list(punctuation))))
