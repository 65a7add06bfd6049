"""What surrounds every page: the sidebar, the error handling and the server's hooks."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from mono_core.errors import counted
from mono_core.ui.components import PLOTLY_PATH, asset
from mono_core.ui.views.saving import save_and_open
from mono_core.ui.visit import close_pool, current_visit, shared_pool
from mono_core.ui.widgets import plain, reported
from mono_core.workspace import Workspace


def show(sections: dict[str, list[Any]]) -> None:
    # Before the navigation, which would otherwise fetch a page's icon from Google as the favicon.
    st.set_page_config(page_icon="📈", layout="wide", initial_sidebar_state=250)
    page = st.navigation(sections, expanded=True)
    st.set_page_config(page_title=f"{page.title} · Monotone Lab")
    st.html(f"<style>{asset('app.css')}</style>")
    visit = current_visit()
    if visit.race:
        visit.race.collect()
    with st.sidebar:
        _summary(visit.workspace)
        with st.popover("Save or open", icon=":material/save:", width="stretch"):
            save_and_open(visit)
    with reported():
        page.run()


def server_options() -> dict[str, Any]:
    base = st.get_option("server.baseUrlPath").strip("/")
    route = Route(f"/{base}/{PLOTLY_PATH}".replace("//", "/"), _plotly_script)
    return {"routes": [route], "lifespan": _lifespan, "on_script_error": _apologise}


def _summary(workspace: Workspace) -> None:
    model, data, network = workspace.model, workspace.dataset, workspace.network
    sizes = f"{counted(len(network.skills), 'skill')}, {counted(len(network.items), 'item')}"
    people = "none yet"
    if data:
        people = f"{plain(data.title)}  \n{counted(len(data.responses), 'person', 'people')}"
        people += f", {data.training_rows:,} for training" if data.training_rows else ""
    current = len(workspace.current_fits)
    outdated = len(workspace.fits) - current
    fits = f"{current or 'none'}" + (f", and {outdated} outdated" if outdated else "")
    st.caption(
        f"**Network:** {plain(model.title)}  \n{sizes}; tables {plain(model.origin)}\n\n"
        f"**Data:** {people}\n\n**Fits:** {fits}"
    )


async def _plotly_script(request: Request) -> FileResponse:
    path = str(files("plotly") / "package_data" / "plotly.min.js")
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return FileResponse(path, media_type="text/javascript", headers=headers)


@asynccontextmanager
async def _lifespan(app: Any) -> AsyncIterator[None]:
    shared_pool()
    try:
        yield
    finally:
        close_pool()


def _apologise(error: Exception) -> bool:
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    st.error("Something went wrong on this page. Your network, data and fits are as they were.")
    return True
