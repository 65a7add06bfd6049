"""The sidebar: what is in the workspace, and how to keep or share it."""

import streamlit as st

from mono_core.errors import counted
from mono_core.formats.workspace_file import EXTENSION, read_workspace, workspace_bytes
from mono_core.limits import LIMITS
from mono_core.ui import controls, widgets
from mono_core.ui.links import link_query
from mono_core.ui.visit import Visit
from mono_core.ui.widgets import plain
from mono_core.workspace import Workspace

# Remembered, so that a job which ends and redraws the page does not close the dialog.
_OPEN_DIALOG = "open-dialog"


def sidebar(visit: Visit) -> None:
    _summary(visit.workspace)
    # Dialogs, because a popover this near the bottom of the window gets cut off.
    dialogs = {"Save, open": _save_and_open, "Link": _link}
    with st.container(horizontal=True, gap="xsmall"):
        for label in dialogs:
            if st.button(label):
                st.session_state[_OPEN_DIALOG] = label
    if title := st.session_state.get(_OPEN_DIALOG):
        st.dialog(title, width="medium", on_dismiss=_close_dialog)(dialogs[title])(visit)
    if LIMITS.demo:
        st.caption(
            f"This is a demo: up to {LIMITS.rows:,} people, and {LIMITS.job_seconds:.0f} "
            "s for each computation."
        )


def _close_dialog() -> None:
    st.session_state.pop(_OPEN_DIALOG, None)


def _summary(workspace: Workspace) -> None:
    model, data, network = workspace.model, workspace.dataset, workspace.network
    sizes = f"{counted(len(network.skills), 'skill')}, {counted(len(network.items), 'item')}"
    people = "none yet"
    if data:
        people = f"{plain(data.title)}; {counted(len(data.responses), 'person', 'people')}"
        people += f", {data.training_rows:,} for training" if data.training_rows else ""
    current = len(workspace.current_fits)
    outdated = len(workspace.fits) - current
    fits = f"{current or 'none'}" + (f", and {outdated} outdated" if outdated else "")
    st.caption(
        f"**Network:** {plain(model.title)}; {sizes}; tables {plain(model.origin)}  \n"
        f"**Data:** {people}  \n**Fits:** {fits}"
    )


def _save_and_open(visit: Visit) -> None:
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
            _close_dialog()
            st.rerun()


def _link(visit: Visit) -> None:
    query, left_out = link_query(visit.workspace, controls.current())
    st.markdown("This link opens this page with the same preset, settings and seeds.")
    st.code(f"{st.context.url or ''}?{query}", None, wrap_lines=True)
    if left_out:
        st.caption(
            f"It does not carry {', or '.join(left_out)}. Save the workspace to share everything."
        )
