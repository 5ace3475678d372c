"""Words to word pieces, and sentences to batches with almost no padding."""

# mypy: disable-error-code="import-not-found"

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch
from transformers import PreTrainedTokenizerBase

# A longer word keeps its first pieces only: the rest of a URL says nothing about syntax.
PIECES_PER_WORD = 6


@dataclass
class Pieces:
    """A sentence as the encoder reads it, between its opening and closing marks."""

    ids: list[int]
    # For each piece but the closing mark, the position of its word. The opening mark is the root.
    owners: list[int]


@dataclass
class Batch:
    """Padded sentences. A position is the root or a word."""

    ids: torch.Tensor  # [sentence, piece]
    attended: torch.Tensor  # [sentence, piece], false on padding
    pooling: torch.Tensor  # [sentence, position, piece], averages each word's pieces
    present: torch.Tensor  # [sentence, position], false on padding


class Splitter:
    """Splits words into pieces, each distinct word once."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.known: dict[str, list[int]] = {}

    def split(self, forms: list[str]) -> Pieces:
        """The pieces of a sentence, in which every word has at least one."""
        ids, owners = [self.tokenizer.cls_token_id], [0]
        for position, form in enumerate(forms, start=1):
            if form not in self.known:
                # Byte-level vocabularies mark the start of a word by its space.
                pieces = self.tokenizer.encode(
                    " " + form, add_special_tokens=False, split_special_tokens=True
                )
                self.known[form] = pieces[:PIECES_PER_WORD] or [self.tokenizer.unk_token_id]
            ids += self.known[form]
            owners += [position] * len(self.known[form])
        return Pieces([*ids, self.tokenizer.sep_token_id], owners)

    def batch(self, sentences: list[Pieces], device: torch.device) -> Batch:
        """Pads sentences to the longest of them."""
        ids = padded((pieces.ids for pieces in sentences), self.tokenizer.pad_token_id)
        attended = padded(([1] * len(pieces.ids) for pieces in sentences), 0).bool()
        owners = padded(([*pieces.owners, -1] for pieces in sentences), -1)
        owned = owners[:, None, :] == torch.arange(int(owners.max()) + 1)[None, :, None]
        pooling = owned / owned.sum(2, keepdim=True).clamp(min=1)
        return Batch(*(part.to(device) for part in (ids, attended, pooling, owned.any(2))))


def padded(rows: Iterable[list[int]], filler: int) -> torch.Tensor:
    """Rows of different lengths as one matrix."""
    table = list(rows)
    width = max(map(len, table))
    return torch.tensor([row + [filler] * (width - len(row)) for row in table])


def by_length(sentences: list[Pieces], size: int) -> Iterator[list[int]]:
    """Indexes of sentences of like length, in groups of at most `size` pieces or one sentence."""
    group: list[int] = []
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index].ids)):
        if group and (len(group) + 1) * len(sentences[index].ids) > size:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
