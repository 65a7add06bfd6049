"""Everyone whom a network could produce: exactly where the patterns can be listed."""

import numpy as np

from mono_core.analysis.scoring import bind
from mono_core.data.patterns import Patterns, every_pattern, pattern_count
from mono_core.data.simulation import simulate
from mono_core.model.network import Network

MOST_LISTED_PATTERNS = 16_384
SAMPLED_PEOPLE = 10_000


def can_list(network: Network) -> bool:
    return pattern_count(network) <= MOST_LISTED_PATTERNS


def population(network: Network, rng: np.random.Generator) -> Patterns:
    """Answer patterns whose counts are probabilities: exact ones, or shares of a sample."""
    if can_list(network):
        engine, tables = bind(network, every_pattern(network))
        return engine.patterns.reweighted(np.exp(engine.log_likelihoods(tables)))
    sample = simulate(network, SAMPLED_PEOPLE, rng).patterns
    return sample.reweighted(sample.counts / SAMPLED_PEOPLE)
