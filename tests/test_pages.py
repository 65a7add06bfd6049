from dataclasses import replace

import oracle
import pytest

import mono_core
from app import PAGES
from mono_core.errors import InputError
from mono_core.formats.networks.convert import write_network
from mono_core.formats.workspace_file import workspace_bytes
from mono_core.learners.registry import LEARNERS
from mono_core.model import presets
from mono_core.model.network import Network
from mono_core.model.structures import isotone_node
from mono_core.study.folder import runs_bytes
from mono_core.ui.examples import EXAMPLES, preset_model, sample_data
from mono_core.ui.views.network_sources import with_random_tables
from mono_core.ui.views.table_editor import typed_into

EVERY_PAGE = [page[0] for section in PAGES.values() for page in section]
ODD_NETWORKS = {
    "no skill": Network((isotone_node("A", False, 2), isotone_node("B", False, 3, ["A"]))),
    "no item": Network((isotone_node("A", True, 2),)),
    "observed parents": oracle.random_network(5),
}


def test_every_page_opens_on_a_working_example(dashboard):
    for page in EVERY_PAGE:
        dashboard.open(page)
        assert len(dashboard.app.title) == 1
        assert dashboard.errors == [], page


@pytest.mark.parametrize("shape", ODD_NETWORKS)
def test_no_page_fails_on_an_odd_network(dashboard, shape):
    dashboard.workspace.change(with_random_tables(ODD_NETWORKS[shape], shape))
    assert "do not fit this network" in dashboard.open("learn").text or shape == "no item"
    for _ in ("with the old data", "with its own"):
        for page in EVERY_PAGE:
            assert not any("went wrong" in error for error in dashboard.open(page).errors), page
        dashboard.open("data").press("Generate data")


def test_an_example_ends_in_a_leaderboard_and_a_fit_can_be_used(dashboard):
    dashboard.press(f"Run {EXAMPLES[1].button}").open("learn")
    board = dashboard.table("leaderboard")
    assert len(board) == len(LEARNERS)
    assert board["Held-out LL"].is_monotonic_decreasing
    assert board["KL joint"].notna().all()
    dashboard.press("Use this fit")
    assert dashboard.workspace.model.origin == f"learned by {board['Fit'][0]}"
    dashboard.open("data").press("Generate data")
    assert f"{len(LEARNERS)} outdated" in dashboard.text
    assert not dashboard.open("learn").figures["log-likelihood"].data


def test_editing_and_undo(dashboard):
    dashboard.open("network").set(node_view="Add a node")
    dashboard.widget("text_input", "Name of the new node").set_value("<b>Q5</b>")
    dashboard.widget("multiselect", "Parents").set_value(["S1"])
    assert dashboard.press("Add node").workspace.network["<b>Q5</b>"].parents == ("S1",)

    dashboard.set(node_view="Arrows")
    dashboard.widget("selectbox", "New arrow from").set_value("<b>Q5</b>")
    dashboard.widget("selectbox", "to").set_value("S1")
    before = dashboard.workspace.network
    assert "cycle: " in dashboard.press("Add arrow").errors[0]
    assert dashboard.workspace.network is before
    assert "<b>Q5</b>" not in dashboard.press("Undo").workspace.network


def test_a_reworded_item_keeps_its_answers_and_its_fits(dashboard):
    dashboard.open("learn").set(learners=["em"]).press("Run")
    dashboard.open("network").set(node_view="Name and states")
    dashboard.widget("text_input", "Name").set_value("Úloha")
    dashboard.widget("text_input", "States, from low to high").set_value("poor, fair, good")
    workspace = dashboard.press("Apply").workspace
    assert "Úloha" in workspace.dataset.responses.matched_to(workspace.network).items
    assert workspace.dataset.truth_for(workspace.network)
    assert workspace.current_fits[0].network["Úloha"].states == ("poor", "fair", "good")
    assert "X2" in dashboard.press("Undo").workspace.current_fits[0].network


def test_a_broken_table_is_marked_and_repaired(dashboard):
    workspace = dashboard.workspace
    workspace.edit(typed_into(workspace.network, "X2", {0: {1: 0.0, 2: 0.99}}))
    assert "violations. The worst" in dashboard.open("network").text
    assert dashboard.figures["table"].data[-1].name == "out of order"
    assert oracle.violations(dashboard.press("Repair").workspace.network) == 0
    with pytest.raises(InputError, match=r"row 1.*more than 1"):
        typed_into(workspace.network, "X2", {0: {1: 0.6, 2: 0.6}})


