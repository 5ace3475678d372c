"""Reads CoNLL-U for the tools that print it in another form."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field


@dataclass
class Block:
    """A sentence's comment lines, and the columns of its other lines."""

    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def read(lines: Iterable[str]) -> list[Block]:
    blocks = [Block()]
    for number, line in enumerate(lines, start=1):
        columns = line.rstrip("\n").split("\t")
        if line.startswith("#"):
            blocks[-1].comments.append(line)
        elif line.isspace():
            blocks.append(Block())
        elif len(columns) == 10 and re.fullmatch(r"\d+([-.]\d+)?", columns[0]):
            blocks[-1].rows.append(columns)
        else:
            raise ValueError(f"line {number} needs an id and nine more columns, split by tabs")
    return [block for block in blocks if block.rows]


def convert(conversion: Callable[[list[Block]], str], usage: str | None) -> None:
    """Prints the conversion of the file that the command line names."""
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(usage)
    try:
        with open(sys.argv[1], encoding="utf-8-sig") as file:
            blocks = read(file)
    except UnicodeError:
        sys.exit(f"error: {sys.argv[1]} is not UTF-8: save it so")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {sys.argv[1]}: {error}")
    sys.stdout.buffer.write(f"{conversion(blocks)}\n".encode())
