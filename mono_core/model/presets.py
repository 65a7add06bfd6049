"""The networks of the two papers."""

from collections.abc import Mapping, Sequence

import numpy as np

from mono_core.model.kim_tables import KimTables
from mono_core.model.layout import Layout
from mono_core.model.network import Network
from mono_core.model.structures import binary_network, isotone_node

_SMALL_ITEMS = {"X1": ["S1"], "X2": ["S1", "S2"], "X3": ["S1", "S2"], "X4": ["S2"]}

# Plajner and Vomlel's exam is not public. This stand-in has its size: each word gives the skills
# of one item and, after the colon, its number of scores.
_EXAM_ITEMS = (
    "1:2 1:2 1:3 12:2 12:3 123:4 2:2 2:3 23:2 13:3 1234:4 3:2 3:3 34:2 24:3 4:2 4:4 345:3 45:2 "
    "15:3 5:2 5:3 56:2 456:4 6:2 6:3 67:2 57:3 5678:4 7:2 7:3 78:2 678:3 8:2 8:4 18:3 278:3"
)


def small_model(scores: int) -> Network:
    """Plajner and Vomlel's artificial model, reconstructed: two ternary skills and four items."""
    skills = [isotone_node(name, True, 3) for name in ("S1", "S2")]
    items = [isotone_node(name, False, scores, p) for name, p in _SMALL_ITEMS.items()]
    return Network((*skills, *items))


def exam_model() -> Network:
    nodes = [isotone_node(f"S{k}", True, 3) for k in range(1, 9)]
    for number, word in enumerate(_EXAM_ITEMS.split(), start=1):
        skills, scores = word.split(":")
        nodes.append(isotone_node(f"X{number}", False, int(scores), [f"S{k}" for k in skills]))
    return Network(tuple(nodes))


def with_successes(structure: Network, successes: Mapping[str, Sequence[float]]) -> Network:
    """Fill binary tables from P(node = 1) in each row."""
    ones = {name: np.array(values) for name, values in successes.items()}
    return structure.with_tables({n: np.column_stack([1 - p, p]) for n, p in ones.items()})


def with_table_3(structure: Network) -> Network:
    return Layout(structure).to_network(KimTables(structure).fixed())


def kim_example() -> Network:
    """Kim's Example 2.1, with the probabilities of his Table 1."""
    structure = binary_network(
        {
            "U1": [],
            "U2": ["U1"],
            "U3": ["U1", "U2"],
            "X1": ["U1", "U2"],
            "X2": ["U1", "U3"],
            "X3": ["U2", "U3"],
        }
    )
    return with_successes(
        structure,
        {
            "U1": [0.8],
            "U2": [0.15, 0.85],
            "U3": [0.1, 0.15, 0.15, 0.9],
            "X1": [0.1, 0.3, 0.3, 0.9],
            "X2": [0.15, 0.25, 0.25, 0.9],
            "X3": [0.05, 0.1, 0.1, 0.9],
        },
    )
