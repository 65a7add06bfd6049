"""Changing a network's nodes and arrows."""

import numpy as np
import streamlit as st

from mono_core.model import editing
from mono_core.model.network import ANTITONE, FREE, ISOTONE, Network
from mono_core.model.structures import isotone_node
from mono_core.ui import widgets
from mono_core.ui.visit import current_visit
from mono_core.workspace import Workspace

EFFECTS = {
    ISOTONE: "isotone: more makes higher",
    ANTITONE: "antitone: more makes lower",
    FREE: "free: no constraint",
}
_KINDS = {True: "Skill (hidden)", False: "Item (observed)"}


def select_node(name: str) -> None:
    current_visit().memory["node"] = name


def selected_node(network: Network) -> str:
    name = current_visit().memory.get("node")
    if name in network:
        return str(name)
    return max(network, key=lambda node: min(len(node.parents), 2)).name


def arrow_editor(workspace: Workspace, name: str) -> None:
    network, node = workspace.network, workspace.network[name]
    for parent, effect in zip(node.parents, node.effects):
        with widgets.row():
            chosen = st.selectbox(
                widgets.plain(f"{parent} → {name}"),
                list(EFFECTS),
                list(EFFECTS).index(effect),
                EFFECTS.__getitem__,
                key=f"effect-{parent}-{name}-{effect}",
                width=300,
            )
            removed = st.button("Remove arrow", key=f"remove-{parent}", icon=":material/close:")
        if removed:
            _apply(workspace, editing.remove_arrow(network, parent, name))
        if chosen != effect:
            _apply(workspace, editing.set_effect(network, parent, name, chosen))
    if not node.parents:
        st.caption(f"No arrow points to {widgets.plain(name)}.")
    with st.form("new-arrow"), widgets.row():
        names = list(network.positions)
        first = next((k for k, n in enumerate(names) if n not in (name, *node.parents)), 0)
        parent = st.selectbox("New arrow from", names, first, width=200)
        child = st.selectbox("to", names, names.index(name), width=200)
        effect = st.selectbox("Effect", list(EFFECTS), format_func=EFFECTS.__getitem__, width=260)
        added = st.form_submit_button("Add arrow", icon=":material/add:")
    if added:
        _apply(workspace, editing.add_arrow(network, parent, child, effect), child)


def node_editor(workspace: Workspace, name: str) -> None:
    network, node = workspace.network, workspace.network[name]
    with st.form(f"node-{name}"), widgets.row():
        new_name = st.text_input("Name", name, width=200).strip()
        shown = ", ".join(node.states)
        typed = st.text_input("States, from low to high", shown, width=240)
        hidden = st.selectbox(
            "Kind", list(_KINDS), int(not node.hidden), _KINDS.__getitem__, width=180
        )
        applied = st.form_submit_button("Apply", type="primary")
        removed = st.form_submit_button("Remove node", icon=":material/delete:")
    if removed:
        _apply(workspace, editing.remove_node(network, name))
    if applied:
        states = node.states if typed == shown else [state.strip() for state in typed.split(",")]
        changed = editing.set_hidden(network, name, hidden)
        # Made in full first, so that a bad name or state is refused before anything changes.
        editing.rename_node(editing.set_states(changed, name, states), name, new_name)
        if len(states) != node.size:
            changed = editing.set_states(changed, name, states)
        if changed.structure != network.structure:
            workspace.edit(changed)
        if (new_name, tuple(states)) != (name, changed[name].states):
            workspace.relabel(name, new_name, states)
        select_node(new_name)
        st.rerun()


def node_adder(workspace: Workspace, name: str) -> None:
    network = workspace.network
    with st.form("new-node"), widgets.row():
        new_name = st.text_input("Name of the new node", width=200).strip()
        hidden = st.selectbox("Kind", list(_KINDS), 1, _KINDS.__getitem__, width=180)
        states = st.number_input("States", 2, 20, 2, width=130)
        parents = st.multiselect("Parents", list(network.positions), width=280)
        added = st.form_submit_button("Add node", type="primary")
    if added:
        node = isotone_node(new_name, hidden, states, parents)
        rng = np.random.default_rng(len(network.nodes))
        _apply(workspace, editing.add_node(network, node, rng), new_name)


def _apply(workspace: Workspace, network: Network, select: str | None = None) -> None:
    workspace.edit(network)
    if select:
        select_node(select)
    st.rerun()
