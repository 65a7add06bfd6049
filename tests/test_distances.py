import numpy as np
import oracle
import pytest
from dense import dense_iteration

from mono_core import catalog
from mono_core.analysis.distances import Truth
from mono_core.data.simulation import simulate
from mono_core.learners.driver import fit
from mono_core.learners.settings import Settings


def test_the_joint_divergence_equals_brute_force():
    truth, other = (catalog.preset("small-ternary", seed) for seed in (0, 1))
    p, q = (oracle.marginal(n, oracle.joint(n), n.items).ravel() for n in (truth, other))
    found = Truth(truth).distances(other, relabel=False)
    assert found.kl_joint == pytest.approx(p @ np.log(p / q))
    assert found.lr == pytest.approx((p @ np.log(p)) / (p @ np.log(q)))


def test_relabelling_undoes_a_shuffle_of_the_levels():
    truth = catalog.preset("small-ternary")
    shuffled = truth.with_tables(
        {
            "S1": truth.table("S1")[:, [2, 0, 1]],
            "X1": truth.table("X1")[[2, 0, 1]],
            **{x: np.roll(truth.table(x), 3, axis=0) for x in ("X2", "X3")},
        }
    )
    assert Truth(truth).distances(shuffled, relabel=False).kl_tables > 0.05
    found = Truth(truth).distances(shuffled, relabel=True)
    assert (found.kl_tables, found.kl_joint) == pytest.approx((0, 0), abs=1e-12)


def test_the_benchmarks_dense_baseline_does_the_same_work_as_em():
    exam = catalog.preset("exam")
    patterns = simulate(exam, 300, np.random.default_rng(0)).patterns
    ours = fit(exam, patterns, Settings(learner="em", start="model", epsilon=0, max_iter=1))
    log_likelihood, tables = dense_iteration(exam, patterns)
    assert ours.trace[0].log_likelihood == pytest.approx(log_likelihood)
    for node in ours.network:
        np.testing.assert_allclose(node.table, tables[node.name], atol=1e-9)
