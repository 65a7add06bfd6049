"""Bringing a gradebook: nothing is replaced until the visitor has seen what was understood."""

import numpy as np
import pandas as pd
import streamlit as st

from mono_core.data.labels import match_names
from mono_core.data.patterns import MISSING
from mono_core.errors import InputError, listed, located
from mono_core.formats import inputs
from mono_core.formats.guessing import Guess, guess_items
from mono_core.formats.keys import parse_key
from mono_core.formats.scores import Coding
from mono_core.learners.settings import Settings
from mono_core.model.structures import QMatrix
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.controls import LEARNERS_KEY
from mono_core.ui.navigation import go_to
from mono_core.ui.views.network_sources import skill_options, with_random_tables
from mono_core.ui.views.table_input import table_input
from mono_core.ui.visit import current_visit
from mono_core.workspace import Dataset, Workspace

_OWN, _GRID, _FILE = "The current network", "Assign skills here", "A Q-matrix file"


def response_upload(workspace: Workspace) -> None:
    source = table_input("Responses: a row for each person, a column for each item", "responses")
    if source is None:
        return
    with located(source.name):
        plain = remembered("upload-columns", guess_items, source.sheet, Coding())
        fits_network = len(match_names(workspace.network.items, plain.columns)) == len(
            workspace.network.items
        )
    coding = _coding(plain)
    ways = [_OWN, _GRID, _FILE] if fits_network and workspace.network.items else [_GRID, _FILE]
    way = st.radio("Which skills does each item need?", ways, horizontal=True)
    if way == _OWN:
        found = remembered("upload", inputs.with_model, source, workspace.network, coding)
    elif way == _GRID:
        q_matrix = _grid(source, coding)
        with widgets.row():
            found = remembered(
                "upload", inputs.with_arrows, source, q_matrix, coding, *skill_options("upload")
            )
    elif marks := table_input("Q-matrix: a row for each item, a column for each skill", "q-matrix"):
        with widgets.row():
            found = remembered(
                "upload", inputs.with_q_matrix, source, marks, coding, *skill_options("upload")
            )
    else:
        return
    _preview(found)
    with widgets.row():
        learn = st.button("Use these and learn the tables", type="primary")
        keep = st.button("Only use them")
    if learn or keep:
        model = None if way == _OWN else with_random_tables(found.network, f"For {source.name}")
        workspace.change(model, Dataset(found.responses, source.name, notes=found.notes))
        if keep:
            st.rerun()
        current_visit().start_race([Settings()])
        st.session_state[LEARNERS_KEY] = [Settings().learner]
        go_to("learn")


def _coding(guess: Guess) -> Coding:
    words = list(dict.fromkeys(word for own in guess.worded.values() for word in own))
    with widgets.row():
        tip = "Beyond empty cells, NA, a dash and the like."
        missing = st.text_input("Codes for no answer", placeholder="9, -99", help=tip, width=180)
        tip = (
            "For multiple choice: one answer for each item in the columns' order, or by "
            "name. A|B accepts either."
        )
        key = st.text_input(
            "Answer key", placeholder="A, C, B   or   Q1=A, Q2=C", help=tip, width=300
        )
        order = []
        if words:
            order = st.multiselect(
                "Word scores: pick them from low to high", words[:200], width=360
            )
    marks = tuple(missing.replace(",", " ").replace(";", " ").split())
    return Coding(missing=marks, order=tuple(order) if len(order) > 1 else (), key=parse_key(key))


def _grid(source: inputs.Source, coding: Coding) -> QMatrix:
    guess = remembered("upload-guess", guess_items, source.sheet, coding)
    if guess.worded:
        st.warning(
            widgets.plain(
                f"{listed(guess.worded)}: words are not scores until you order them or give a key."
            )
        )
    with st.expander(
        f"{len(guess.items)} of {len(guess.columns)} columns look like items. Change which"
    ):
        items = st.multiselect("Items", guess.columns, guess.items, label_visibility="collapsed")
    items = [name for name in guess.columns if name in items]
    if not items:
        raise InputError(
            "No column holds scores yet. Order the words, give a key, or pick the items."
        )
    typed = st.text_input(
        "Skills, with commas between",
        "ability",
        help="Name more, then tick their items.",
        width=420,
    )
    skills = list(dict.fromkeys(filter(None, map(str.strip, typed.split(","))))) or ["ability"]
    ticks = pd.DataFrame({"item": items, **{str(k): k == 0 for k in range(len(skills))}})
    if len(skills) > 1:
        titles = {str(k): st.column_config.CheckboxColumn(skill) for k, skill in enumerate(skills)}
        ticks = st.data_editor(
            ticks, disabled=["item"], hide_index=True, column_config=titles, key="upload-grid"
        )
    rows = tuple(map(tuple, ticks.drop(columns="item").to_numpy(int).tolist()))
    return remembered("upload-arrows", _q_matrix, tuple(items), tuple(skills), rows)


def _q_matrix(
    items: tuple[str, ...], skills: tuple[str, ...], rows: tuple[tuple[int, ...], ...]
) -> QMatrix:
    return QMatrix(items, skills, np.array(rows))


def _preview(found: inputs.Inputs) -> None:
    responses = found.responses
    empty = (responses.codes == MISSING).sum(axis=0)
    widgets.section("What was understood")
    figures = {
        "People": len(responses),
        "Items": len(responses.items),
        "Empty cells": int(empty.sum()),
        "Columns set aside": len(responses.others),
    }
    for column, (label, value) in zip(st.columns(4), figures.items()):
        column.metric(label, f"{value:,}")
    widgets.notes(found.notes)
    by_item = {
        "Item": responses.items,
        "States, low to high": [" < ".join(states) for states in responses.states],
        "Empty cells": empty,
        "Needs": [", ".join(found.network[item].parents) for item in responses.items],
    }
    widgets.table(pd.DataFrame(by_item), "understood", height=250)
