"""Ready workspaces: a preset with data to go with it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mono_core import catalog
from mono_core.data.simulation import simulate
from mono_core.workspace import Dataset, Model

RANDOM_TABLES, EDITED = "random", "edited"


@dataclass(frozen=True)
class Example:
    preset: str
    title: str
    button: str
    pitch: str
    people: int
    training_rows: int | None


EXAMPLES = (
    Example(
        "small-ternary",
        "The small model",
        "the small model",
        "Two skills and four items. Learn from 30 simulated students, and check against the truth.",
        1030,
        30,
    ),
    Example(
        "kim-example",
        "Kim's Example 2.1",
        "Kim's example",
        "Three skills that build on each other. Learn from 100 simulated students.",
        1100,
        100,
    ),
    Example(
        "ecpe",
        "ECPE, a real test",
        "ECPE",
        "28 questions of English grammar. Learn from 160 people, and score the other 2,762.",
        2922,
        160,
    ),
)


@lru_cache(maxsize=64)
def preset_model(name: str, seed: int = 0) -> Model:
    network, entry = catalog.preset(name, seed), catalog.PRESETS[name]
    origin = "as given" if entry.build().has_tables else RANDOM_TABLES
    return Model(network, entry.title, origin, {"preset": name, "seed": seed})


def generated_data(model: Model, people: int, seed: int, missing_rate: float = 0.0) -> Dataset:
    # A stream of its own, so that the people do not share their luck with tables of this seed.
    responses = simulate(model.network, people, np.random.default_rng([seed, 1]), missing_rate)
    recipe = model.recipe and model.recipe | {
        "people": people,
        "data_seed": seed,
        "missing": missing_rate,
    }
    return Dataset(responses, f"Simulated, seed {seed}", truth=model.network, recipe=recipe)


def sample_data(name: str) -> Dataset:
    responses, credit = catalog.sample(name)[0], f"Data: {catalog.SAMPLES[name]}."
    return Dataset(responses, catalog.PRESETS[name].title, notes=(credit,), recipe={"preset": name})


def example_parts(example: Example, seed: int = 0) -> tuple[Model, Dataset]:
    model = preset_model(example.preset, seed)
    if example.preset in catalog.SAMPLES:
        data = sample_data(example.preset)
    else:
        data = generated_data(model, example.people, seed)
    return model, replace(data, training_rows=example.training_rows, split_seed=seed)
