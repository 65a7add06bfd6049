"""The partial order on a table's rows.

Fixing the free parents cuts a table into *grids*. With its antitone axes reversed, each grid is
a plain product of chains, and nothing constrains one grid against another.
"""

from functools import lru_cache
from math import prod

import numpy as np

from mono_core.arrays import Floats, Ints
from mono_core.model.network import ANTITONE, FREE, Network

Shape = tuple[int, ...]
TOLERANCE = 1e-9


def grids(network: Network, name: str) -> Ints:
    """The table's row numbers as (grids, *shape), rising in the order along every later axis."""
    return _grids(network.parent_sizes(name), network[name].effects)


@lru_cache(maxsize=256)
def _grids(sizes: Shape, effects: tuple[str, ...]) -> Ints:
    rows = np.arange(prod(sizes)).reshape(sizes)
    rows = np.flip(rows, tuple(axis for axis, effect in enumerate(effects) if effect == ANTITONE))
    free = [axis for axis, effect in enumerate(effects) if effect == FREE]
    # Longest axis first: neighbouring rows then lie close together, which narrows solvers' bands.
    ordered = sorted(set(range(len(sizes))) - set(free), key=lambda axis: -sizes[axis])
    return np.transpose(rows, free + ordered).reshape(-1, *(sizes[axis] for axis in ordered))


@lru_cache(maxsize=64)
def neighbour_pairs(shape: Shape) -> Ints:
    """(2, pairs): a grid's lower and higher cells one step apart. They imply all other pairs."""
    cells = np.arange(prod(shape)).reshape(shape)
    pairs = [np.empty((2, 0), dtype=np.intp)]
    for axis in range(len(shape)):
        along = np.moveaxis(cells, axis, 0)
        pairs.append(np.stack([along[:-1].ravel(), along[1:].ravel()]))
    return np.concatenate(pairs, axis=1)


@lru_cache(maxsize=16)
def ordered_pairs(shape: Shape) -> Ints:
    """(2, pairs): every cell of a grid with every cell above it."""
    pairs = np.zeros((2, 1), dtype=np.intp)
    for size in shape:
        along = np.array(np.triu_indices(size))
        pairs = (pairs[:, :, None] * size + along[:, None, :]).reshape(2, -1)
    return pairs[:, pairs[0] != pairs[1]]


def ordered_pair_count(network: Network, name: str) -> int:
    rows = grids(network, name)
    with_itself = prod(size * (size + 1) // 2 for size in rows.shape[1:])
    return len(rows) * with_itself - rows.size


def row_pairs(network: Network, name: str, *, neighbours: bool = False) -> Ints:
    """(2, pairs): the table's lower and higher rows that the order compares."""
    rows = grids(network, name)
    cells = (neighbour_pairs if neighbours else ordered_pairs)(rows.shape[1:])
    return rows.reshape(len(rows), -1)[:, cells].transpose(1, 0, 2).reshape(2, -1)


def row_ranks(network: Network, name: str) -> Floats:
    """Each row's height in the order, from 0 to 1; one half where no parent is constrained."""
    rows = grids(network, name)
    ranks = np.full(rows.size, 0.5)
    if rows.ndim > 1:
        heights = np.meshgrid(*(np.linspace(0, 1, n) for n in rows.shape[1:]), indexing="ij")
        ranks[rows] = np.mean(heights, axis=0)
    return ranks


def cumulative(table: Floats) -> Floats:
    """F(t | row) = P(X ≤ t | row), for every state t below the top."""
    return np.cumsum(table[..., :-1], axis=-1)


def from_cumulative(below: Floats) -> Floats:
    return np.maximum(np.diff(below, axis=-1, prepend=0.0, append=1.0), 0.0)


def violations(network: Network, name: str) -> Ints:
    """(violations, 3): the lower row, the higher row and the state t of each broken constraint."""
    lower, higher = row_pairs(network, name)
    below = cumulative(network.table(name))
    pair, state = np.nonzero(below[higher] - below[lower] > TOLERANCE)
    return np.column_stack([lower[pair], higher[pair], state])


def violation_count(network: Network) -> int:
    """The number of (node, lower row, higher row, state) that break the order."""
    return sum(len(violations(network, node.name)) for node in network)
