"""From the network's scores to trees."""

# mypy: disable-error-code="import-not-found"

import torch

from .batches import by_length, padded
from .network import FORBIDDEN, Network, fast_products
from .spanning import best_tree
from .treebank import Sentence

BATCH_PIECES = 512


def parse(network: Network, shown: list[list[str]], lengths: list[int]) -> list[Sentence]:
    """Trees over the first `lengths[i]` words of each sentence; later words are context only."""
    shape, device, names = network.shape, network.device, network.shape.relations
    pieces = [network.splitter.split(forms) for forms in shown]
    is_root = torch.tensor([relation == "root" for relation in names], device=device)
    trees = {}
    with torch.no_grad(), fast_products(network):
        for group in by_length(pieces, BATCH_PIECES):
            batch = network.splitter.batch([pieces[index] for index in group], device)
            columns, arcs, roles = network(batch)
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
            confidences = (chosen + labels).exp()
            best = [column.argmax(2) for column in columns]
            for row, index in enumerate(group):
                words = slice(1, lengths[index] + 1)
                tags, bundles, rules = (
                    [known[label] for label in column[row, words].tolist()]
                    for known, column in zip(shape.columns, best, strict=True)
                )
                trees[index] = Sentence(
                    forms=shown[index][: lengths[index]],
                    tags=tags,
                    bundles=bundles,
                    rules=rules,
                    heads=found[row],
                    relations=[names[label] for label in relations[row, words].tolist()],
                    confidences=confidences[row, words].tolist(),
                )
    return [trees[index] for index in range(len(shown))]
