import streamlit as st

from mono_core.model import order
from mono_core.plots.graph import Marks
from mono_core.ui import widgets
from mono_core.ui.components import graph
from mono_core.ui.examples import RANDOM_TABLES
from mono_core.ui.navigation import link_to
from mono_core.ui.views import structure_editor as structure
from mono_core.ui.views.leaderboard import ranked
from mono_core.ui.views.network_sources import network_download, network_sources
from mono_core.ui.views.table_editor import table_editor
from mono_core.ui.visit import current_workspace

workspace = current_workspace()
network = workspace.network
widgets.heading("Network", "Say which skills each item needs. Click a node to open its table.")
with st.container(horizontal=True, vertical_alignment="center"):
    with st.popover("New network", icon=":material/add:", type="primary", key=f"new-{id(network)}"):
        network_sources(workspace)
    st.button(
        "Undo", on_click=workspace.undo, disabled=not workspace.history, icon=":material/undo:"
    )
    with st.popover("Download", icon=":material/download:"):
        network_download(network)
    link_to("data", "Next: data")

if (fits := ranked(workspace.current_fits)) and workspace.model.origin == RANDOM_TABLES:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("These tables are random, not the learned ones.", width="content")
        st.button(f"Use {fits[0].label}", on_click=workspace.use_fit, args=(fits[0],))

name = structure.selected_node(network)
broken = {node.name for node in network if len(order.violations(network, node.name))}
graph(network, "network-graph", Marks(name, broken), network.positions, structure.select_node)
st.caption(
    "Round nodes are hidden skills and square ones are items. Arrows are isotone (solid), antitone "
    "(dashed, red) or free (dotted). A red outline marks a table out of order."
)

views = {
    "Table": table_editor,
    "Arrows": structure.arrow_editor,
    "Name and states": structure.node_editor,
    "Add a node": structure.node_adder,
}
with widgets.row():
    names = list(network.positions)
    picked = st.selectbox("Node", names, names.index(name), width=240)
    view = widgets.tabs("node-view", *views)
if picked != name:
    structure.select_node(picked)
    st.rerun()
with widgets.reported():
    views[view](workspace, name)
