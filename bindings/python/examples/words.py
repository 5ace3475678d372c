"""Prints each file's words, with a mark on the arcs in doubt: python words.py book.txt"""

import sys
from pathlib import Path

import sprig


def main(paths: list[Path]) -> None:
    nlp = sprig.load("en")
    texts = ((path.read_text(encoding="utf-8"), path) for path in paths)
    for doc, path in nlp.pipe(texts, as_tuples=True, confidence=True):
        print(f"{path}: {len(doc.sentences)} sentences, {len(doc.noun_phrases)} noun phrases")
        for word in doc.words:
            head = word.head.form if word.head else "-"
            doubt = "?" if word.confidence is not None and word.confidence < 0.9 else ""
            print(doc.text[word.start : word.end], word.upos, word.relation, head, doubt, sep="\t")


if __name__ == "__main__":
    main([Path(path) for path in sys.argv[1:]])
