"""The baseline: one EM iteration as a product over every profile of independent skills."""

import numpy as np

from mono_core.arrays import Floats
from mono_core.data.patterns import Patterns
from mono_core.model.network import Network

_CHUNK_ROWS = 256


def dense_iteration(network: Network, patterns: Patterns) -> tuple[float, dict[str, Floats]]:
    """The log-likelihood and the new tables, by two matrix products for each chunk of rows."""
    sizes = [network[skill].size for skill in network.skills]
    levels = dict(zip(network.skills, np.indices(sizes).reshape(len(sizes), -1)))
    rows = {
        item: np.ravel_multi_index(
            [levels[p] for p in network[item].parents], network.parent_sizes(item)
        )
        for item in network.items
    }
    log_prior = sum(np.log(network.table(skill)[0])[levels[skill]] for skill in network.skills)
    log_items = np.vstack([np.log(network.table(item))[rows[item]].T for item in network.items])
    starts = np.cumsum([0, *(network[item].size for item in network.items)])
    log_likelihood, counts = 0.0, np.zeros_like(log_items)
    for first in range(0, len(patterns), _CHUNK_ROWS):
        codes = patterns.codes[first : first + _CHUNK_ROWS]
        people = patterns.counts[first : first + _CHUNK_ROWS]
        one_hot = np.zeros((len(codes), starts[-1]))
        np.put_along_axis(one_hot, codes + starts[:-1], 1, axis=1)
        joint = one_hot @ log_items
        joint += log_prior
        top = joint.max(axis=1)
        joint -= top[:, None]
        total = np.exp(joint, out=joint).sum(axis=1)
        log_likelihood += people @ (np.log(total) + top)
        counts += (one_hot.T * (people / total)) @ joint
    tables = {
        item: np.array([np.bincount(rows[item], state) for state in counts[start:end]]).T
        for item, start, end in zip(network.items, starts, starts[1:])
    }
    by_profile = counts[: starts[1]].sum(axis=0)
    tables |= {skill: np.bincount(levels[skill], by_profile)[None] for skill in network.skills}
    return log_likelihood, {n: t / t.sum(axis=1, keepdims=True) for n, t in tables.items()}
