"""Posteriors over families, and predictions of answers, for many rows at once."""

from collections.abc import Sequence

import numpy as np

from mono_core.analysis.scoring import bind
from mono_core.arrays import Floats, Ints
from mono_core.data.labels import as_number
from mono_core.data.patterns import MISSING, Patterns
from mono_core.model.network import Network


class Beliefs:
    def __init__(self, network: Network, codes: Ints) -> None:
        self._network = network
        # With one empty row, the engine sums over every item that has children, so that any
        # family's parents have a posterior.
        padded = np.vstack([codes, np.full((1, codes.shape[1]), MISSING, dtype=codes.dtype)])
        self._engine, self._tables = bind(network, Patterns(padded, np.ones(len(padded))))

    def log_likelihoods(self) -> Floats:
        return self._engine.log_likelihoods(self._tables)[:-1]

    def over(self, scopes: Sequence[Sequence[str]]) -> list[Floats]:
        """For each scope, (rows, configurations), the last name changing fastest."""
        return [
            p[:-1].reshape(len(p) - 1, -1) for p in self._engine.posteriors(self._tables, scopes)
        ]

    def predictions(self, items: Sequence[str]) -> list[Floats]:
        """For each item, (rows, scores): its distribution in the rows that leave it unanswered."""
        network = self._network
        scopes = [(item,) if network.children[item] else network[item].parents for item in items]
        return [
            belief if network.children[item] else belief @ network.table(item)
            for item, belief in zip(items, self.over(scopes))
        ]


def score_values(network: Network, item: str) -> Floats:
    """The scores as numbers; words count 0, 1, 2 and so on."""
    numbers = [as_number(state) for state in network[item].states]
    rising = None not in numbers and bool(np.all(np.diff(np.array(numbers, dtype=float)) > 0))
    return np.array(numbers if rising else range(len(numbers)), dtype=float)
