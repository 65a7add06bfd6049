"""A whole workspace as one file: a zip of JSON and two plain arrays of integers."""

import io
import json
import zipfile
from dataclasses import asdict
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from mono_core.analysis.appraisal import Appraisal
from mono_core.analysis.distances import Distances
from mono_core.data.patterns import MISSING
from mono_core.data.responses import Responses, TextColumn
from mono_core.errors import InputError, located
from mono_core.formats.files import Upload
from mono_core.formats.model_file import from_document, parse_json, require_format, to_document
from mono_core.formats.sheet import check_extent
from mono_core.formats.validation import first_problem
from mono_core.formats.workbook import open_archive
from mono_core.learners.driver import Fit
from mono_core.learners.protocol import Ending, Step
from mono_core.learners.registry import learner_named
from mono_core.learners.settings import Settings
from mono_core.limits import LIMITS
from mono_core.model.network import Network
from mono_core.workspace import Dataset, FitRecord, Model, Recipe, Workspace

FORMAT, VERSION = "monolab-workspace", 1
EXTENSION = "monolab"
Controls = dict[str, bool | int | float | str | list[str] | None]
Document = dict[str, Any]


class _Data(BaseModel):
    title: str
    identity: str
    recipe: Recipe = Field(default_factory=dict)
    people: Annotated[int, Field(ge=1)]
    items: Annotated[
        list[tuple[str, Annotated[tuple[str, ...], Field(min_length=2)]]], Field(min_length=1)
    ]
    others: list[tuple[str, list[str]]]
    truth: Document | None
    notes: tuple[str, ...]
    training_rows: Annotated[int, Field(ge=1)] | None
    split_seed: Annotated[int, Field(ge=0, lt=2**31)]


class _Fit(BaseModel):
    model: Document
    started_from: Document | None
    settings: Settings
    rows: int
    ending: Ending
    seconds: float
    trace: Annotated[list[Step], Field(min_length=1)]
    held_out: float | None
    distances: Distances | None
    run: int
    data_key: str


class _Manifest(BaseModel):
    title: str
    origin: str
    recipe: Recipe = Field(default_factory=dict)
    model: Document
    data: _Data | None
    fits: list[_Fit]
    questions: dict[str, str]
    controls: Controls


def workspace_bytes(workspace: Workspace, controls: Controls) -> bytes:
    """`controls` are the pages' settings."""
    model, data = workspace.model, workspace.dataset
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "title": model.title,
        "origin": model.origin,
        "recipe": model.recipe,
        "model": to_document(model.network),
        "data": data and _data_document(data),
        "fits": [_fit_document(record) for record in workspace.fits],
        "questions": workspace.questions,
        "controls": controls,
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("workspace.json", json.dumps(manifest))
        if data:
            archive.writestr("answers.int8", data.responses.codes.astype("i1").tobytes())
            archive.writestr("rows.int32", data.responses.lines.astype("<i4").tobytes())
    return content.getvalue()


def read_workspace(upload: Upload) -> tuple[Workspace, Controls]:
    with located(upload.name), open_archive(upload, "saved workspace") as archive:
        document = parse_json(_member(archive, "workspace.json"))
        require_format(document, FORMAT, VERSION)
        try:
            manifest = _Manifest.model_validate(document)
        except ValidationError as error:
            raise first_problem(error) from None
        workspace = Workspace(
            Model(_with_tables(manifest.model), manifest.title, manifest.origin, manifest.recipe),
            _dataset(manifest.data, archive) if manifest.data else None,
            [_record(entry) for entry in manifest.fits],
            questions=manifest.questions,
        )
        return workspace, manifest.controls


def _data_document(data: Dataset) -> Document:
    responses = data.responses
    return {
        "title": data.title,
        "identity": data.identity,
        "recipe": data.recipe,
        "people": len(responses),
        "items": list(responses.item_states.items()),
        "others": [(column.name, column.cells.tolist()) for column in responses.others],
        "truth": data.truth and to_document(data.truth),
        "notes": data.notes,
        "training_rows": data.training_rows,
        "split_seed": data.split_seed,
    }


def _fit_document(record: FitRecord) -> Document:
    appraisal, fit = record.appraisal, record.appraisal.fit
    return {
        "model": to_document(fit.network),
        "started_from": record.started_from and to_document(record.started_from),
        "settings": asdict(fit.settings),
        "rows": fit.rows,
        "ending": fit.ending,
        "seconds": fit.seconds,
        "trace": fit.trace,
        "held_out": appraisal.held_out,
        "distances": appraisal.distances and asdict(appraisal.distances),
        "run": record.run,
        "data_key": record.data_key,
    }


def _dataset(entry: _Data, archive: zipfile.ZipFile) -> Dataset:
    check_extent(entry.people, len(entry.items))
    answers, rows = _member(archive, "answers.int8"), _member(archive, "rows.int32")
    lengths = {len(answers) / len(entry.items), len(rows) / 4, *(len(c) for _, c in entry.others)}
    if lengths != {entry.people} or (entry.training_rows or 0) >= entry.people:
        raise InputError("The responses in it are damaged: their parts differ in length.")
    items, states = zip(*entry.items)
    LIMITS.check("states", max(map(len, states)), "An item has {} states")
    codes = np.frombuffer(answers, "i1").reshape(entry.people, len(items))
    if codes.min() < MISSING or (codes.max(axis=0) >= [len(own) for own in states]).any():
        raise InputError("The responses in it are damaged: a score lies outside its item's states.")
    others = tuple(TextColumn(name, np.array(cells, dtype=object)) for name, cells in entry.others)
    responses = Responses(items, states, codes, np.frombuffer(rows, "<i4"), others)
    truth = _with_tables(entry.truth) if entry.truth else None
    return Dataset(
        responses,
        entry.title,
        truth,
        entry.notes,
        entry.training_rows,
        entry.split_seed,
        entry.identity,
        entry.recipe,
    )


def _record(entry: _Fit) -> FitRecord:
    learner_named(entry.settings.learner)
    network = _with_tables(entry.model)
    fit = Fit(network, entry.settings, entry.rows, entry.ending, entry.seconds, tuple(entry.trace))
    start = _with_tables(entry.started_from) if entry.started_from else None
    return FitRecord(
        Appraisal(fit, entry.held_out, entry.distances), entry.run, entry.data_key, start
    )


def _with_tables(document: Document) -> Network:
    return from_document(document).require_tables()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise InputError(f"This is not a whole saved workspace: it lacks {name}.")
    if name.endswith(".json"):
        LIMITS.check(
            "model_megabytes", archive.getinfo(name).file_size // 2**20, f"Its {name} has {{}} MB"
        )
    return archive.read(name)
