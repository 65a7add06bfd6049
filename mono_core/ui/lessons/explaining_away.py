"""Lesson 5: a right answer that lowers your score."""

import streamlit as st

from mono_core.analysis.evidence import beliefs
from mono_core.model.counterexamples import explaining_away
from mono_core.model.editing import rename_node
from mono_core.model.presets import with_successes
from mono_core.plots.graph import Marks
from mono_core.ui.components import graph
from mono_core.ui.examples import EDITED
from mono_core.ui.lessons.lesson import Lesson, Outcome
from mono_core.ui.views.evidence_view import set_answers
from mono_core.workspace import Model

_NAMES = {"U1": "algebra", "U2": "geometry", "X1": "Q1", "X2": "Q2"}


def _play(seed: int) -> Outcome:
    controls, picture = st.columns([2, 3], gap="large")
    with controls:
        second_right = st.toggle("Q2 is right", True)
        shortcut = st.slider(
            "Chance of solving Q1 by geometry alone", 0.1, 0.8, 0.8, 0.05, format="percent"
        )
        st.markdown("Switch Q2 off and on, and watch algebra. Then take the shortcut away.")
    network = with_successes(explaining_away(), {"X1": [0.1, shortcut, 0.8, 0.9]})
    for old, new in _NAMES.items():
        network = rename_node(network, old, new)
    answers = {"Q1": 1, "Q2": int(second_right)}
    with picture:
        graph(network, "graph-of-lesson", Marks(answers=answers, beliefs=beliefs(network, answers)))
        st.caption(
            "A skill's left bar is the chance that the student lacks it; the right, that "
            "they have it."
        )
    set_answers(network, answers)
    wrong, right = (beliefs(network, {"Q1": 1, "Q2": score})["algebra"][1] for score in (0, 1))
    why = (
        "Q2 shows that she knows geometry, which **explains away** her success on Q1. "
        "Every table is monotone."
        if right < wrong
        else "With no shortcut, geometry cannot explain Q1, and the paradox is gone."
    )
    finding = (
        f"Her chance of knowing algebra is {wrong:.0%} with Q2 wrong and {right:.0%} with Q2 "
        f"right. {why}"
    )
    return Outcome(2 if right < wrong else 0, finding, Model(network, "Lesson 5", EDITED))


LESSON = Lesson(
    "5 A paradox",
    "A right answer that lowers your score",
    "Q1 can be solved by algebra *or* by geometry. Q2 needs mostly geometry, though "
    "algebra helps a "
    "little. A student has Q1 right.",
    "if she gets Q2 right rather than wrong, our belief that she knows algebra…",
    ("Rises", "Stays the same", "Falls"),
    _play,
    "evidence",
    seeded=False,
)
