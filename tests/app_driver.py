"""Driving the pages under AppTest."""

import time

import plotly.graph_objects as go
import streamlit as st
from streamlit.testing.v1 import AppTest

from mono_core.paths import ROOT
from mono_core.ui import components


class Dashboard:
    def __init__(self, monkeypatch, **query):
        self.figures, self.tables = {}, {}
        mount, dataframe = components._mount, st.dataframe

        def checked(name, **arguments):
            if name == "chart":
                data = arguments["data"]
                self.figures[data["name"]] = go.Figure(data["figure"])
            return mount(name, **arguments)

        def noted(frame, key, **options):
            self.tables[key.removeprefix("table-")] = frame
            return dataframe(frame, key=key, **options)

        monkeypatch.setattr(components, "_mount", checked)
        monkeypatch.setattr(st, "dataframe", noted)
        self.app = AppTest.from_string("import app\napp.main()", default_timeout=60)
        self.app.query_params.update(query)
        self.run()

    @property
    def visit(self):
        return self.app.session_state["visit"]

    @property
    def workspace(self):
        return self.visit.workspace

    @property
    def errors(self):
        return [error.value.replace("\\", "").replace("\u2060", "") for error in self.app.error]

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "warning", "success", "header", "title")
        shown = " ".join(element.value for kind in kinds for element in getattr(self.app, kind))
        return shown.replace("\\", "").replace("\u2060", "")

    def open_saved(self, content):
        self.press("Save, open").upload("workspace-file", "w.monolab", content)
        return self.press("Open it, in place of this one")

    def run(self):
        """Run the page, and again until its background work is done: AppTest has no timers."""
        deadline = time.monotonic() + 120
        while True:
            self.figures.clear()
            self.tables.clear()
            self.app.run()
            assert not self.app.exception, self.app.exception[0].stack_trace
            busy = self.app.get("progress") or (self.visit.race and self.visit.race.active)
            if not busy:
                return self
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def open(self, page):
        self.app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        return self.run()

    def press(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    def set(self, **values):
        """Widgets by key, with _ for -."""
        for key, value in values.items():
            self.app.session_state[key.replace("_", "-")] = value
        return self.run()

    def widget(self, kind, label):
        return next(w for w in getattr(self.app, kind) if w.label == label)

    def upload(self, key, name, content):
        self.app.file_uploader(key=key).set_value((name, content, "application/octet-stream"))
        return self.run()

    def table(self, name):
        return self.tables[name]
