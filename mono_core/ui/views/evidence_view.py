"""Clicking answers on the graph, and the posteriors of all patterns."""

import numpy as np
import streamlit as st

from mono_core.analysis import evidence, wording
from mono_core.analysis.paradoxes import Paradox
from mono_core.data.patterns import every_pattern, pattern_count
from mono_core.formats.frames import pattern_frame
from mono_core.model.counterexamples import theorem_2
from mono_core.model.network import Network
from mono_core.model.presets import kim_example
from mono_core.plots.evidence import number_right_figure
from mono_core.plots.graph import Marks
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.components import chart, graph
from mono_core.ui.visit import current_visit

MOST_LISTED_PATTERNS = 4096
_THEOREM_CASES = {
    "theorem": "The theorem: one table, by the count of all three skills",
    "own": "One table, but by the count of each item's own two parents",
    "example": "Example 2.1: each item has a table of its own",
}


def set_answers(
    network: Network, answers: evidence.Answers, paradox: Paradox | None = None
) -> None:
    current_visit().memory["evidence"] = (
        network.structure,
        dict(answers),
        paradox and (network, paradox),
    )


@st.fragment
def answer_board(network: Network) -> None:
    memory = current_visit().memory
    if memory.get("evidence", [None])[0] != network.structure:
        set_answers(network, {})
    _, answers, case = memory["evidence"]

    def cycle(item: str) -> None:
        """No answer, then the top score, and down from there."""
        score = answers.pop(item, network[item].size) - 1
        if score >= 0:
            answers[item] = score

    if case and case[0] is network:
        _paradox_switch(network, case[1])
    with widgets.reported():
        beliefs = {}
        try:
            beliefs = evidence.beliefs(network, answers)
        finally:
            graph(
                network,
                "evidence-graph",
                Marks(answers=answers, beliefs=beliefs),
                network.items,
                cycle,
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Clear answers", on_click=set_answers, args=(network, {}), disabled=not answers)
        st.caption(
            "Click an item to step through its scores. Each skill's bars are the probabilities of "
            "its levels, from low to high."
        )


def all_patterns(network: Network) -> None:
    widgets.section("Every answer pattern")
    if pattern_count(network) > MOST_LISTED_PATTERNS:
        st.markdown(
            f"This network has more than {MOST_LISTED_PATTERNS:,} patterns, too many to list."
        )
    else:
        widgets.table(remembered("patterns", pattern_frame, network), "patterns")


def theorem_2_trial() -> None:
    st.markdown(
        "Kim's **Theorem 2**: if every item depends on the skills only through how many of them "
        "are 1, and all in the same way, then only the *number* of right answers matters."
    )
    case = st.radio(
        "The items' tables", list(_THEOREM_CASES), format_func=_THEOREM_CASES.__getitem__
    )
    ease = st.slider(
        "Make X1 easier than the others", 0.0, 0.6, 0.0, 0.05, disabled=case == "example", width=420
    )
    network = kim_example() if case == "example" else theorem_2(case == "theorem", ease)
    codes = every_pattern(network).codes
    tails, ones = np.hstack(evidence.tails(network, codes)), codes.sum(axis=1)
    gap = max(np.ptp(tails[ones == count], axis=0).max() for count in set(ones))
    if gap < 1e-9:
        st.success("It holds: patterns with as many right answers have the same posteriors.")
    else:
        st.warning(f"It fails: patterns with as many right answers differ by up to {gap:.3f}.")
    left, right = st.columns(2, gap="medium")
    with left:
        note = "Each dot is an answer pattern. Where the theorem holds, they fall on each other."
        chart(number_right_figure(network), "theorem-2", note)
    with right:
        widgets.table(pattern_frame(network), "theorem-2")


def _paradox_switch(network: Network, paradox: Paradox) -> None:
    sentences = (
        f"{wording.paradox_sentence(network, paradox)} {wording.paradox_cause(network, paradox)}"
    )
    st.info(widgets.plain(sentences), icon=":material/lightbulb:")
    with widgets.row():
        for label, codes in (("worse", paradox.worse), ("better", paradox.better)):
            arguments = (network, evidence.as_answers(network, codes), paradox)
            st.button(f"Show the {label} answer", on_click=set_answers, args=arguments)
