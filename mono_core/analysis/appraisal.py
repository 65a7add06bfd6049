"""A fit with the figures that the leaderboard shows beside it."""

from dataclasses import dataclass

from mono_core.analysis.distances import Distances, Truth
from mono_core.analysis.scoring import log_likelihood
from mono_core.data.patterns import Patterns
from mono_core.learners import driver
from mono_core.learners.driver import Fit
from mono_core.learners.registry import LEARNERS
from mono_core.learners.settings import Settings
from mono_core.model.network import Network


@dataclass(frozen=True, eq=False)
class Appraisal:
    """`held_out` is the log-likelihood of the rows that the fit did not see."""

    fit: Fit
    held_out: float | None = None
    distances: Distances | None = None


def appraise(fit: Fit, held_out: Patterns | None, truth: Network | None) -> Appraisal:
    relabel = not LEARNERS[fit.settings.learner].ordered
    return Appraisal(
        fit,
        None if held_out is None else log_likelihood(fit.network, held_out),
        None if truth is None else Truth(truth).distances(fit.network, relabel=relabel),
    )


def appraise_all(
    network: Network, training: Patterns, field: list[Settings], held_out: Patterns | None
) -> list[Appraisal]:
    return [appraise(driver.fit(network, training, settings), held_out, None) for settings in field]
