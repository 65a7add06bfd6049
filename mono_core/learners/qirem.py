"""Quick irEM: plain EM to convergence, then one isotonic step."""

from mono_core.arrays import Floats
from mono_core.learners import em
from mono_core.learners.protocol import Ending, Learner, Run


def isotonic_finish(run: Run) -> None:
    """Put the run's latest tables in order, weighting each row by its expected count."""
    engine, latest = run.problem.engine, run.latest
    weights = engine.layout.row_totals(engine.expect(latest.tables).counts)
    tables = run.problem.isotonic(latest.tables, weights)
    run.record(latest.step.iteration, "isotonic", tables, engine.log_likelihood(tables))


def learn(run: Run, tables: Floats) -> Ending:
    ending = em.learn(run, tables)
    isotonic_finish(run)
    return ending


QIREM = Learner(
    name="qirem",
    title="qirEM",
    summary="Plain EM to the end, then one step that puts the tables in order.",
    learn=learn,
    ordered=True,
)
