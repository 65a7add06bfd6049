"""monolab convert"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mono_core.cli import console
from mono_core.cli.options import AsJson, split_list
from mono_core.errors import located
from mono_core.formats.files import read_file, write_file
from mono_core.formats.networks import convert as formats


def convert(
    source: Annotated[Path, Argument(metavar="IN", help=".json, .bif, .xmlbif, .net or .xdsl")],
    target: Annotated[Path, Argument(metavar="OUT", help="The extension picks the format.")],
    hidden: Annotated[str | None, Option(help="The nodes that are skills: A,B.")] = None,
    as_json: AsJson = False,
) -> None:
    """Convert between the model file, BIF, XMLBIF, Hugin NET and GeNIe XDSL."""
    upload, extension = read_file(source), target.suffix.lower()
    network, notes = formats.read_network(upload), []
    if hidden is not None:
        with located(str(source)):
            names = [hidden] if hidden in network else split_list(hidden)
            network = formats.with_hidden(network, names)
    if upload.extension != formats.OWN and extension == formats.OWN:
        notes = formats.import_notes(network)
        notes += ["No node is hidden. Name the skills with --hidden."] * (not network.skills)
    with located(f"{source} to {target}"):
        content, losses = formats.write_network(network, extension)
    write_file(target, content)
    console.print_notes([*notes, *losses])
    if as_json:
        console.print_json({"nodes": len(network.nodes), "notes": [*notes, *losses]})
