import io
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import files
import numpy as np
import pytest

import mono_core
from mono_core.analysis.appraisal import appraise
from mono_core.data.responses import TextColumn
from mono_core.errors import InputError
from mono_core.formats.files import Upload, read_file, write_file
from mono_core.formats.workspace_file import read_workspace, workspace_bytes
from mono_core.learners.driver import fit
from mono_core.learners.settings import Settings
from mono_core.reports.script import script_bundle
from mono_core.ui.examples import generated_data, preset_model
from mono_core.workspace import FitRecord, Workspace

FIELD = [
    Settings(seed=3, prior=0.5),
    Settings(learner="em", start="model", epsilon=0.0, max_iter=9),
]


def full_workspace():
    model = preset_model("small-ternary")
    data = generated_data(model, 40, seed=1, missing_rate=0.4)
    names = TextColumn("name", np.array([f"=0{k % 7}é" for k in range(40)], dtype=object))
    data = replace(
        data, responses=replace(data.responses, others=(names,)), training_rows=12, split_seed=2
    )
    workspace = Workspace(model, data, questions={"X1": "What is 1/2 − 1/3?"})
    training, rest = data.parts
    for settings in FIELD:
        appraisal = appraise(
            fit(model.network, training.patterns, settings), rest.patterns, data.truth
        )
        start = model.network if settings.start == "model" else None
        workspace.add_fit(FitRecord(appraisal, 1, data.key, start))
    return workspace


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return Upload("w.monolab", content.getvalue())


def test_a_workspace_opens_again_whole():
    workspace, controls = full_workspace(), {"learn-seed": 4, "learners": ["em"], "learn-tol": None}
    saved = workspace_bytes(workspace, controls)
    opened, restored = read_workspace(Upload("w.monolab", saved))
    assert restored == controls
    assert members(workspace_bytes(opened, restored)) == members(saved)
    assert len(opened.current_fits) == 2
    assert opened.fits[1].appraisal.fit.trace == workspace.fits[1].appraisal.fit.trace
    np.testing.assert_array_equal(opened.dataset.parts[0].codes, workspace.dataset.parts[0].codes)


def test_a_workspace_of_version_1_opens():
    workspace, controls = read_workspace(
        read_file(Path(__file__).parent / "data" / "workspace-v1.monolab")
    )
    assert (controls, workspace.questions) == ({"learn-seed": 4}, {"X1": "What is 1/2 − 1/3?"})
    assert list(workspace.dataset.responses.others[0].cells[:2]) == ["=00é", "=01é"]
    assert [record.appraisal.fit.settings for record in workspace.current_fits] == FIELD


def test_damage_gives_a_valid_workspace_or_our_own_error():
    parts = members(workspace_bytes(full_workspace(), {}))
    newer = parts["workspace.json"].replace(b'"version": 1', b'"version": 2', 1)
    with pytest.raises(InputError, match="Upgrade"):
        read_workspace(zipped(parts | {"workspace.json": newer}))
    for name, content in parts.items():
        for broken in files.damaged(content, 0):
            with suppress(InputError):
                assert read_workspace(zipped(parts | {name: broken}))[0].network.has_tables


@pytest.mark.parametrize("which", range(len(FIELD)))
def test_the_script_reproduces_its_fit(tmp_path, which):
    workspace = full_workspace()
    record = workspace.fits[which]
    zipfile.ZipFile(io.BytesIO(script_bundle(record, workspace.dataset.parts[0]))).extractall(
        tmp_path
    )
    printed = subprocess.check_output([sys.executable, "fit.py"], cwd=tmp_path)
    assert float(printed) == pytest.approx(record.appraisal.fit.log_likelihood, abs=1e-9)
    np.testing.assert_allclose(
        mono_core.load_model(tmp_path / "fit.json").table("X2"), record.network.table("X2")
    )


def test_a_write_that_fails_half_way_leaves_the_old_file(tmp_path, monkeypatch):
    target, write = tmp_path / "m.json", Path.write_bytes
    target.write_bytes(b"good")

    def full_disk(path, content):
        write(path, content[:2])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_file(target, b"newer")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("m.json", b"good")]
