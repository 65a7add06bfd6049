from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from app_driver import Dashboard

from mono_core.ui.examples import EXAMPLES, example_parts
from mono_core.ui.lessons import explaining_away, inside, monotone, right_classes, small_class
from mono_core.ui.links import link_query
from mono_core.workspace import Dataset, Workspace


@pytest.mark.parametrize(
    ("part", "answer", "title"),
    [
        (monotone, "One", "Lesson 1"),
        (small_class, "The constrained one", "ECPE"),
        (inside, "Falls", "Small model, ternary items"),
        (right_classes, "Nearly all", "Kim's Figure 1"),
        (explaining_away, "Falls", "Lesson 5"),
    ],
)
def test_a_lesson_checks_the_prediction_and_ends_in_the_full_tool(dashboard, part, answer, title):
    lesson = part.LESSON
    assert not dashboard.open("lessons").set(lesson_view=lesson.tab).figures
    dashboard.app.radio[0].set_value(next(option for option in lesson.options if option != answer))
    assert "The answer:" in dashboard.run().text
    dashboard.app.radio[0].set_value(answer)
    assert "As you predicted" in dashboard.run().text
    dashboard.press(f"Carry on in {lesson.page.title()}").open(lesson.page)
    assert (dashboard.workspace.model.title, dashboard.errors) == (title, [])
    assert bool(dashboard.workspace.current_fits) == (lesson.page == "learn")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.preset)
def test_a_link_reproduces_the_preset_its_data_and_the_settings(monkeypatch, example):
    shared = Workspace(*example_parts(example, seed=5))
    query, left_out = link_query(shared, {"learn-seed": 9, "learners": ["irem"]})
    dashboard = Dashboard(monkeypatch, **dict(parse_qsl(query)))
    opened = dashboard.open("learn").press("Run").workspace
    assert left_out == []
    assert all((a.table == b.table).all() for a, b in zip(opened.network, shared.network))
    np.testing.assert_array_equal(opened.dataset.parts[0].codes, shared.dataset.parts[0].codes)
    assert [(r.learner, r.appraisal.fit.settings.seed) for r in opened.fits] == [("irem", 9)]


def test_a_link_carries_nothing_of_an_upload():
    model, data = example_parts(EXAMPLES[0])
    uploaded = Dataset(replace(data.responses, items=("secret", "b", "c", "d")), "secret.csv")
    query, left_out = link_query(Workspace(model, uploaded), {"check-item": "secret"})
    assert (query, left_out) == ("preset=small-ternary&seed=0", ["the responses"])


@pytest.mark.parametrize(
    "query",
    [
        "preset=../x",
        "preset=exam&seed=-1",
        "settings={%22learn",
        "preset=exam&people=9999999999",
        "preset=ecpe&training=9999",
    ],
)
def test_a_damaged_link_opens_the_start_page_with_a_note(monkeypatch, query):
    dashboard = Dashboard(monkeypatch, **dict(parse_qsl(query)))
    assert "That link is damaged" in dashboard.text
    assert dashboard.app.title[0].value == "Monotone Lab"
