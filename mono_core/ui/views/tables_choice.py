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
    """The choice follows the visitor from page to page. A new fit takes over."""
    options, memory = versions(workspace), current_visit().memory
    labels, offered = list(options), tuple(options.values())
    before, memory["tables-offered"] = memory.get("tables-offered", ()), offered
    if len(labels) == 1:
        return workspace.network
    if before != offered:
        new_fit = not set(offered[1:]) <= set(before) and workspace.network not in offered[1:]
        memory["tables"] = labels[new_fit or workspace.model.origin == RANDOM_TABLES]
    # A key shared by several pages does not reliably keep its value, so the visit holds it.
    st.session_state["tables"] = memory["tables"] if memory.get("tables") in options else labels[0]

    def chosen() -> None:
        memory["tables"] = st.session_state["tables"]

    return options[st.selectbox("Tables", labels, key="tables", on_change=chosen, width=320)]
