"""Results as pandas tables, for the Python interface, the pages and the files alike."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from mono_core.analysis.agreement import Agreement
from mono_core.analysis.scoring import Scores
from mono_core.data.responses import Responses
from mono_core.learners.protocol import Step
from mono_core.model.network import Network


def beside_people(responses: Responses, results: Iterable[tuple[str, object]]) -> pd.DataFrame:
    """The columns that are no items, as they came, and then the results. Names may repeat."""
    columns = [*((column.name, column.cells) for column in responses.others), *results]
    frame = pd.DataFrame(dict(enumerate(c for _, c in columns)), index=range(len(responses)))
    return frame.set_axis([name for name, _ in columns], axis=1)


def responses_frame(responses: Responses) -> pd.DataFrame:
    answers = (
        (item, pd.Categorical.from_codes(responses.codes[:, k], pd.Index(states), ordered=True))
        for k, (item, states) in enumerate(responses.item_states.items())
    )
    return beside_people(responses, answers)


def posterior_columns(scores: Scores) -> list[tuple[str, object]]:
    return [
        (f"{skill}={state}", posterior[:, level])
        for skill, posterior in scores.posteriors.items()
        for level, state in enumerate(scores.network[skill].states)
    ]


def scores_frame(scores: Scores) -> pd.DataFrame:
    return beside_people(scores.responses, posterior_columns(scores))


def table_frame(network: Network, name: str) -> pd.DataFrame:
    rows = pd.Index(network.row_labels(name), name="parents")
    return pd.DataFrame(np.array(network.table(name)), rows, list(network[name].states))


def trace_frame(trace: Sequence[Step]) -> pd.DataFrame:
    return pd.DataFrame(trace, columns=Step._fields).drop(columns="start")


def alpha_frame(agreement: Agreement) -> pd.DataFrame:
    rows = [
        (name, skill.situation, skill.alpha(0), skill.error(0), skill.alpha(1), skill.error(1))
        for name, skill in agreement.skills.items()
    ]
    names = ["skill", "situation", "alpha0", "alpha0_error", "alpha1", "alpha1_error"]
    return pd.DataFrame(rows, columns=names).set_index("skill")


def difference_frame(agreement: Agreement) -> pd.DataFrame:
    """r_d: a row for each skill and a column for each class difference d."""
    frame = pd.DataFrame({name: skill.r for name, skill in agreement.skills.items()}).T
    reach = frame.shape[1] // 2
    names = [f"r({k - reach})" for k in range(frame.shape[1])]
    return frame.set_axis(names, axis=1).rename_axis("skill")
