"""Arguments that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mono_core.errors import located
from mono_core.formats.files import read_file
from mono_core.formats.model_file import read_model
from mono_core.model.network import Network

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file.")]
ResponsesFile = Annotated[Path, Argument(help="A row per person and a column per item.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]


def split_list(text: str | None) -> tuple[str, ...]:
    """Entries are set apart by commas, or by semicolons when they hold decimal commas."""
    parts = (text or "").split(";" if ";" in (text or "") else ",")
    return tuple(part.strip() for part in parts if part.strip())


def load_structure(path: Path) -> Network:
    return read_model(read_file(path))


def load_model(path: Path) -> Network:
    network = load_structure(path)
    with located(str(path)):
        return network.require_tables()
