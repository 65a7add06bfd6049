"""Links that reproduce a preset, its data and the pages' settings, and never an upload."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated
from urllib.parse import urlencode

from pydantic import BaseModel, Field, Json, ValidationError

from mono_core import catalog
from mono_core.errors import InputError
from mono_core.formats.validation import first_problem
from mono_core.formats.workspace_file import Controls
from mono_core.ui.controls import LEARNERS_KEY
from mono_core.ui.examples import generated_data, preset_model, sample_data
from mono_core.workspace import Workspace

Seed = Annotated[int, Field(ge=0, lt=2**31)]
# Other texts among the settings can be names from a visitor's own files.
_OUR_OWN_WORDS = ("-view", "-start", "-axis", "-taker", LEARNERS_KEY)


class _Link(BaseModel):
    preset: str | None = None
    seed: Seed = 0
    people: Annotated[int, Field(ge=1)] | None = None
    data_seed: Seed = 0
    missing: float = 0.0
    training: Annotated[int, Field(ge=1)] | None = None
    split_seed: Seed = 0
    settings: Json[Controls] = Field(default_factory=dict)


def link_query(workspace: Workspace, controls: Controls) -> tuple[str, list[str]]:
    """The part after the ?, and the parts of the workspace that it has to leave out."""
    model, data, left_out = workspace.model, workspace.dataset, []
    fields = dict(model.recipe)
    if not fields:
        left_out.append("the network, which is not an unchanged preset")
    if data and data.recipe and fields and (data.recipe | fields) == (fields | data.recipe):
        fields |= data.recipe
        if data.training_rows:
            fields |= {"training": data.training_rows, "split_seed": data.split_seed}
    elif data:
        left_out.append("the responses")
    settings = {
        key: value
        for key, value in sorted(controls.items())
        if isinstance(value, int | float) or (value is not None and key.endswith(_OUR_OWN_WORDS))
    }
    return urlencode(
        fields | ({"settings": json.dumps(settings, separators=(",", ":"))} if settings else {})
    ), left_out


def follow_link(query: Mapping[str, str]) -> tuple[Workspace | None, Controls]:
    try:
        link = _Link.model_validate(dict(query))
    except ValidationError as error:
        raise first_problem(error) from None
    if link.preset is None:
        return None, link.settings
    model, data = preset_model(link.preset, link.seed), None
    if link.people:
        data = generated_data(model, link.people, link.data_seed, link.missing)
    elif link.preset in catalog.SAMPLES:
        data = sample_data(link.preset)
    if link.training:
        if data is None or link.training >= len(data.responses):
            raise InputError("It asks to learn from more people than there are.")
        data = replace(data, training_rows=link.training, split_seed=link.split_seed)
    return Workspace(model, data), link.settings
