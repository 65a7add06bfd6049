"""Taking an adaptive test, or watching someone take it."""

import numpy as np
import streamlit as st

from mono_core.analysis import evidence, wording
from mono_core.analysis.adaptive import best_questions, outlook
from mono_core.analysis.students import person_name
from mono_core.arrays import Ints
from mono_core.data.patterns import MISSING
from mono_core.data.simulation import draw_states
from mono_core.errors import counted, located
from mono_core.formats.questions import read_questions
from mono_core.model.network import Network
from mono_core.plots.diagnostics import ranked_bars
from mono_core.plots.figure import BLUE, GREY
from mono_core.plots.students import belief_figure
from mono_core.ui import widgets
from mono_core.ui.components import chart
from mono_core.ui.views.needs import matched_responses
from mono_core.ui.views.table_input import table_input
from mono_core.ui.visit import current_visit
from mono_core.workspace import Workspace

_TAKERS = {"me": "I do", "simulated": "A simulated student", "real": "A person in the data"}


def take_test(workspace: Workspace, network: Network) -> None:
    with widgets.row():
        taker = widgets.choice("Who answers", "adaptive-taker", _TAKERS, width=220)
        script, about = _script(workspace, network, taker)
        sure = widgets.number(
            "Stop when this sure", "adaptive-certainty", 0.9, 0.5, 1.0, step=0.05, width=170
        )
        most = widgets.number(
            "Or after this many", "adaptive-length", None, 1, 10_000, placeholder="all", width=170
        )
    if taker == "real" and script is None:
        return
    st.caption(widgets.plain(about))
    memory, sitting = (
        current_visit().memory,
        (network, taker, about, None if script is None else script.tolist()),
    )
    if memory.get("sitting", [None])[0] != sitting:
        memory["sitting"] = (sitting, {})
    _sitting(
        network, memory["sitting"][1], script, sure, most or len(network.items), workspace.questions
    )
    with st.expander("Question texts"), widgets.reported():
        source = table_input("Two columns: the item's name, and its text", "questions")
        if source and st.button("Use these texts"):
            with located(source.name):
                workspace.questions = read_questions(source.sheet, network.items)
            st.rerun()


def _script(workspace: Workspace, network: Network, taker: str) -> tuple[Ints | None, str]:
    """The answers that the student would give, and who they are."""
    if taker == "simulated":
        drawn = draw_states(network, 1, np.random.default_rng(widgets.seed_input("adaptive-seed")))
        truth = ", ".join(
            f"{skill} = {network[skill].states[drawn[skill][0]]}" for skill in network.skills
        )
        return np.array(
            [drawn[item][0] for item in network.items]
        ), f"Unknown to the test: {truth}."
    if taker == "real" and (responses := matched_responses(workspace)):
        person = widgets.number("Person number", "adaptive-person", 1, 1, len(responses)) - 1
        return responses.codes[
            person
        ], f"{person_name(responses, person)}. Only what they really answered is asked."
    return None, "Give the score that you, or the student beside you, would get."


def _sitting(
    network: Network,
    answers: dict[str, int],
    script: Ints | None,
    sure: float,
    most: int,
    texts: dict[str, str],
) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        question, controls = st.container(border=True), widgets.row()
        with controls:
            st.button(
                "Undo",
                on_click=_undo,
                args=(answers,),
                disabled=not answers,
                icon=":material/undo:",
            )
            st.button("Start again", on_click=answers.clear, disabled=not answers)
    codes, beliefs = evidence.as_codes(network, answers), evidence.beliefs(network, answers)
    with right:
        chart(
            belief_figure(network, beliefs, "Probability"),
            "beliefs",
            "What the test now believes. Pale skills marked ? are uncertain.",
        )
        if answers:
            st.caption(
                widgets.plain(
                    "So far: "
                    + ", ".join(f"{i} = {network[i].states[c]}" for i, c in answers.items())
                )
            )
    available = (codes == MISSING) & (True if script is None else script != MISSING)
    certain = all(belief.max() >= sure for belief in beliefs.values())
    if certain or len(answers) >= most or not available.any():
        why = (
            f"every skill is {sure:.0%} sure"
            if certain
            else "the test is at its length"
            if available.any()
            else "no question is left"
        )
        question.success(f"Finished after {counted(len(answers), 'question')}: {why}.")
        verdicts = (
            wording.skill_verdict(network, skill, belief, None) for skill, belief in beliefs.items()
        )
        question.markdown("\n".join(f"- {widgets.plain(verdict)}" for verdict in verdicts))
        return
    ahead = outlook(network, codes[None])
    column = int(best_questions(ahead.information, available[None])[0])
    with question:
        _ask(network, column, answers, script, texts)
    with left:
        bits = ahead.information[0]
        best = [column, *(k for k in np.argsort(-bits) if available[k] and k != column)][:5]
        names, colours = [network.items[k] for k in best], [BLUE, *[GREY] * 4]
        chart(
            ranked_bars(names, list(bits[best]), colours, "Information about the skills (bits)"),
            "why",
            widgets.plain(
                wording.why_this_question(network, names[0], ahead.predictions[column][0])
            ),
            r"$I(X; \text{skills} \mid \text{answers}) = H(X \mid \text{answers}) - H(X "
            r"\mid \text{skills}, \text{answers})$",
        )


def _undo(answers: dict[str, int]) -> None:
    if answers:  # a double click can arrive before the button is disabled
        answers.popitem()


def _ask(
    network: Network,
    column: int,
    answers: dict[str, int],
    script: Ints | None,
    texts: dict[str, str],
) -> None:
    item = network.items[column]
    st.markdown(f"**Question {len(answers) + 1}: {widgets.plain(item)}**")
    if item in texts:
        st.text(texts[item])
    with widgets.row():
        if script is not None:
            st.button(
                "Show their answer",
                type="primary",
                on_click=answers.update,
                args=({item: int(script[column])},),
            )
        for code in range(network[item].size if script is None else 0):
            label = wording.score_word(network, item, code).replace("= ", "score ", 1)
            st.button(
                widgets.plain(label),
                key=f"score-{code}",
                on_click=answers.update,
                args=({item: code},),
            )
