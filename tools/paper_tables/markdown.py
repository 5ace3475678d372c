"""Tables that read well both in a terminal and as Markdown."""

from collections.abc import Sequence

MISSING = "not measured"


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is text, and the others are figures. A short row ends in empty cells."""
    lines = [[*row, *[""] * (len(header) - len(row))] for row in [header, *rows]]
    first, *others = (max(3, *map(len, column)) for column in zip(*lines))
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    cells = ([line[0].ljust(first), *map(str.rjust, line[1:], others)] for line in lines)
    return "\n".join([title, "", *(f"| {' | '.join(row)} |" for row in cells)])
