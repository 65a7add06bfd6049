"""Each person's posterior over every skill."""

from dataclasses import dataclass

from mono_core.arrays import Floats
from mono_core.data.patterns import Patterns
from mono_core.data.responses import Responses
from mono_core.inference.engine import Engine
from mono_core.model.layout import Layout
from mono_core.model.network import Network


@dataclass(frozen=True, eq=False)
class Scores:
    """`posteriors[skill]` is (people, levels), in the order of the responses."""

    network: Network
    responses: Responses
    log_likelihood: float
    posteriors: dict[str, Floats]


def bind(network: Network, patterns: Patterns) -> tuple[Engine, Floats]:
    """An engine for the patterns, and the network's own tables to run it on."""
    layout = Layout(network)
    tables = layout.flatten(network)
    return Engine(layout, patterns), tables


def log_likelihood(network: Network, patterns: Patterns) -> float:
    """−inf if the tables make any row impossible."""
    engine, tables = bind(network, patterns)
    return engine.log_likelihood(tables)


def score(network: Network, responses: Responses) -> Scores:
    responses = responses.matched_to(network)
    engine, tables = bind(network, responses.patterns)
    logs = engine.log_likelihoods(tables)
    engine.require_possible(logs)
    by_pattern = engine.posteriors(tables, [[skill] for skill in network.skills])
    posteriors = {s: p[responses.pattern_of_person] for s, p in zip(network.skills, by_pattern)}
    return Scores(network, responses, float(logs @ responses.patterns.counts), posteriors)
