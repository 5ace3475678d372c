"""A pretrained encoder under a tagger and a biaffine parser."""

# mypy: disable-error-code="import-not-found", allow-subclassing-any

import os
import pickle
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from . import lemmas
from .batches import Batch, Splitter
from .treebank import InputError, Sentence

ARC_WIDTH = 256
RELATION_WIDTH = 96
# Arcs longer than this many words share one bias for each direction.
MAX_DISTANCE = 16
# Finite, so that a row with nothing allowed gives no NaN.
FORBIDDEN = -1e9


@dataclass
class Shape:
    """All that is needed to build a network before its weights are read."""

    encoder: str
    layers: int
    # The labels of each of `treebank.COLUMNS`.
    columns: list[list[str]]
    relations: list[str]


class Network(nn.Module):
    """Scores tags, arcs and relations, after Dozat and Manning's parser."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.is_int8 = False
        self.splitter = Splitter(AutoTokenizer.from_pretrained(shape.encoder))
        # A few epochs do not overfit, and drawing dropout masks is slow on a CPU.
        self.encoder = AutoModel.from_pretrained(
            shape.encoder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        if not hasattr(getattr(self.encoder, "encoder", None), "layer"):
            raise InputError(f"{shape.encoder}: not laid out like BERT or RoBERTa; choose another")
        self.encoder.pooler = None
        self.encoder.encoder.layer = self.encoder.encoder.layer[: shape.layers]
        # RoBERTa's positions start at 2.
        self.max_pieces: int = self.encoder.config.max_position_embeddings - 2
        width = self.encoder.config.hidden_size
        self.tagger = nn.Linear(width, sum(map(len, shape.columns)))
        self.roles = nn.Linear(width, 2 * ARC_WIDTH + 2 * RELATION_WIDTH)
        self.arc = nn.Linear(ARC_WIDTH, ARC_WIDTH)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, 1)
        self.relation_pair = nn.Linear(RELATION_WIDTH, len(shape.relations) * RELATION_WIDTH)
        self.relation_dependent = nn.Linear(RELATION_WIDTH, len(shape.relations))
        offsets = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1)
        self.distance.weight.data = -offsets.abs().float().log1p()[:, None]

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return self.tagger.weight.device

    def fits(self, forms: list[str]) -> bool:
        """Whether the encoder has a position for every piece of a sentence."""
        return len(self.splitter.split(forms).ids) <= self.max_pieces

    def check_lengths(self, path: Path, sentences: list[Sentence]) -> None:
        """Refuses a treebank with a sentence that does not fit."""
        for number, sentence in enumerate(sentences, start=1):
            if not self.fits(sentence.forms):
                raise InputError(
                    f"{path}: sentence {number} has over {self.max_pieces} word pieces; remove it"
                )

    def forward(self, batch: Batch) -> tuple[list[torch.Tensor], torch.Tensor, torch.Tensor]:
        """Scores of each column, of arcs [sentence, dependent, head], and input for `relations`."""
        pieces = self.encoder(input_ids=batch.ids, attention_mask=batch.attended).last_hidden_state
        words = batch.pooling @ pieces
        dependents, heads, roles = nn.functional.gelu(self.roles(words)).split(
            [ARC_WIDTH, ARC_WIDTH, 2 * RELATION_WIDTH], dim=2
        )
        positions = torch.arange(words.shape[1], device=words.device)
        offsets = (positions[None, :] - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        arcs = (self.arc(dependents) @ heads.mT).float() / ARC_WIDTH**0.5
        # The root is at no distance from any word.
        arcs = arcs + self.distance(offsets + MAX_DISTANCE)[..., 0] * (positions > 0)
        arcs = arcs.masked_fill(~batch.present[:, None, :] | (offsets == 0), FORBIDDEN)
        columns = self.tagger(words).float().split(list(map(len, self.shape.columns)), dim=2)
        return list(columns), arcs, roles

    def relations(self, roles: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        """Scores [sentence, position, relation] of the arcs from `heads` [sentence, position]."""
        dependents, candidates = roles.chunk(2, dim=2)
        chosen = candidates.take_along_dim(heads[..., None], dim=1)
        pairs = self.relation_pair(dependents).unflatten(2, (-1, RELATION_WIDTH))
        scores = (pairs * chosen[:, :, None, :]).sum(3) / RELATION_WIDTH**0.5
        return (scores + self.relation_dependent(dependents)).float()


def best_device() -> torch.device:
    """A GPU if there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_products(network: Network) -> torch.autocast:
    """Products in bfloat16, unless they are in int8 or a CPU would have to emulate them."""
    device = network.device.type
    native = device == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(device, dtype=torch.bfloat16, enabled=native and not network.is_int8)


def save(network: Network, path: Path, **extra: object) -> None:
    """Writes the network, and anything else that `read` should give back, whole."""
    partial = path.with_name(path.name + ".partial")
    torch.save({"shape": asdict(network.shape), "weights": network.state_dict(), **extra}, partial)
    os.replace(partial, path)


def read(path: Path) -> dict[str, Any]:
    """What `save` wrote."""
    problem = f"{path}: not a teacher's file, or a damaged one; make it with `train`"
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError) as error:
        raise InputError(problem) from error
    if not isinstance(saved, dict) or "shape" not in saved:
        raise InputError(problem)
    if "tags" in saved["shape"]:
        # Sprig 0.1's teacher has only tags. Its other columns get one label each, which is `_`.
        saved["shape"]["columns"] = [saved["shape"].pop("tags"), ["_\t_"], [lemmas.BLANK]]
        for name in ("tagger.weight", "tagger.bias"):
            saved["weights"][name] = torch.cat([saved["weights"][name], saved["weights"][name][:2]])
    return saved


def load(path: Path) -> Network:
    """A trained network on the best device."""
    saved = read(path)
    network = Network(Shape(**saved["shape"]))
    network.load_state_dict(saved["weights"])
    network.to(best_device())
    return network
