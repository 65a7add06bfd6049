"""Quasi-Newton ascent on bounded softmax logits."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize

from mono_core.arrays import Floats
from mono_core.inference.engine import Engine
from mono_core.learners.protocol import Ending, Learner, Run
from mono_core.model.layout import Layout

LOGIT_BOUND = 3.0

# From the tables to a cost and its gradient with respect to them.
Penalty = Callable[[Floats], tuple[float, Floats]]


class Evaluation(NamedTuple):
    tables: Floats
    log_likelihood: float
    penalty: float
    gradient: Floats


def evaluate(engine: Engine, logits: Floats, penalty: Penalty | None = None) -> Evaluation:
    """The gradient of the log-likelihood is N − N(row)·θ, with N the expected counts."""
    layout = engine.layout
    tables = layout.softmax(logits)
    expectation = engine.expect(tables)
    cost, pull = 0.0, expectation.counts
    if penalty:
        cost, slopes = penalty(tables)
        pull = pull - slopes * tables
    gradient = pull - layout.row_totals(pull) * tables
    return Evaluation(tables, expectation.log_likelihood, cost, gradient)


def to_logits(layout: Layout, tables: Floats) -> Floats:
    logs = np.log(np.maximum(tables, np.exp(-4 * LOGIT_BOUND)))
    highest = np.maximum.reduceat(logs, layout.row_starts)
    lowest = np.minimum.reduceat(logs, layout.row_starts)
    return np.clip(logs - (highest + lowest)[layout.row_of_entry] / 2, -LOGIT_BOUND, LOGIT_BOUND)


def ascend(run: Run, logits: Floats, penalty: Penalty | None = None) -> tuple[Floats, Ending]:
    """Climb from `logits`, carrying on the run's count of iterations."""
    problem = run.problem
    at, latest = logits, evaluate(problem.engine, logits, penalty)

    def visit(point: Floats) -> Evaluation:
        nonlocal at, latest
        if not np.array_equal(point, at):
            at, latest = point.copy(), evaluate(problem.engine, point, penalty)
        return latest

    def loss(point: Floats) -> tuple[float, Floats]:
        here = visit(point)
        return (
            here.penalty - here.log_likelihood
        ) / problem.people, -here.gradient / problem.people

    def report(point: Floats) -> None:
        here, iteration = visit(point), run.latest.step.iteration + 1
        run.report(iteration, "gradient", here.tables, here.log_likelihood, penalty=here.penalty)

    if not run.trace:
        run.report(0, "start", latest.tables, latest.log_likelihood, penalty=latest.penalty)
    left = problem.max_iter - run.latest.step.iteration
    if left <= 0:
        return logits, Ending.ITERATION_LIMIT
    result = minimize(
        loss,
        logits,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(-LOGIT_BOUND, LOGIT_BOUND),
        callback=report,
        options={"maxiter": left, "maxfun": 50 * left, "ftol": problem.tol, "gtol": 0, "maxls": 50},
    )
    endings = {0: Ending.CONVERGED, 1: Ending.ITERATION_LIMIT}
    return result.x, endings.get(result.status, Ending.STALLED)


def learn(run: Run, tables: Floats) -> Ending:
    return ascend(run, to_logits(run.problem.engine.layout, tables))[1]


GRADIENT = Learner(
    name="gradient",
    title="Gradient",
    summary="Climbs the likelihood's slope with no regard for the order.",
    learn=learn,
    ordered=False,
    max_iter=3000,
    tol=1e-8,
)
