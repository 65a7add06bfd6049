import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mono_core
from mono_core.catalog import sample_files

MODEL = Path(__file__).parent / "data" / "model-v1.json"
ECPE, ECPE_Q = sample_files("ecpe")


@pytest.mark.parametrize(("learner", "optimum"), [("em", -42738.56), ("irem", -42739.71)])
def test_ecpe_reaches_gdinas_optima(monolab, learner, optimum):
    flags = "--skills saturated --start monotone --starts 5 --epsilon 0 --tol 1e-10 --max-iter 5000"
    command = ["fit", ECPE, "--q-matrix", ECPE_Q, "--learner", learner, "--out", "m.json", "--json"]
    fit = monolab(*command, *flags.split()).json
    assert fit["log_likelihood"] == pytest.approx(optimum, abs=0.005)
    assert (fit["violations"] > 0) == (learner == "em")
    assert (fit["learner"], fit["rows"], fit["converged"]) == (learner, 2922, True)
    assert set(fit["trace"][0]) == {
        "iteration",
        "phase",
        "log_likelihood",
        "objective",
        "violations",
    }
    scored = monolab("score", "m.json", ECPE, "--json").json
    assert scored == {"rows": 2922, "log_likelihood": pytest.approx(fit["log_likelihood"])}


def test_fit_writes_another_tools_format_by_its_extension(monolab):
    for name in ("m.json", "m.bif"):
        monolab("fit", ECPE, "--q-matrix", ECPE_Q, "--starts", 1, "--out", name)
    assert Path("m.bif").read_text().startswith("network")
    fitted = mono_core.load_model("m.json")
    exported = mono_core.load_model("m.bif", hidden=fitted.skills)
    for node in fitted:
        np.testing.assert_allclose(exported.table(node.name), node.table)


def test_score_writes_posteriors_beside_the_other_columns(monolab):
    Path("r.csv").write_text("id,Úloha 2,Q1\n007,,2\n007,,\n", encoding="utf-8")
    assert monolab("score", MODEL, "r.csv", "--out", "s.csv").status == 0
    scores = pd.read_csv("s.csv", dtype={"id": str})
    assert list(scores.columns) == ["id", "algebra=0", "algebra=1"]
    assert list(scores["id"]) == ["007", "007"]
    np.testing.assert_allclose(scores["algebra=1"], [0.36 / 0.40, 0.6])


def test_simulate_follows_its_seed_and_can_be_fitted(monolab):
    for name, seed in (("a.csv", 1), ("b.csv", 1), ("c.csv", 2)):
        monolab(
            "simulate", MODEL, "--rows", 300, "--missing-rate", 0.2, "--seed", seed, "--out", name
        )
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes() != Path("c.csv").read_bytes()
    assert (
        monolab("fit", "a.csv", "--model", MODEL, "--start", "model", "--json").json["rows"] == 300
    )


def test_agreement_needs_only_a_structure(monolab):
    document = json.loads(MODEL.read_bytes())
    for node in document["nodes"]:
        del node["table"]
    Path("bare.json").write_text(json.dumps(document))
    found = monolab("agreement", "bare.json", "--json").json["nodes"]["algebra"]
    assert len(found["r"]) == 9
    assert (found["alpha0"], found["alpha1"]) == pytest.approx(
        (found["r"][4], sum(found["r"][3:6]))
    )
    assert "bare.json: Node 'Q1' has no table" in monolab("score", "bare.json", ECPE).refusal


def test_a_saved_model_reopens_bit_for_bit(tmp_path):
    for model in (mono_core.load_model(MODEL), mono_core.preset("exam")):
        mono_core.save_model(model, tmp_path / "m.json")
        again = mono_core.load_model(tmp_path / "m.json")
        assert again.structure == model.structure
        assert all((a.table == b.table).all() for a, b in zip(again, model))
    assert (
        mono_core.table(mono_core.load_model(MODEL), "Úloha 2").loc["algebra=1, Q1=0", "yes"] == 0.6
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"parents": [], "effects": []', '"parents": ["Q1"], "effects": ["+"]', "cycle: "),
        ("[[0.4, 0.6]]", "[[0.4, 0.4]]", "'algebra', row 1 (no parents), sums to 0.8"),
        ("[[0.4, 0.6]]", '[[0.4, "x"]]', "Node 'algebra': Key 'table[1][2]'"),
        ("[0.1, 0.3, 0.6]", "[0.4, 0.6]", "'Q1' needs 2 rows of 3"),
        ('"hidden": true, ', "", "Node 'algebra': The key 'hidden' is missing"),
        ('["algebra"]', '["algebr"]', "not in the network: 'algebr'"),
        ("[[0.4, 0.6]]", "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("]\n}", "", "not valid JSON"),
    ],
    ids=range(9),
)
def test_a_bad_model_is_refused_with_its_place(monolab, old, new, message):
    Path("m.json").write_bytes(MODEL.read_bytes().replace(old.encode(), new.encode()))
    refusal = monolab("agreement", "m.json").refusal
    assert refusal.startswith("Error: m.json: ")
    assert message in refusal


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Q1,Úloha 2\n1,no\n3,no\n", "r.csv: Row 3, item 'Q1': the score '3'"),
        ("Q1\n1\n", "r.csv: The responses have no column for 'Úloha 2'"),
        ("Q1,Úloha 2\n", "no row of answers"),
        ("", "r.csv: The file is empty"),
    ],
)
def test_bad_responses_are_refused_and_the_old_output_stays(monolab, content, message):
    Path("r.csv").write_text(content, encoding="utf-8")
    shutil.copy(MODEL, "out.json")
    assert message in monolab("fit", "r.csv", "--model", MODEL, "--out", "out.json").refusal
    assert Path("out.json").read_bytes() == MODEL.read_bytes()


def test_an_impossible_row_is_named(monolab):
    certain = MODEL.read_bytes().replace(
        b"[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]", b"[1, 0, 0], [0, 1, 0]"
    )
    Path("m.json").write_bytes(certain)
    Path("r.csv").write_text("Q1,Úloha 2\n1,no\n2,no\n", encoding="utf-8")
    assert "r.csv: Row 3 is impossible" in monolab("score", "m.json", "r.csv").refusal


def test_the_python_interface_fits_and_scores_frames():
    responses, q_matrix = mono_core.load_sample("ecpe")
    responses = responses.head(200).assign(pupil=range(200)).set_axis(range(500, 700))
    result = mono_core.fit(responses, q_matrix.set_index("item"))
    scores = mono_core.score(result.model, responses)
    assert scores.index.equals(responses.index)
    assert scores["pupil"].equals(responses["pupil"])
    assert mono_core.log_likelihood(result.model, responses) == pytest.approx(result.log_likelihood)
    assert list(mono_core.agreement(result.model, draws=2, people=50).index) == list(q_matrix)[1:]
    assert mono_core.simulate(result.model, 20).sum(axis=1).between(0, 28).all()
    assert mono_core.diagnose(result.model, responses).parameters == 77
    assert mono_core.adaptive(result.model, responses)[28] == 1
    assert all(hasattr(mono_core, name) for name in mono_core.__all__)