def test_every_source_of_a_network(dashboard):
    dashboard.open("network").set(preset="fraction").press("Load preset")
    assert len(dashboard.workspace.dataset.responses) == 536
    dashboard.set(network_source="Random", random_shape=True, random_items=12).press("Draw network")
    assert len(dashboard.workspace.network.items) == 12
    dashboard.set(network_source="Q-matrix").upload(
        "network-q-matrix", "q.csv", b"item,a\nx,1\ny,-1"
    )
    assert dashboard.press("Build network").workspace.network["y"].effects == ("-",)
    dashboard.set(network_source="File").upload("network-file", "m.json", b"{")
    assert "m.json: This is not valid JSON" in dashboard.errors[0]
    assert dashboard.workspace.network.items == ("x", "y")


def test_a_training_subset_holds_the_rest_out(dashboard):
    dashboard.workspace.change(with_random_tables(presets.kim_example(), "Kim"))
    dashboard.open("data").set(generate_rows=50).press("Generate data")
    dashboard.widget("number_input", "People to learn from").set_value(20)
    assert [len(part) for part in dashboard.run().workspace.dataset.parts] == [20, 30]


def test_every_view_of_agreement(dashboard):
    dashboard.open("agreement").set(agreement_draws=5)
    assert list(dashboard.table("agreement")["Skill"]) == ["S1", "S2"]
    assert len(dashboard.set(agreement_view="Classes for your people").table("classes")) == 1030
    assert (
        dashboard.set(agreement_view="Recompute Tables 4 and 5").table("table-5")["Panel"].nunique()
        == 20
    )
    assert len(dashboard.set(agreement_view="Trends").figures) == 2
    dashboard.set(agreement_view="Kim's structures").press("Open Panel 11b")
    assert dashboard.workspace.model.title == "Kim's Panel 11b"


def test_a_paradox_opens_on_the_evidence_page(dashboard):
    dashboard.open("paradoxes").press("Audit this one")
    sentence = "With X2 right instead of wrong, P(U1) falls from .74 to .60."
    assert sentence in dashboard.text
    assert sentence in dashboard.press("Open in Evidence").open("evidence").text
    assert "It holds" in dashboard.set(evidence_view="Theorem 2").text


def test_a_study_runs_on_the_page_and_opens_again(dashboard):
    dashboard.open("study").set(study_view="Design and run")
    dashboard.set(quick_sources=["My network and responses"], quick_sizes="10", quick_samples=1)
    dashboard.press("Run study")
    assert set(dashboard.figures) == {"held_out", "whole_set"}
    content = runs_bytes(dashboard.visit.batches["study"].results)
    dashboard.set(study_view="Open a study").upload("study-runs", "runs.csv", content)
    assert dashboard.set(study_results_True="Wilcoxon tests").table("wilcoxon").shape == (8, 9)


def test_a_visitors_design_cannot_name_a_file_on_the_server(dashboard, tmp_path):
    mono_core.save_model(presets.kim_example(), tmp_path / "secret.json")
    design = (
        f"sizes=[10]\nlearners=[{{name='em'}}]\nsources=[{{network='{tmp_path / 'secret.json'}'}}]"
    )
    dashboard.open("study").set(study_view="Design and run", study_preset="a TOML file")
    assert (
        "is not available here"
        in dashboard.upload("study-toml", "d.toml", design.encode()).errors[0]
    )


def test_an_upload_is_previewed_before_anything_is_replaced(dashboard):
    before = dashboard.workspace.dataset
    gradebook = "Quiz 3\nname;Q1;Q2;mood\nAda;1;9;good\nBo;0;1;poor\nCy;1;0;good\nDi;0;0;fair\n"
    dashboard.open("data").set(data_source="Upload").upload(
        "responses", "g.csv", gradebook.encode()
    )
    assert list(dashboard.table("understood")["Item"]) == ["Q1", "Q2"]
    dashboard.widget("text_input", "Codes for no answer").set_value("9")
    dashboard.widget("multiselect", "Word scores: pick them from low to high").set_value(
        ["poor", "fair", "good"]
    )
    states = list(dashboard.run().table("understood")["States, low to high"])
    assert states == ["0 < 1", "0 < 1", "poor < fair < good"]
    assert dashboard.workspace.dataset is before
    workspace = dashboard.press("Use these and learn the tables").workspace
    assert workspace.current_fits[0].network.skills == ("ability",)
    dashboard.open("data").set(data_source="Sample").press("Load ECPE").press("Bring it back")
    assert (workspace.dataset.title, len(workspace.current_fits)) == ("g.csv", 1)


