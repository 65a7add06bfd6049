"""Networks on which Kim's two theorems can be tried."""

import numpy as np

from mono_core.model.network import Network
from mono_core.model.presets import kim_example, with_successes
from mono_core.model.structures import binary_network, isotone_node


def explaining_away() -> Network:
    """X1 needs either skill and X2 mostly U2, so a right X2 takes X1's credit from U1."""
    structure = binary_network({"U1": [], "U2": [], "X1": ["U1", "U2"], "X2": ["U1", "U2"]})
    successes = {"U1": [0.5], "U2": [0.5], "X1": [0.1, 0.8, 0.8, 0.9], "X2": [0.1, 0.8, 0.2, 0.9]}
    return with_successes(structure, successes)


def three_scores() -> Network:
    """A monotone item whose middle score speaks for the skill more than its top score does."""
    structure = Network((isotone_node("U1", True, 2), isotone_node("X1", False, 3, ["U1"])))
    item = np.array([[0.5, 0.1, 0.4], [0.1, 0.4, 0.5]])
    return structure.with_tables({"U1": np.array([[0.5, 0.5]]), "X1": item})


def theorem_2(all_skills: bool, extra_ease: float = 0.0) -> Network:
    """Example 2.1's skills, with items that share one table by the count of ones.

    The theorem holds if that count runs over `all_skills` and no item has `extra_ease`.
    """
    example = kim_example()
    parents = {node.name: node.parents for node in example}
    if all_skills:
        parents |= dict.fromkeys(example.items, example.skills)
    by_count = np.array([0.1, 0.2, 0.4, 0.9] if all_skills else [0.1, 0.3, 0.9])
    shared = by_count[np.indices((2,) * (len(by_count) - 1)).sum(axis=0).ravel()]
    successes = {skill: list(example.table(skill)[:, 1]) for skill in example.skills}
    successes |= {item: list(shared) for item in example.items}
    successes["X1"] = list(shared + extra_ease * (1 - shared))
    return with_successes(binary_network(parents), successes)
