"""Ways to begin a network: a preset, a random structure, a Q-matrix or a file."""

import numpy as np
import streamlit as st

from mono_core import catalog
from mono_core.errors import located
from mono_core.formats.model_file import read_model
from mono_core.formats.q_matrix import read_q_matrix
from mono_core.formats.sheet import read_sheet
from mono_core.model.network import Network, numbered_states
from mono_core.model.random_tables import randomise
from mono_core.model.structures import SKILL_SHAPES, from_q_matrix, random_structure
from mono_core.ui import widgets
from mono_core.ui.examples import RANDOM_TABLES, preset_model, sample_data
from mono_core.workspace import Model, Workspace

_SOURCES = ("Preset", "Random", "Q-matrix", "File")


def network_sources(workspace: Workspace) -> None:
    views = dict(zip(_SOURCES, (_preset, _random, _q_matrix, _file)))
    with st.container(width=620), widgets.reported():
        views[widgets.tabs("network-source", *_SOURCES)](workspace)


def skill_options(key: str) -> tuple[int, str]:
    levels = widgets.number("Levels of each skill", f"{key}-levels", 2, 2, 10)
    shapes = {name: f"{name}: {meaning}" for name, meaning in SKILL_SHAPES.items()}
    return levels, widgets.choice("How the skills relate", f"{key}-shape", shapes, width=380)


def with_random_tables(network: Network, title: str, seed: int = 0) -> Model:
    """Fill in whichever tables are lacking."""
    lacking = [node.name for node in network if node.table is None]
    filled = randomise(network, np.random.default_rng(seed), lacking)
    return Model(filled, title, RANDOM_TABLES if lacking else "from the file")


def _preset(workspace: Workspace) -> None:
    with widgets.row():
        titles = {name: preset.title for name, preset in catalog.PRESETS.items()}
        name = widgets.choice("Preset", "preset", titles, width=300)
        seed = widgets.seed_input("preset-seed")
        if st.button("Load preset", type="primary"):
            data = sample_data(name) if name in catalog.SAMPLES else None
            workspace.change(preset_model(name, seed), data)
            st.rerun()
    extra = " Its responses are loaded too." if name in catalog.SAMPLES else ""
    st.caption(catalog.PRESETS[name].about + extra)


def _random(workspace: Workspace) -> None:
    with widgets.row():
        shapes = {False: "Bipartite: skills → items", True: "Recursive: also skills → skills"}
        recursive = widgets.choice("Shape", "random-shape", shapes, width=260)
        sizes = {
            "skills": widgets.number("Skills", "random-skills", 3, 1, 30),
            "levels": widgets.number("Levels of each skill", "random-levels", 2, 2, 6),
            "items": widgets.number("Items", "random-items", 10, 1, 200),
            "scores": widgets.number("Scores of each item", "random-scores", 2, 2, 8),
            "most_parents": widgets.number("Most skills per item", "random-parents", 2, 1, 6),
        }
        seed = widgets.seed_input("random-seed")
        pressed = st.button("Draw network", type="primary")
    if pressed:
        network = random_structure(np.random.default_rng(seed), recursive=recursive, **sizes)
        workspace.change(with_random_tables(network, f"Random, seed {seed}", seed))
        st.rerun()


def _q_matrix(workspace: Workspace) -> None:
    label = "A row for each item and a column for each skill: 1 for an arrow, -1 antitone, 0 none"
    upload = widgets.upload(label, "network-q-matrix", ["csv", "tsv", "txt"])
    with widgets.row():
        levels, shape = skill_options("q")
        tip = "For items that the current responses do not have."
        scores = widgets.number("Scores of each item", "q-scores", 2, 2, 20, help=tip)
        pressed = st.button("Build network", type="primary", disabled=upload is None)
    if pressed and upload:
        with located(upload.name):
            q_matrix = read_q_matrix(read_sheet(upload))
            known = workspace.dataset.responses.item_states if workspace.dataset else {}
            states = {item: known.get(item, numbered_states(scores)) for item in q_matrix.items}
            network = from_q_matrix(q_matrix, states, levels, shape)
        workspace.change(with_random_tables(network, upload.name))
        st.rerun()


def _file(workspace: Workspace) -> None:
    upload = widgets.upload("A model file", "network-file", ["json"])
    if upload:
        network = read_model(upload)
        if st.button("Open network", type="primary"):
            workspace.change(with_random_tables(network, upload.name))
            st.rerun()
