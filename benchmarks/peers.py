"""One EM iteration in pgmpy and pyAgrum beside ours, on a slice of ECPE. (`peers` extra)"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import report, run, seconds

from mono_core import catalog
from mono_core.learners.driver import fit
from mono_core.learners.settings import Settings

ROWS = 200
NETWORK = catalog.preset("ecpe")
RESPONSES = catalog.sample("ecpe")[0].take(np.arange(ROWS))
FRAME = pd.DataFrame(RESPONSES.codes, columns=RESPONSES.items)
ARROWS = [(parent, node.name) for node in NETWORK for parent in node.parents]


def _compare(peer: str, theirs: float) -> None:
    settings = Settings(learner="em", max_iter=1)
    ours = seconds(lambda: fit(NETWORK, RESPONSES.patterns, settings))
    measured = f"{theirs:.2f} s against {1000 * ours:.1f} ms: {theirs / ours:,.0f} times"
    report(f"{peer} against ours: set-up and one EM iteration, {ROWS} rows of ECPE", measured)


def pgmpy() -> None:
    from pgmpy.estimators import ExpectationMaximization
    from pgmpy.models import DiscreteBayesianNetwork

    def iterate() -> None:
        model = DiscreteBayesianNetwork(ARROWS, latents=set(NETWORK.skills))
        ExpectationMaximization(model, FRAME).get_parameters(
            latent_card=dict.fromkeys(NETWORK.skills, 2), max_iter=1, n_jobs=1, show_progress=False
        )

    _compare("pgmpy", seconds(iterate, 1))


def pyagrum() -> None:
    import pyagrum as gum

    template = gum.BayesNet()
    for node in NETWORK:
        template.add(gum.LabelizedVariable(node.name, "", list(node.states)))
    template.addArcs(ARROWS)
    template.generateCPTs()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "slice.csv"
        FRAME.assign(**dict.fromkeys(NETWORK.skills, "?")).to_csv(path, index=False)

        def iterate() -> None:
            learner = gum.BNLearner(str(path), template, ["?"])
            learner.setNumberOfThreads(1)
            learner.useSmoothingPrior(1e-6)
            learner.useEMWithDiffCriterion(1e-9, 0.0)
            learner.EMsetMaxIter(1)
            learner.learnParameters(template)

        _compare("pyAgrum", seconds(iterate, 1))


if __name__ == "__main__":
    run(pgmpy, pyagrum)
