"""Accuracy on gold tokens, counting every word and ignoring relation subtypes."""

from dataclasses import dataclass

from .network import Network
from .parse import parse
from .treebank import Sentence


@dataclass
class Scores:
    """Percentages of words."""

    upos: float
    uas: float
    las: float

    def __str__(self) -> str:
        return f"UPOS {self.upos:.2f}  UAS {self.uas:.2f}  LAS {self.las:.2f}"


def score(network: Network, gold: list[Sentence]) -> Scores:
    """Parses the words of `gold` and compares the trees."""
    lengths = [len(sentence.forms) for sentence in gold]
    parsed = parse(network, [sentence.forms for sentence in gold], lengths)
    tagged = attached = labelled = 0
    for truth, guess in zip(gold, parsed, strict=True):
        for word, head in enumerate(truth.heads):
            tagged += truth.tags[word] == guess.tags[word]
            if head == guess.heads[word]:
                attached += 1
                labelled += (
                    truth.relations[word].split(":")[0] == guess.relations[word].split(":")[0]
                )
    return Scores(*(100 * count / sum(lengths) for count in (tagged, attached, labelled)))
