"""The bootstrap and cross-validation, run in the background."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from typing import Any

import streamlit as st

from mono_core.analysis import resampling
from mono_core.data.responses import Responses
from mono_core.errors import counted
from mono_core.formats.class_frames import interval_frame, validation_frame
from mono_core.jobs.batch import Batch
from mono_core.learners.registry import LEARNERS
from mono_core.learners.settings import DEFAULT_LEARNER, Settings
from mono_core.limits import LIMITS
from mono_core.model.network import Network
from mono_core.model.structures import SKILL_SHAPES
from mono_core.plots.diagnostics import interval_figure, validation_figure
from mono_core.ui import widgets
from mono_core.ui.background import follow_batch
from mono_core.ui.components import chart
from mono_core.ui.views.needs import matched_responses
from mono_core.ui.visit import current_visit

_LEAST_REPLICATES = 10
_UNCHANGED: list[Any] = [None]


def intervals(network: Network, responses: Responses) -> None:
    fits = current_visit().workspace.fits
    learned_by = next((r.appraisal.fit.settings for r in fits if r.network is network), Settings())
    with widgets.row():
        count = widgets.number("Resamples", "check-resamples", 200, 20, 2000, step=20)
        settings = replace(learned_by, seed=widgets.seed_input("check-seed"))
        pressed = st.button("Run the bootstrap", type="primary")
    if pressed:
        cells = count * sum(network.table(node.name).size for node in network)
        LIMITS.check("cells", cells, "The resamples would hold {} cells", "Ask for fewer.")
        tasks = resampling.replicates(network, responses.patterns, settings, count)
        _start("bootstrap", (network, responses), resampling.refit, tasks, count)

    def show(results: list[Any]) -> None:
        if len(results) >= _LEAST_REPLICATES:
            table = interval_frame(network, resampling.percentile_intervals(results))
            name = widgets.choice("Node", "check-node", [*network.items, *network.skills])
            note = f"90% intervals from {len(results)} refits to people drawn with replacement."
            chart(interval_figure(table[table["node"] == name]), "intervals", note)
            widgets.table(table, "intervals", height=280)

    _follow(
        "bootstrap",
        (network, responses),
        show,
        "It shows how far another class would move each probability.",
    )


def cross_validation(network: Network, training: Responses) -> None:
    responses = matched_responses(current_visit().workspace) or training
    with widgets.row():
        learners = st.multiselect(
            "Learners",
            list(LEARNERS),
            [DEFAULT_LEARNER, "em"],
            lambda n: LEARNERS[n].title,
            width=330,
        )
        levels = st.multiselect(
            "Levels of each skill", [2, 3, 4, 5], placeholder="as they are", width=220
        )
        shapes = st.multiselect(
            "How the skills relate", list(SKILL_SHAPES), placeholder="as they do", width=330
        )
    with widgets.row():
        count = widgets.number("Folds", "check-folds", 5, 2, 20)
        seed = widgets.seed_input("check-seed")
        pressed = st.button("Cross-validate", type="primary", disabled=not learners)
    about = (network.structure, responses)
    if pressed:
        field = [
            resampling.Candidate(*c)
            for c in product(learners, levels or _UNCHANGED, shapes or _UNCHANGED)
        ]
        _start(
            "validation",
            about,
            resampling.validate,
            resampling.folds(network, responses, field, count, seed),
            count * len(field),
        )

    def show(results: list[Any]) -> None:
        if results and len(table := validation_frame(results)):
            note = "Shorter is better. A bar whose whisker reaches 0 cannot be told from the best."
            chart(validation_figure(table), "validation", note)
            widgets.table(table, "validation")

    _follow(
        "validation",
        about,
        show,
        "Every choice is learned on part of the people and scored on the rest.",
    )


def _start(
    name: str, about: object, function: Callable[[Any], Any], tasks: Iterable[Any], total: int
) -> None:
    visit = current_visit()
    visit.start_batch(name, function, tasks, total)
    visit.memory[f"{name}-about"] = about


def _follow(name: str, about: object, show: Callable[[list[Any]], None], purpose: str) -> None:
    visit = current_visit()
    if name not in visit.batches or visit.memory[f"{name}-about"] != about:
        st.caption(purpose)
        return

    def body(batch: Batch) -> None:
        if batch.failures:
            st.warning(
                widgets.plain(
                    f"{counted(len(batch.failures), 'fit')} failed. {batch.failures[0][1]}"
                )
            )
        show(list(batch.results))

    follow_batch(name, visit.batches[name], body)
