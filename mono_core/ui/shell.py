"""What surrounds every page: the navigation, a link's state, and the sidebar."""

from typing import Any

import streamlit as st

from mono_core.errors import InputError
from mono_core.ui import controls, widgets
from mono_core.ui.components import asset
from mono_core.ui.links import follow_link
from mono_core.ui.navigation import go_to
from mono_core.ui.views.sidebar import sidebar
from mono_core.ui.visit import Visit, current_visit, warm_up_pool


def show(sections: dict[str, list[Any]]) -> None:
    # Before the navigation, which would otherwise fetch a page's icon from Google as the favicon.
    st.set_page_config(page_icon="📈", layout="wide", initial_sidebar_state=250)
    page = st.navigation(sections, expanded=True)
    st.set_page_config(page_title=f"{page.title} · Monotone Lab")
    st.html(f"<style>{asset('app.css')}</style>")
    is_new, visit = "visit" not in st.session_state, current_visit()
    if is_new and st.query_params:
        _arrive_by_link(visit)
    if visit.race:
        visit.race.collect()
    with st.sidebar:
        sidebar(visit)
    notice = st.container()  # always there, so that the page under it is not mounted again
    if own := visit.workspace.replaced_upload:
        with notice.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                f"This has taken the place of your {widgets.plain(own.title)}.", width="content"
            )
            st.button("Bring it back", on_click=visit.workspace.undo, icon=":material/undo:")
    with widgets.reported():
        page.run()
    warm_up_pool()


def _arrive_by_link(visit: Visit) -> None:
    try:
        workspace, settings = follow_link(st.query_params.to_dict())
    except InputError as error:
        visit.memory["damaged-link"] = f"That link is damaged, so this is the start page. {error}"
        st.query_params.clear()
        go_to("start")
    visit.workspace = workspace or visit.workspace
    controls.restore(settings)
