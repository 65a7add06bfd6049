"""Lesson 1: bend a table until it breaks the order."""

import numpy as np
import streamlit as st

from mono_core.model import order
from mono_core.model.network import Network, Node
from mono_core.model.presets import with_successes
from mono_core.ui.examples import EDITED
from mono_core.ui.lessons.lesson import Lesson, Outcome
from mono_core.ui.views.table_editor import order_chart
from mono_core.workspace import Model

_WEAK, _MIDDLING, _STRONG = 0.2, 0.8, 0.7


def _network(middling: float, strong: float) -> Network:
    skill = Node("skill", True, ("weak", "middling", "strong"), table=np.full((1, 3), 1 / 3))
    item = Node("answer", False, ("wrong", "right"), ("skill",), ("+",))
    return with_successes(Network((skill, item)), {"answer": [_WEAK, middling, strong]})


def _play(seed: int) -> Outcome:
    controls, picture = st.columns([2, 3], gap="large")
    with controls:
        middling = st.slider(
            "A middling student's chance", 0.0, 1.0, _MIDDLING, 0.05, format="percent"
        )
        strong = st.slider("A strong student's chance", 0.0, 1.0, _STRONG, 0.05, format="percent")
        st.markdown("Mend the table. Then see how many violations you can cause at once.")
    network = _network(middling, strong)
    with picture:
        order_chart(network, "answer")
    finding = (
        "Monotone means that more skill never makes a right answer *less* likely. Each pair of "
        "levels that breaks this is one **violation**, and at first middling beats strong."
    )
    return Outcome(
        order.violation_count(_network(_MIDDLING, _STRONG)),
        finding,
        Model(network, "Lesson 1", EDITED),
    )


LESSON = Lesson(
    "1 Monotone",
    "What “monotone” means",
    "A table says how likely a right answer is at each level of a skill. Here a weak "
    "student has a "
    f"{_WEAK:.0%} chance, a middling one {_MIDDLING:.0%} and a strong one {_STRONG:.0%}.",
    "how many pairs of levels are out of order?",
    ("None", "One", "Two", "All three"),
    _play,
    "network",
    seeded=False,
)
