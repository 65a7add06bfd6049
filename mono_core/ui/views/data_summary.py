"""The current responses: their training subset, their scores and their rows."""

from dataclasses import replace

import streamlit as st

from mono_core.data.patterns import MISSING
from mono_core.data.responses import Responses
from mono_core.errors import counted
from mono_core.formats.frames import responses_frame
from mono_core.plots.figure import Figure
from mono_core.plots.responses import item_score_figure, total_score_figure
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.components import chart
from mono_core.workspace import Dataset, Workspace


def training_subset(workspace: Workspace, data: Dataset) -> None:
    people = len(data.responses)
    with widgets.row():
        rows = st.number_input(
            "People to learn from",
            1,
            people,
            data.training_rows or people,
            key=f"training-{data.key}",
            help="A random subset. The rest are held out, to score the fits on new people.",
            width=190,
        )
        seed = st.number_input(
            "Seed of the subset", 0, 2**31 - 1, data.split_seed, key=f"split-{data.key}", width=160
        )
        held = people - rows
        st.markdown(f"{held:,} held out for scoring." if held else "Lower it to hold people out.")
    wanted = (rows if held else None, seed)
    if wanted != (data.training_rows, data.split_seed):
        workspace.change(dataset=replace(data, training_rows=wanted[0], split_seed=seed))
        st.rerun()


def data_summary(workspace: Workspace, data: Dataset) -> None:
    responses = data.responses
    empty, by_item, by_total = remembered("data-summary", _summary, responses)
    widgets.section(f"In use: {widgets.plain(data.title)}")
    st.markdown(
        f"{counted(len(responses), 'person', 'people')}, {counted(len(responses.items), 'item')}, "
        f"{empty:.0%} of the cells empty."
    )
    widgets.notes(data.notes)
    training_subset(workspace, data)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart(by_item, "item-scores", "Each bar is an item. The darker it is, the easier the item.")
    with right:
        chart(by_total, "total-scores", "How many people reached each total.")
    widgets.table(remembered("data-frame", responses_frame, responses), "responses", height=280)


def _summary(responses: Responses) -> tuple[float, Figure, Figure]:
    empty = float((responses.codes == MISSING).mean())
    return empty, item_score_figure(responses), total_score_figure(responses)
