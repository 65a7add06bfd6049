"""Networks in and out: presets, random structures, Q-matrices and files."""

import numpy as np
import streamlit as st

from mono_core import catalog
from mono_core.data.labels import match_names
from mono_core.errors import listed, located
from mono_core.formats.networks import convert
from mono_core.formats.q_matrix import read_q_matrix
from mono_core.model.network import Network, numbered_states
from mono_core.model.random_tables import randomise
from mono_core.model.structures import SKILL_SHAPES, from_q_matrix, random_structure
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.examples import RANDOM_TABLES, preset_model, sample_data
from mono_core.ui.views.table_input import table_input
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
    source = table_input(
        "Q-matrix: 1 or x for an arrow, -1 for an antitone one", "network-q-matrix"
    )
    if source is None:
        return
    transposed = widgets.toggle("The items run across the top", "q-transposed")
    with widgets.row():
        levels, shape = skill_options("q")
        tip = "For items that the current responses do not have."
        scores = widgets.number("Scores of each item", "q-scores", 2, 2, 20, help=tip)
    with located(source.name):
        q_matrix = read_q_matrix(source.sheet, transposed=transposed)
        data = workspace.dataset
        known = match_names(q_matrix.items, data.responses.items if data else ())
        states = {
            item: data.responses.states[known[item]]
            if data and item in known
            else numbered_states(scores)
            for item in q_matrix.items
        }
        network = from_q_matrix(q_matrix, states, levels, shape)
    widgets.notes(
        [
            f"Skills: {listed(q_matrix.skills)}.",
            f"Items: {listed(q_matrix.items)}.",
            *q_matrix.notes(),
        ]
    )
    if st.button("Build network", type="primary"):
        workspace.change(with_random_tables(network, source.name))
        st.rerun()


def _file(workspace: Workspace) -> None:
    label = "A model file, or BIF, XMLBIF, Hugin NET or GeNIe XDSL"
    upload = widgets.upload(label, "network-file", [convert.OWN, *convert.FOREIGN])
    if upload is None:
        return
    network = remembered("network-file", convert.read_network, upload)
    if upload.extension != convert.OWN:
        widgets.notes(convert.import_notes(network))
        hidden = st.multiselect("Which nodes are hidden skills?", list(network.positions))
        network = convert.with_hidden(network, hidden)
    if st.button("Open network", type="primary"):
        workspace.change(with_random_tables(network, upload.name))
        st.rerun()


def network_download(network: Network) -> None:
    extension = widgets.choice("Format", "network-format", convert.FORMAT_NAMES)
    content, notes = remembered("network-export", convert.write_network, network, extension)
    widgets.notes(notes)
    widgets.download("Download network", f"model{extension}", lambda: content, type="primary")
