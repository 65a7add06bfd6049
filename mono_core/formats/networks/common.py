"""What the four formats share: checking a parsed network, and making names safe to write."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from urllib.parse import quote, unquote
from xml.etree import ElementTree

import numpy as np

from mono_core.arrays import Floats
from mono_core.errors import InputError, listed, quoted
from mono_core.model.network import FREE, Network, Node

# The property under which a renamed node keeps its own name and states.
ORIGINAL = "monolab_original"
IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_KEYWORDS = frozenset(
    [
        "network",
        "variable",
        "probability",
        "property",
        "type",
        "discrete",
        "default",
        "table",
        "net",
        "node",
        "potential",
        "data",
        "class",
        "continuous",
        "decision",
        "utility",
        "function",
        "instance",
        "label",
        "position",
        "states",
    ]
)


@dataclass
class Parsed:
    """One node as a file gives it. `table` is called only once the sizes are known to be safe."""

    name: str
    states: Sequence[str]
    parents: Sequence[str] = ()
    table: Callable[[Network], Floats] | None = None
    original: str = ""


@dataclass(frozen=True)
class Written:
    """A node under names that the format allows. `original` is empty if none had to change."""

    node: Node
    original: str
    rows: list[str] = field(default_factory=list)


def assemble(parsed: Sequence[Parsed]) -> Network:
    """All observed and all free; the caller marks the skills and reads the effects."""
    bare = Network(
        tuple(
            Node(p.name, False, tuple(p.states), tuple(p.parents), (FREE,) * len(p.parents))
            for p in parsed
        )
    )
    if lacking := [p.name for p in parsed if p.table is None]:
        raise InputError(f"There is no table for {listed(lacking)}.")
    network = bare.with_tables({p.name: p.table(bare) for p in parsed if p.table})
    originals = {p.name: _original(p) for p in parsed}
    return Network(
        tuple(
            replace(
                node,
                name=originals[node.name][0],
                states=tuple(originals[node.name][1:]),
                parents=tuple(originals[parent][0] for parent in node.parents),
            )
            for node in network
        )
    )


def probabilities(name: str, words: Sequence[str], count: int) -> Floats:
    try:
        values = np.array(words, dtype=float)
    except ValueError as error:
        cause = str(error).rpartition(": ")[2]
        raise InputError(
            f"The table of {quoted(name)} holds {cause[:60]}, which is no number."
        ) from None
    if len(values) != count:
        raise InputError(
            f"The table of {quoted(name)} has {len(values):,} numbers where it needs {count:,}."
        )
    return values


def row_by_row(name: str, words: Sequence[str]) -> Callable[[Network], Floats]:
    """A table listed as ours is: row after row, the last parent changing fastest."""

    def table(network: Network) -> Floats:
        shape = network.table_shape(name)
        return probabilities(name, words, prod(shape)).reshape(shape)

    return table


def node_named(nodes: dict[str, Parsed], name: str) -> Parsed:
    if name not in nodes:
        raise InputError(f"There is a table for {quoted(name)}, but no such node.")
    if nodes[name].table:
        raise InputError(f"Node {quoted(name)} has two tables.")
    return nodes[name]


def add_node(nodes: dict[str, Parsed], node: Parsed) -> None:
    if nodes.setdefault(node.name, node) is not node:
        raise InputError(f"Two nodes are named {quoted(node.name)}.")


def parse_xml(content: bytes) -> ElementTree.Element:
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise InputError("The file defines XML entities, which a network has no use for.")
    try:
        return ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"This is not valid XML: {error}.") from None


def xml_bytes(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    content: bytes = ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)
    return content + b"\n"


def for_writing(
    network: Network, names: re.Pattern[str], states: re.Pattern[str]
) -> tuple[list[Written], list[str]]:
    """The nodes, parents first, under names that match the patterns; and a note of each change."""
    safe = dict(zip(network.positions, _safe_names(network.positions, names, "n")))
    notes = [f"Renamed {quoted(old)} to {quoted(new)}." for old, new in safe.items() if old != new]
    written, relabelled = [], {}
    for name in network.parents_first:
        node = network[name]
        labels = tuple(_safe_names(node.states, states, "s"))
        if labels != node.states:
            relabelled[node.states] = labels
        changed = (safe[name], labels) != (name, node.states)
        original = quote(json.dumps([name, *node.states]), safe="") * changed
        renamed = replace(
            node, name=safe[name], states=labels, parents=tuple(safe[p] for p in node.parents)
        )
        rows = [" ".join(map(repr, row)) for row in network.table(name).tolist()]
        written.append(Written(renamed, original, rows))
    notes += [
        f"Renamed the states {listed(old)} to {listed(new)}." for old, new in relabelled.items()
    ]
    return written, notes


def _safe_names(names: Iterable[str], allowed: re.Pattern[str], prefix: str) -> list[str]:
    def is_fine(name: str) -> bool:
        return bool(allowed.fullmatch(name)) and name.lower() not in _KEYWORDS

    names = list(names)
    taken, result = {name for name in names if is_fine(name)}, []
    for name in names:
        if not is_fine(name):
            unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            name = re.sub(r"\W", "_", unaccented)
            name = name if is_fine(name) else prefix + name
            while name in taken:
                name += "_"
            taken.add(name)
        result.append(name)
    return result


def _original(parsed: Parsed) -> list[str]:
    """The name and states from before an export, unless they no longer fit the node."""
    try:
        kept = json.loads(unquote(parsed.original))
    except (ValueError, RecursionError):
        kept = None
    fits = isinstance(kept, list) and len(kept) == len(parsed.states) + 1
    return [str(label) for label in kept] if fits else [parsed.name, *parsed.states]
