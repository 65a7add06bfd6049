"""Arguments that several subcommands share, and the reading of the files they name."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mono_core.cli.console import print_notes
from mono_core.data.responses import Responses
from mono_core.errors import located
from mono_core.formats.files import read_file
from mono_core.formats.inputs import Source, with_model
from mono_core.formats.model_file import read_model
from mono_core.formats.scores import Coding
from mono_core.formats.sheet import read_sheet
from mono_core.model.network import Network

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file.")]
ResponsesFile = Annotated[Path, Argument(help="A row per person and a column per item.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]


@dataclass(frozen=True)
class Reader:
    """How to read the responses."""

    def source(self, path: Path) -> Source:
        upload = read_file(path)
        with located(upload.name):
            return Source(upload.name, read_sheet(upload))

    def responses(self, path: Path, network: Network) -> Responses:
        inputs = with_model(self.source(path), network, Coding())
        print_notes(inputs.notes)
        return inputs.responses


def split_list(text: str | None) -> tuple[str, ...]:
    """Entries are set apart by commas, or by semicolons when they hold decimal commas."""
    parts = (text or "").split(";" if ";" in (text or "") else ",")
    return tuple(part.strip() for part in parts if part.strip())


def load_structure(path: Path) -> Network:
    return read_model(read_file(path))


def load_model(path: Path) -> Network:
    network = load_structure(path)
    with located(str(path)):
        for node in network:
            network.table(node.name)
    return network
