"""Times a peer for `tools/benchmark`: peer.py TEXT spacy, or peer.py TEXT udpipe MODEL.

It prints the words a CPU second on one thread, and the seconds from import to the first tree.
"""

# mypy: disable-error-code="import-not-found"

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Parses paragraphs, and gives the number of their words.
Parser = Callable[[list[str]], int]


def load_spacy() -> Parser:
    import spacy

    # Only the tagger and the parser stay.
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    return lambda paragraphs: sum(map(len, nlp.pipe(paragraphs, batch_size=64)))


def load_udpipe(path: str) -> Parser:
    from ufal.udpipe import Model, Pipeline

    model = Model.load(path) or sys.exit(f"{path} is no model of UDPipe 1")

    def parse(paragraphs: list[str]) -> int:
        pipeline = Pipeline(model, "tokenize", Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
        lines = pipeline.process("\n\n".join(paragraphs)).split("\n")
        return sum(line.partition("\t")[0].isdigit() for line in lines)

    return parse


def main(text: str, peer: str, model: str = "") -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    start = time.perf_counter()
    parse = load_spacy() if peer == "spacy" else load_udpipe(model)
    parse(["She gave him the keys."])
    first = time.perf_counter() - start
    paragraphs, best = Path(text).read_text(encoding="utf-8").split("\n\n"), 0.0
    for _ in range(3 if peer == "spacy" else 1):
        start = time.process_time()
        best = max(best, parse(paragraphs) / (time.process_time() - start))
    print(best, first)


if __name__ == "__main__":
    main(*sys.argv[1:])
