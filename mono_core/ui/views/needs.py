"""What a page shows when the workspace lacks something that it needs."""

import streamlit as st

from mono_core.data.responses import Responses
from mono_core.errors import InputError
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.examples import generated_data, preset_model, sample_data
from mono_core.ui.navigation import link_to
from mono_core.workspace import Workspace


def matched_responses(workspace: Workspace) -> Responses | None:
    """All the responses as the network reads them, or None after offering ways to get some."""
    problem = "There are no responses yet."
    if workspace.dataset:
        try:
            responses = workspace.dataset.responses
            return remembered("matched", Responses.matched_to, responses, workspace.network)
        except InputError as error:
            problem = f"The responses do not fit this network. {error}"
    st.info(widgets.plain(problem), icon=":material/info:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Simulate 200 people from this network", type="primary"):
            workspace.change(dataset=generated_data(workspace.network, 200, seed=0))
            st.rerun()
        if st.button("Load the ECPE test"):
            workspace.change(preset_model("ecpe"), sample_data("ecpe"))
            st.rerun()
        link_to("data", "Bring your own")
    return None
