#!/usr/bin/env python3
"""Print the core's character tables.

Usage: python3.11 tools/unicode_tables.py > core/src/text/tables.rs

Every model's features depend on these tables, so they stay at one version of Unicode.
"""

import sys
import textwrap
import unicodedata
from collections.abc import Iterable

UNICODE_VERSION = "14.0.0"

# In the order of `CLASSES` in core/src/text/characters.rs.
CASED, LETTER, DIGIT, UNSPACED, MARK, INVISIBLE, SPACE, EMOJI, SYMBOL = range(9)

Ranges = list[tuple[int, int]]

# Latin, Greek, Cyrillic and Armenian. Other scripts count as having no case.
CASED_BLOCKS: Ranges = [
    (0x0000, 0x058F),
    (0x1E00, 0x1FFF),
    (0x2126, 0x2126),
    (0x212A, 0x212B),
    (0xFB00, 0xFB06),
    (0xFF21, 0xFF5A),
]
# Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED_BLOCKS: Ranges = [
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3005, 0x312F),
    (0x31F0, 0x31FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F),
    (0x20000, 0x3FFFF),
]
# Combining marks that no script owns. The others count as letters, except in unspaced scripts.
MARK_BLOCKS: Ranges = [
    (0x0300, 0x036F),
    (0x1AB0, 0x1AFF),
    (0x1DC0, 0x1DFF),
    (0x20D0, 0x20FF),
    (0xFE20, 0xFE2F),
    (0x1F3FB, 0x1F3FF),
]
EMOJI_BLOCKS: Ranges = [
    (0x231A, 0x231B),
    (0x23E9, 0x23FA),
    (0x2600, 0x27BF),
    (0x2B00, 0x2B55),
    (0x1F000, 0x1FAFF),
]
# Variation selectors, the grapheme joiner and the tags of emoji flags.
INVISIBLE_BLOCKS: Ranges = [(0x034F, 0x034F), (0xFE00, 0xFE0F), (0xE0000, 0xE0FFF)]
# Rare and historic scripts, whose punctuation is not worth its table space.
COARSE_BLOCKS: Ranges = [
    (0x0700, 0x08FF),
    (0x1400, 0x167F),
    (0x1681, 0x177F),
    (0x1800, 0x1AAF),
    (0x1B00, 0x1DBF),
    (0x2C00, 0x2DFF),
    (0xA000, 0xD7FF),
    (0x10000, 0x1EFFF),
]

# Typography that folds to its typewriter form. A replacement has at most two characters,
# and its first is folded again.
PLAIN: dict[str, str] = {
    **dict.fromkeys("\u00b4\u02bc\u2018\u2019\u201a\u201b\u2032\u2039\u203a", "'"),
    **dict.fromkeys("\u00ab\u00bb\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015", "--"),
    "\u2025": "..",
    "\u2026": "\u2025.",
    "\ufb00": "ff",
    "\ufb01": "fi",
    "\ufb02": "fl",
    "\ufb03": "\ufb00i",
    "\ufb04": "\ufb00l",
}


def within(code: int, blocks: Ranges) -> bool:
    return any(first <= code <= last for first, last in blocks)


def classify(code: int) -> int | None:
    """The class of a code point, or None where any will do."""
    character = chr(code)
    category = unicodedata.category(character)
    if character.isspace():
        return SPACE
    if within(code, MARK_BLOCKS) and not within(code, INVISIBLE_BLOCKS):
        return MARK
    for blocks, found in (
        (INVISIBLE_BLOCKS, INVISIBLE),
        (EMOJI_BLOCKS, EMOJI),
        (COARSE_BLOCKS, LETTER),
    ):
        if within(code, blocks):
            return found
    if category in ("Cn", "Cs"):
        # A space or an invisible character must never spread to its unassigned neighbours.
        return SYMBOL if classify_neighbour(code) in (SPACE, INVISIBLE) else None
    if category in ("Cc", "Cf"):
        return INVISIBLE
    if category == "Nd":
        return DIGIT
    if category[0] not in "LM" or PLAIN.get(character) == "'":
        return SYMBOL
    if within(code, UNSPACED_BLOCKS):
        return MARK if category[0] == "M" else UNSPACED
    if 0x2100 <= code <= 0x218F and not within(code, CASED_BLOCKS):
        return SYMBOL
    return CASED if within(code, CASED_BLOCKS) else LETTER


def classify_neighbour(code: int) -> int | None:
    before = code - 1
    assigned = unicodedata.category(chr(before)) not in ("Cn", "Cs")
    return classify(before) if assigned or within(before, INVISIBLE_BLOCKS) else None


