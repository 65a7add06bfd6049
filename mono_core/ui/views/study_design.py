"""Designing a study on the page."""

from typing import Any

import pandas as pd
import streamlit as st

from mono_core import catalog
from mono_core.errors import InputError, quoted
from mono_core.formats.export import csv_bytes
from mono_core.formats.files import Upload
from mono_core.formats.frames import responses_frame
from mono_core.formats.model_file import model_bytes
from mono_core.learners.registry import LEARNERS
from mono_core.study.design import PRESETS, Design, design_from, parse_design, preset_design
from mono_core.study.grid import Grid, make_grid
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.visit import current_visit
from mono_core.workspace import Dataset, Model, Workspace

MODEL_FILE, RESPONSES_FILE = "model.json", "responses.csv"
_SOURCES: dict[str, dict[str, str]] = {
    **{
        catalog.PRESETS[n].title: {"network": n}
        for n in ("small-binary", "small-ternary", "exam", "kim-example")
    },
    **{f"{catalog.PRESETS[n].title} (real)": {"responses": n} for n in catalog.SAMPLES},
    "My network, simulated": {"network": MODEL_FILE},
    "My network and responses": {"network": MODEL_FILE, "responses": RESPONSES_FILE},
}
_OPTIONS = {
    "max_iter": "Most iterations",
    "epsilon": "ε",
    "prior": "Prior",
    "penalty": "c",
    "margin": "β",
}


def study_designer(workspace: Workspace) -> Grid:
    name = widgets.choice("Start from", "study-preset", [*PRESETS, "a TOML file"], width=200)
    if name in PRESETS:
        design = _form(name, preset_design(name))
    else:
        upload = widgets.upload("A design", "study-toml", ["toml"])
        design = parse_design(upload.text()) if upload else preset_design(PRESETS[0])
    return remembered("study-grid", _grid, design, workspace.model, workspace.dataset)


def _grid(design: Design, model: Model, dataset: Dataset | None) -> Grid:
    def open_file(name: str) -> Upload:
        """A visitor's design may name the workspace's two files, and nothing on the server."""
        if name == MODEL_FILE:
            return Upload(name, model_bytes(model.network))
        if name == RESPONSES_FILE and dataset:
            return Upload(name, csv_bytes(responses_frame(dataset.responses)))
        raise InputError(
            f"{quoted(name)} is not available here. The dashboard knows the presets, and the "
            f"workspace as '{MODEL_FILE}' and '{RESPONSES_FILE}'."
        )

    return make_grid(design, open_file)


def _form(name: str, preset: Design) -> Design:
    stated = preset.model_dump(exclude_defaults=True)
    st.session_state.setdefault(
        f"{name}-sources", [t for t, s in _SOURCES.items() if s in stated["sources"]]
    )
    st.session_state.setdefault(f"{name}-sizes", ", ".join(map(str, preset.sizes)))
    with widgets.row():
        sources = st.multiselect(
            "Data", list(_SOURCES), key=f"{name}-sources", width=480, persist_state=widgets.KEEP
        )
        sizes = st.text_input(
            "Sample sizes", key=f"{name}-sizes", width=330, persist_state=widgets.KEEP
        )
    with widgets.row():
        counts = {
            key: widgets.number(label, f"{name}-{key}", getattr(preset, key), 1, 100)
            for key, label in (
                ("models", "True models"),
                ("samples", "Samples of each"),
                ("starts", "Starts on each"),
            )
        }
        seed = widgets.seed_input("study-seed")
    return design_from(
        {
            "sizes": [int(s) if s.isdecimal() else s for s in sizes.replace(",", " ").split()],
            "sources": [_SOURCES[title] for title in sources],
            "learners": _learners(name, stated["learners"]),
            "seed": seed,
            **counts,
        }
    )


def _learners(name: str, stated: list[dict[str, Any]]) -> list[dict[str, Any]]:
    # The grid forgets its edits on a page switch, so it restarts from what it last held.
    memory, key = current_visit().memory, f"{name}-learners"
    if key not in st.session_state:
        memory[f"{key}-base"] = memory.get(key, stated)
    kinds = {"name": "str", "label": "str", **dict.fromkeys(_OPTIONS, "float"), "max_iter": "Int64"}
    frame = pd.DataFrame(memory[f"{key}-base"], columns=[*kinds, "raise_penalty"]).astype(kinds)
    frame["raise_penalty"] = frame["raise_penalty"].ne(False)
    columns = {
        "name": st.column_config.SelectboxColumn("Learner", options=list(LEARNERS), required=True),
        "label": st.column_config.TextColumn("Label"),
        "raise_penalty": st.column_config.CheckboxColumn("Raise c", default=True),
        **{k: st.column_config.NumberColumn(title, format="%g") for k, title in _OPTIONS.items()},
    }
    with st.expander("Learners and their settings"):
        edited = st.data_editor(
            frame,
            key=key,
            num_rows="dynamic",
            column_config=columns,
            hide_index=True,
            placeholder="",
        )
        st.caption("Add a learner again to sweep a setting. An empty cell keeps the default.")
    entries = [
        {
            str(k): v
            for k, v in row.items()
            if pd.notna(v) and v != "" and (k, v) != ("raise_penalty", True)
        }
        for row in edited.dropna(subset="name").to_dict("records")
    ]
    memory[key] = entries
    return entries