def test_a_foreign_network_is_imported_with_its_skills_marked(dashboard):
    content, _ = write_network(presets.kim_example(), ".net")
    dashboard.open("network").set(network_source="File").upload("network-file", "k.net", content)
    dashboard.widget("multiselect", "Which nodes are hidden skills?").set_value(["U1", "U2", "U3"])
    assert (
        dashboard.press("Open network").workspace.network.structure
        == presets.kim_example().structure
    )


def test_a_saved_workspace_brings_back_its_settings_and_a_bad_one_changes_nothing(dashboard):
    saved = workspace_bytes(
        dashboard.workspace, {"learn-seed": 7, "learn-tol": "x", "learners": ["em"]}
    )
    dashboard.open("network").set(preset="exam").press("Load preset")
    dashboard.open_saved(saved[:-40])
    assert "damaged" in dashboard.errors[0]
    assert dashboard.workspace.model.title == "Exam model"
    dashboard.open_saved(saved)
    settings = dashboard.open("learn").press("Run").workspace.fits[0].appraisal.fit.settings
    assert (settings.learner, settings.seed, settings.tol) == ("em", 7, None)


def test_from_a_real_test_to_students_and_their_reports(dashboard):
    dashboard.open("data").set(data_source="Sample").press("Load Fraction subtraction")
    assert "still random" in dashboard.open("students").text
    assert len(dashboard.press("Learn the tables now").table("people")) == 536
    assert "where 1 is the strongest" in dashboard.set(students_view="One person", person=3).text
    dashboard.set(students_view="Report and workbook")
    assert dashboard.visit.memory["report"].job.result.startswith(b"<!doctype html>")


def test_every_diagnostic_and_flipping_a_reversed_item(dashboard):
    model, data = preset_model("ecpe"), sample_data("ecpe")
    codes = data.responses.codes.copy()
    codes[:, 3] = 1 - codes[:, 3]
    dashboard.workspace.change(
        model, replace(data, responses=replace(data.responses, codes=codes), training_rows=400)
    )
    assert (
        "'E4' looks reverse-keyed"
        in dashboard.open("diagnostics").press("Learn the tables now").text
    )
    assert len(dashboard.set(check_view="Items").table("items")) == 28
    dashboard.set(check_view="Cost of the order").press("Flip its arrows")
    assert dashboard.workspace.current_fits[0].network["E4"].effects == ("-",)
    assert "reverse-keyed" not in dashboard.text
    before = dashboard.workspace.network.structure
    assert dashboard.set(check_view="Arrows").press("Apply").workspace.network.structure != before
    table = (
        dashboard.set(check_view="Intervals", check_resamples=20)
        .press("Run the bootstrap")
        .table("intervals")
    )
    assert (table["low"] < table["high"]).all()
    assert (
        len(
            dashboard.set(check_view="Cross-validation", check_folds=2)
            .press("Cross-validate")
            .table("validation")
        )
        == 2
    )


def test_an_adaptive_test_with_texts_and_undo(dashboard):
    dashboard.open("adaptive").set(questions_pasted="item,text\nX1,a\nX2,<b>b</b>\nX3,c\nX4,d")
    assert (
        dashboard.press("Use these texts").app.text[0].value
        in dashboard.workspace.questions.values()
    )
    assert "Question 2" in dashboard.press("score 2").text
    assert "Question 1" in dashboard.press("Undo").text
    dashboard.set(adaptive_taker="real", adaptive_length=1).press("Show their answer")
    assert "Finished after 1 question" in dashboard.text
    assert "90% agreement" in dashboard.set(adaptive_view="Replay the class").text
    dashboard.open("learn").set(learners=["em", "monotone-em"]).press("Run")
    assert (
        len(
            dashboard.open("adaptive")
            .set(adaptive_view="Compare fits")
            .figures["fits-predicted"]
            .data
        )
        == 2
    )
