"""The same sentence as a speech recogniser or a careful writer would give it."""

from .treebank import Sentence


def spoken(sentence: Sentence) -> Sentence:
    """In lower case, without the punctuation words that head nothing."""
    parents = set(sentence.heads)
    kept = [
        index
        for index, tag in enumerate(sentence.tags)
        if tag != "PUNCT" or index + 1 in parents or sentence.heads[index] == 0
    ]
    positions = {0: 0} | {old + 1: new + 1 for new, old in enumerate(kept)}
    return Sentence(
        forms=[sentence.forms[index].lower() for index in kept],
        tags=[sentence.tags[index] for index in kept],
        bundles=[sentence.bundles[index] for index in kept],
        rules=[sentence.rules[index] for index in kept],
        heads=[positions[sentence.heads[index]] for index in kept],
        relations=[sentence.relations[index] for index in kept],
    )


def written(forms: list[str]) -> list[str]:
    """With a capital and, unless the sentence is already closed, one more word: a full stop."""
    shown = ["I" if form == "i" else form for form in forms]
    shown[0] = shown[0][0].upper() + shown[0][1:]
    return shown if shown[-1][-1] in ".?!" else [*shown, "."]
