"""The one error that users are meant to see, and the wording its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the place and the cause."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, usually a file name, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quoted(text: object) -> str:
    shown = str(text)
    return f"'{shown}'" if len(shown) <= 60 else f"'{shown[:57]}…'"


def listed(names: Iterable[object], most: int = 8) -> str:
    """Quote and join names, cutting a long list short."""
    every = [quoted(name) for name in names]
    if len(every) > most:
        return f"{', '.join(every[:most])} and {len(every) - most:,} more"
    return ", ".join(every)


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"