def class_ranges() -> list[int]:
    ranges: list[int] = []
    for code in range(sys.maxunicode + 1):
        found = classify(code)
        if found is not None and (not ranges or ranges[-1] & 15 != found):
            ranges.append(code << 4 | found)
    return ranges


def lower_runs() -> list[list[int]]:
    """Runs of capitals at one distance from their small letters: first, last, step, distance."""
    runs: list[list[int]] = []
    for code in range(0x80, 0x10000):
        distance = (ord(chr(code).lower()[0]) - code) % 0x10000
        if distance == 0 or not within(code, CASED_BLOCKS):
            continue
        if runs:
            first, last, step, previous = runs[-1]
            if previous == distance and code - last in ((1, 2) if first == last else (step,)):
                runs[-1] = [first, code, code - last, distance]
                continue
        runs.append([code, code, 1, distance])
    return runs


def replacements() -> dict[int, list[int]]:
    """One step of canonical decomposition, and the typewriter forms."""
    found = {ord(key): [ord(part) for part in parts] for key, parts in PLAIN.items()}
    for code in range(0x80, 0x3100):
        parts = unicodedata.decomposition(chr(code))
        # Tibetan's decompositions are deprecated, and spaces fold by their class.
        if parts and parts[0] != "<" and not within(code, [(0x0F00, 0x0FFF), (0x2000, 0x2001)]):
            found[code] = [int(part, 16) for part in parts.split()]
    return dict(sorted(found.items()))


def print_table(comment: str, name: str, element: str, items: Iterable[object]) -> None:
    texts = [str(item).replace(" ", "~") for item in items]
    body = textwrap.fill(
        ", ".join(texts) + ",", 100, initial_indent="    ", subsequent_indent="    "
    )
    print()
    print(textwrap.fill(comment, 100, initial_indent="/// ", subsequent_indent="/// "))
    print(f"pub static {name}: [{element}; {len(texts)}] = [\n{body.replace('~', ' ')}\n];")


def print_replacements() -> None:
    table = replacements()
    bases = sorted({parts[0] for parts in table.values() if parts[0] >= 0x80})
    seconds = [0, *sorted({parts[1] for parts in table.values() if len(parts) == 2})]
    assert len(seconds) <= 64 and len(bases) <= 1024 - 0x80
    runs: list[tuple[int, int]] = []
    entries: list[int] = []
    end = 0
    for code, parts in table.items():
        # A gap costs two bytes a character, and a new run costs four.
        if code - end > 2:
            runs.append((code, len(entries)))
        else:
            entries += [0] * (code - end)
        base = parts[0] if parts[0] < 0x80 else 0x80 + bases.index(parts[0])
        entries.append(base << 6 | (seconds.index(parts[1]) if len(parts) == 2 else 0))
        end = code + 1
    runs.append((0xFFFF, len(entries)))
    print_table(
        "Each run's first character and first index in `REPLACEMENTS`. The last marks the end.",
        "REPLACEMENT_RUNS",
        "(u16, u16)",
        (f"({code:#06x}, {index})" for code, index in runs),
    )
    print_table(
        "`base << 6 | second`, or 0 for none. A base is ASCII, or 128 plus an index in `BASES`. "
        "A second is an index in `SECONDS`, or 0 for none.",
        "REPLACEMENTS",
        "u16",
        entries,
    )
    print_table("First characters of replacements.", "BASES", "u16", map(hex, bases))
    print_table("Second characters of replacements.", "SECONDS", "u16", map(hex, seconds))


def main() -> None:
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"the tables are those of Unicode {UNICODE_VERSION}: run this with Python 3.11")
    print(f"//! Unicode {UNICODE_VERSION}, as written by `tools/unicode_tables.py`. Do not edit.")
    print_table(
        "`first << 4 | class` for each range of characters, in order.",
        "CLASS_RANGES",
        "u32",
        map(hex, class_ranges()),
    )
    print_table(
        "Runs of capitals: the first, the distance to the last, the step between them, "
        "and the wrapping distance to their small letters.",
        "CAPITALS",
        "(u16, u8, u8, u16)",
        (f"({first:#06x}, {last - first}, {step}, {to})" for first, last, step, to in lower_runs()),
    )
    print_table(
        "The canonical combining class of each accent from U+0300.",
        "ACCENT_ORDER",
        "u8",
        (unicodedata.combining(chr(code)) for code in range(0x300, 0x346)),
    )
    print_replacements()


if __name__ == "__main__":
    main()
