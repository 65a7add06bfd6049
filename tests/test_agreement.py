import numpy as np
import oracle
import pytest

from mono_core.analysis.agreement import AgreementSettings, agreement
from mono_core.model import presets
from mono_core.model.kim_tables import KimTables
from mono_core.model.layout import Layout


def slow_classes(beliefs, weights):
    higher = [weights[beliefs > belief + 1e-12].sum() for belief in beliefs]
    return np.minimum(5, 1 + np.floor(5 * np.array(higher)).astype(int))


@pytest.mark.parametrize("seed", range(6))
def test_two_given_versions_agree_as_brute_force_says(seed):
    second = oracle.random_network(seed, nodes=6, hidden_share=0.3)
    rng = np.random.default_rng(seed)
    first = second.with_tables(
        {n.name: rng.dirichlet(np.ones(n.size), len(n.table)) for n in second}
    )
    result = agreement(second, AgreementSettings(first=first, second=second))
    assert set(result.skills) | set(result.unranked) == set(second.skills)
    for skill, found in result.skills.items():
        joints = [
            oracle.marginal(n, oracle.joint(n), [*n.items, skill]).reshape(-1, n[skill].size)
            for n in (first, second)
        ]
        weights = joints[1].sum(axis=1)
        one, two = (
            slow_classes(j @ np.arange(j.shape[1]) / j.sum(axis=1), weights) for j in joints
        )
        np.testing.assert_allclose(found.r, [weights[two - one == d].sum() for d in range(-4, 5)])


@pytest.mark.parametrize("seed", range(10))
def test_both_of_kims_versions_are_monotone_on_any_network(seed):
    network = oracle.random_network(seed, nodes=9, most_parents=3, most_states=2 + seed % 3)
    kim, layout = KimTables(network), Layout(network)
    for tables in (kim.fixed(), kim.draw(np.random.default_rng(seed))):
        assert oracle.violations(layout.to_network(tables)) == 0


def test_version_1_is_table_3():
    network = presets.with_table_3(presets.kim_example())
    assert network.table("U1")[0, 1] == pytest.approx(0.55)
    np.testing.assert_allclose(network.table("X1")[:, 1], [0.1, 0.15, 0.15, 0.65])
