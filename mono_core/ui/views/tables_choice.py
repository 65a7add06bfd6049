"""Choosing whose tables a page works with: the network's own, or a fit's."""

import streamlit as st

from mono_core.model.network import Network
from mono_core.ui.examples import RANDOM_TABLES
from mono_core.ui.views.leaderboard import ranked
from mono_core.ui.visit import current_visit
from mono_core.workspace import Workspace


def versions(workspace: Workspace) -> dict[str, Network]:
    own = {f"The network's own ({workspace.model.origin})": workspace.network}
    return own | {record.label: record.network for record in ranked(workspace.current_fits)}


def tables_choice(workspace: Workspace) -> Network:
    """The choice follows the visitor from page to page. A fit is preferred to random tables."""
    options, memory = versions(workspace), current_visit().memory
    labels, offered = list(options), tuple(options.values())
    if len(labels) == 1:
        return workspace.network
    if memory.get("tables-offered") != offered:
        memory["tables-offered"] = offered
        st.session_state["tables"] = labels[workspace.model.origin == RANDOM_TABLES]
    return options[st.selectbox("Tables", labels, key="tables", width=320, persist_state="session")]
