"""What a page shows when the workspace lacks something that it needs."""

import streamlit as st

from mono_core.data.labels import match_names
from mono_core.data.responses import Responses
from mono_core.errors import InputError
from mono_core.jobs.race import Race
from mono_core.learners.settings import Settings
from mono_core.model.network import Network
from mono_core.ui import widgets
from mono_core.ui.background import TICK_SECONDS, remembered
from mono_core.ui.examples import RANDOM_TABLES, generated_data, preset_model, sample_data
from mono_core.ui.navigation import link_to
from mono_core.ui.views.tables_choice import tables_choice
from mono_core.ui.visit import current_visit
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
            workspace.change(dataset=generated_data(workspace.model, 200, seed=0))
            st.rerun()
        if st.button("Load the ECPE test"):
            workspace.change(preset_model("ecpe"), sample_data("ecpe"))
            st.rerun()
        if workspace.dataset and workspace.history:
            st.button("Undo the last change", on_click=workspace.undo, icon=":material/undo:")
        link_to("data", "Bring your own")
    return None


def learned_tables(workspace: Workspace) -> Network | None:
    """The chosen tables. Random ones would pass for results, so it offers to learn instead."""
    visit, data = current_visit(), workspace.dataset
    if visit.race and visit.race.active and not workspace.current_fits:
        _await_fit(visit.race)
        return None
    real = data and not data.truth and match_names(workspace.network.items, data.responses.items)
    if real and workspace.model.origin == RANDOM_TABLES and not workspace.current_fits:
        st.info("The network's tables are still random, so they say nothing about these people.")
        failed = [entrant.job.error for entrant in visit.race.entrants] if visit.race else []
        if any(failed):
            st.error(widgets.plain(max(failed)))
        if st.button("Learn the tables now", type="primary"):
            visit.start_race([Settings()])
            st.rerun()
        return None
    network = tables_choice(workspace)
    if real and network is workspace.network and workspace.model.origin == RANDOM_TABLES:
        st.warning("These tables are random, so the results below say nothing about these people.")
    return network


@st.fragment(run_every=TICK_SECONDS)
def _await_fit(race: Race) -> None:
    if race.collect() or not race.active:
        st.rerun()
    st.progress(0, "Learning the tables. The Learn page shows it live, and can stop it.")
