"""The best tree with one root word, by the algorithm of Chu, Liu and Edmonds."""

# mypy: disable-error-code="import-not-found"

import numpy as np
from numpy.typing import NDArray


def find_cycle(heads: list[int]) -> list[int]:
    """The positions on some cycle, or none. `heads[0]` is ignored."""
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        position = start
        while position != 0 and not reached_from[position]:
            reached_from[position] = start
            position = heads[position]
        if reached_from[position] == start:
            cycle = [position]
            while heads[cycle[-1]] != position:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []


def best_tree(arcs: NDArray[np.float64]) -> list[int]:
    """The head of each word, from finite scores [dependent, head] with the root at 0."""
    scores = arcs.copy()
    np.fill_diagonal(scores, -np.inf)
    heads: list[int] = scores.argmax(1).tolist()
    if heads[1:].count(0) == 1 and not find_cycle(heads):
        return heads[1:]
    # A second root arc now costs more than any other choice of arcs can gain.
    allowed = scores[1:][np.isfinite(scores[1:])]
    scores[:, 0] -= 1 + len(scores) * np.ptp(allowed)

    contractions = []
    heads = scores.argmax(1).tolist()
    while cycle := find_cycle(heads):
        # The cycle becomes one position, after all the others.
        rest = [position for position in range(len(scores)) if position not in cycle]
        entering = scores[np.ix_(cycle, rest)] - scores[cycle].max(1, keepdims=True)
        leaving = scores[np.ix_(rest, cycle)]
        contractions.append((heads, cycle, rest, entering.argmax(0), leaving.argmax(1)))
        smaller = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
        smaller[:-1, :-1] = scores[np.ix_(rest, rest)]
        smaller[-1, :-1] = entering.max(0)
        smaller[:-1, -1] = leaving.max(1)
        scores = smaller
        heads = scores.argmax(1).tolist()

    for outer, cycle, rest, entries, exits in reversed(contractions):
        for index, head in enumerate(heads[:-1]):
            outer[rest[index]] = rest[head] if head < len(rest) else cycle[exits[index]]
        outer[cycle[entries[heads[-1]]]] = rest[heads[-1]]
        heads = outer
    return list(heads[1:])
