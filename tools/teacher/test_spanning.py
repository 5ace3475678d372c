"""Checks the decoder against every tree: `python -m unittest tools.teacher.test_spanning`."""

# mypy: disable-error-code="import-not-found"

import itertools
import unittest

import numpy as np

from .spanning import best_tree


def is_tree(heads: tuple[int, ...]) -> bool:
    """Whether one word hangs from the root and every word reaches it."""
    ancestors = heads
    for _ in heads:
        ancestors = tuple(head and heads[head - 1] for head in ancestors)
    return heads.count(0) == 1 and not any(ancestors)


class BestTree(unittest.TestCase):
    def test_no_tree_scores_higher(self) -> None:
        draws = np.random.default_rng(1)
        for words in range(1, 6):
            trees = list(filter(is_tree, itertools.product(range(words + 1), repeat=words)))
            for _ in range(100):
                arcs = draws.normal(size=(words + 1, words + 1))
                totals = arcs[np.arange(1, words + 1), np.array(trees)].sum(1)
                self.assertEqual(tuple(best_tree(arcs)), trees[totals.argmax()])
