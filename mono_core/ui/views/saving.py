"""Saving the whole workspace, and opening one."""

import streamlit as st

from mono_core.formats.workspace_file import EXTENSION, read_workspace, workspace_bytes
from mono_core.ui import controls, widgets
from mono_core.ui.visit import Visit


def save_and_open(visit: Visit) -> None:
    workspace, settings = visit.workspace, controls.current()
    st.markdown("One file holds the network, the responses, the fits and the pages' settings.")
    widgets.download(
        "Save workspace", f"workspace.{EXTENSION}", lambda: workspace_bytes(workspace, settings)
    )
    with widgets.reported():
        upload = widgets.upload("A saved workspace", "workspace-file", [EXTENSION])
        if upload and st.button("Open it, in place of this one", type="primary"):
            opened, saved = read_workspace(upload)
            visit.begin_again(opened)
            controls.restore(saved)
            st.rerun()
