"""A lemma as a rule that edits its word, so that a classifier can choose it."""

import json
from collections.abc import Callable
from os.path import commonprefix

CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "same": str,
    "capital": str.capitalize,
}
# The rule that gives `_` for any word.
BLANK = json.dumps(("same", 1 << 30, "_"))


def rule(form: str, lemma: str) -> str:
    """The shortest edit: a change of case, letters to cut from the end, and letters to add."""
    edits = []
    for name, change in CASES.items():
        stem = change(form)
        kept = len(commonprefix([stem, lemma]))
        edits.append((name, len(stem) - kept, lemma[kept:]))
    return json.dumps(min(edits, key=lambda edit: edit[1] + len(edit[2])))


def apply(edit: str, form: str) -> str:
    """The lemma that `rule`'s result gives, or the form where it would leave nothing."""
    name, cut, added = json.loads(edit)
    stem = CASES[name](form)
    return stem[: max(len(stem) - cut, 0)] + str(added) or form
