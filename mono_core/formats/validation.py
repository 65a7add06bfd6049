"""Turning pydantic's findings into one plain message."""

from collections.abc import Sequence

from pydantic import ValidationError

from mono_core.errors import InputError, quoted


def key_path(location: Sequence[int | str]) -> str:
    return "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in location).lstrip(".")


def first_problem(error: ValidationError, skip: int = 0, place: str = "") -> InputError:
    """Name the first bad key, leaving out its first `skip` parts, which `place` stands for."""
    problems = error.errors(include_url=False)
    # A misspelt key also makes the right one missing; the misspelling is the better clue.
    problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    key = quoted(key_path(problem["loc"][skip:]))
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "missing":
        return InputError(f"{place}The key {key} is missing.")
    if problem["type"] == "extra_forbidden":
        return InputError(f"{place}The key {key} is not known.")
    if problem["type"] == "model_type":
        message = "expected keys with values"
    return InputError(f"{place}{f'Key {key}: ' if problem['loc'][skip:] else ''}{message}.")
