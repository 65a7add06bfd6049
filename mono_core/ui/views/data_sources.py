"""Ways to get responses: simulate them, load a real test, or upload a file."""

import streamlit as st

from mono_core import catalog
from mono_core.limits import Limits
from mono_core.ui import widgets
from mono_core.ui.examples import generated_data, preset_model, sample_data
from mono_core.ui.views.response_upload import response_upload
from mono_core.workspace import Workspace


def data_sources(workspace: Workspace) -> None:
    views = {"Generate": _generate, "Sample": _sample, "Upload": response_upload}
    with st.container(border=True), widgets.reported():
        views[widgets.tabs("data-source", *views)](workspace)


def _generate(workspace: Workspace) -> None:
    with widgets.row():
        people = widgets.number("People", "generate-rows", 200, 10, Limits.rows, step=10, width=170)
        missing = widgets.number("Missing rate", "generate-missing", 0.0, 0.0, 0.95, step=0.05)
        seed = widgets.seed_input("generate-seed")
        pressed = st.button("Generate data", type="primary")
    st.caption("People are drawn from the network's current tables, which then count as the truth.")
    if pressed:
        workspace.change(dataset=generated_data(workspace.model, people, seed, missing))
        st.rerun()


def _sample(workspace: Workspace) -> None:
    for name in catalog.SAMPLES:
        preset = catalog.PRESETS[name]
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button(f"Load {preset.title}", width=220):
                workspace.change(preset_model(name), sample_data(name))
                st.rerun()
            st.caption(f"{preset.about} Its network is loaded too.")
