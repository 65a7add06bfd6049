"""The two versions of the tables that Kim compares: fixed ones, and random ones as the truth.

Kim's nodes are binary with isotone parents. Here an antitone parent counts reversed and a free
one as isotone; docs/kim.md gives the other generalisations.
"""

from dataclasses import replace
from math import comb

import numpy as np

from mono_core.arrays import Floats
from mono_core.model import order
from mono_core.model.network import FREE, ISOTONE, Network
from mono_core.model.random_tables import random_monotone_table

# P(node = 1), by the number of parents and then by how many of them are 1.
TABLE_3 = (
    (0.55,),
    (0.15, 0.65),
    (0.1, 0.15, 0.65),
    (0.1, 0.15, 0.25, 0.65),
    (0.1, 0.15, 0.25, 0.35, 0.65),
    (0.1, 0.15, 0.25, 0.35, 0.45, 0.65),
    (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65),
)


class KimTables:
    """Makes both versions for one structure, as flat vectors in the order of its nodes."""

    def __init__(self, network: Network) -> None:
        self._network = Network(
            tuple(
                replace(n, effects=tuple(ISOTONE if e == FREE else e for e in n.effects))
                for n in network
            )
        )
        self._ranks = {n.name: order.row_ranks(self._network, n.name).round(12) for n in network}

    def fixed(self) -> Floats:
        """Version 1. A node of K states is binomial: K − 1 tries at Table 3's probability."""
        tables = []
        for node in self._network:
            values = TABLE_3[min(len(node.parents), len(TABLE_3) - 1)]
            success = np.interp(self._ranks[node.name], np.linspace(0, 1, len(values)), values)
            tries, chance = node.size - 1, success[:, None]
            wins = np.arange(node.size)
            ways = np.array([comb(tries, k) for k in range(node.size)], dtype=float)
            tables.append((ways * chance**wins * (1 - chance) ** (tries - wins)).ravel())
        return np.concatenate(tables)

    def draw(self, rng: np.random.Generator) -> Floats:
        """One draw of version 2."""
        tables = []
        for node in self._network:
            if node.size == 2:
                success = _draw_successes(self._ranks[node.name], rng)
                tables.append(np.column_stack([1 - success, success]).ravel())
            else:
                tables.append(random_monotone_table(self._network, node.name, rng).ravel())
        return np.concatenate(tables)


def _draw_successes(ranks: Floats, rng: np.random.Generator) -> Floats:
    if len(ranks) == 1:
        return rng.uniform(0.01, 0.99, 1)
    low = min(max(rng.normal(0.12, 0.037), 0.01), 0.3)
    least_high = max(0.1, low)
    high = least_high + (0.99 - least_high) * np.sqrt(rng.random())
    between = np.sort(rng.uniform(low, high, len(ranks) - 2))
    successes = np.empty(len(ranks))
    successes[np.lexsort((rng.random(len(ranks)), ranks))] = [low, *between, high]
    return successes
