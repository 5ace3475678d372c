"""From the network's scores to trees."""

# mypy: disable-error-code="import-not-found"

import torch

from .batches import by_length, padded
from .network import FORBIDDEN, Network, fast_products
from .spanning import best_tree
from .treebank import Sentence

BATCH_PIECES = 1024


def parse(network: Network, shown: list[list[str]], lengths: list[int]) -> list[Sentence]:
    """Trees over the first `lengths[i]` words of each sentence; later words are context only."""
    shape, device = network.shape, network.device
    pieces = [network.splitter.split(forms) for forms in shown]
    is_root = torch.tensor([relation == "root" for relation in shape.relations], device=device)
    trees = {}
    with torch.no_grad(), fast_products(device):
        for group in by_length(pieces, BATCH_PIECES):
            tags, arcs, roles = network(network.splitter.batch([pieces[i] for i in group], device))
            arcs = arcs.log_softmax(2)
            scores = arcs.cpu().double().numpy()
            found = [
                best_tree(scores[row, : lengths[index] + 1, : lengths[index] + 1])
                for row, index in enumerate(group)
            ]
            heads = padded(([0, *tree] for tree in found), 0).to(device)
            positions = heads.shape[1]
            labels = network.relations(roles[:, :positions], heads).log_softmax(2)
            misplaced = is_root != (heads == 0)[..., None]
            labels, relations = labels.masked_fill(misplaced, FORBIDDEN).max(2)
            chosen = arcs[:, :positions].take_along_dim(heads[..., None], dim=2)[..., 0]
            confidences, tags = (chosen + labels).exp(), tags.argmax(2)
            for row, index in enumerate(group):
                words = slice(1, lengths[index] + 1)
                trees[index] = Sentence(
                    forms=shown[index][: lengths[index]],
                    tags=[shape.tags[tag] for tag in tags[row, words].tolist()],
                    heads=found[row],
                    relations=[shape.relations[label] for label in relations[row, words].tolist()],
                    confidences=confidences[row, words].tolist(),
                )
    return [trees[index] for index in range(len(shown))]
