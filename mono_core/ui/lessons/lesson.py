"""What a lesson is, and how one is shown."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from mono_core.learners.settings import Settings
from mono_core.ui import widgets
from mono_core.ui.controls import LEARNERS_KEY
from mono_core.ui.navigation import go_to
from mono_core.ui.visit import current_visit
from mono_core.workspace import Dataset, Model


@dataclass(frozen=True)
class Outcome:
    """What the computation found, and the workspace in which to carry on."""

    right_option: int
    finding: str
    model: Model
    dataset: Dataset | None = None
    race: list[Settings] = field(default_factory=list)


@dataclass(frozen=True)
class Lesson:
    """`play(seed)` draws the controls and charts, and gives None while it computes."""

    tab: str
    title: str
    story: str
    question: str
    options: tuple[str, ...]
    play: Callable[[int], Outcome | None]
    page: str
    seeded: bool = True


def show_lesson(lesson: Lesson, next_tab: str | None) -> None:
    widgets.section(lesson.title)
    st.markdown(lesson.story)
    key = f"prediction-{lesson.tab}"
    with st.container(border=True):
        guess = st.radio(
            f"**Predict:** {lesson.question}",
            lesson.options,
            None,
            key=key,
            horizontal=True,
            persist_state=widgets.KEEP,
        )
    if guess is None:
        st.caption("Pick an answer, and then try it.")
        return
    verdict, stage, exits = st.container(), st.container(), widgets.row()
    with exits:
        seed = widgets.seed_input("lesson-seed") if lesson.seeded else 0
    with stage:
        outcome = lesson.play(seed)
    if outcome is None:
        return
    right = lesson.options[outcome.right_option]
    opening = (
        "**As you predicted.**"
        if guess == right
        else f"**The answer: {right[0].lower()}{right[1:]}.**"
    )
    (verdict.success if guess == right else verdict.info)(f"{opening} {outcome.finding}")
    with exits:
        if next_tab:
            st.button(
                "Next lesson",
                type="primary",
                on_click=st.session_state.update,
                args=({"lesson-view": next_tab},),
            )
        if st.button(f"Carry on in {lesson.page.title()}", icon=":material/arrow_forward:"):
            visit = current_visit()
            visit.workspace.change(outcome.model, outcome.dataset)
            if outcome.race:
                visit.start_race(outcome.race)
                st.session_state[LEARNERS_KEY] = [settings.learner for settings in outcome.race]
            go_to(lesson.page)
