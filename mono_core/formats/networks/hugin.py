"""Hugin's NET language, for discrete chance nodes."""

import re

from mono_core.errors import InputError, quoted
from mono_core.formats.files import Upload
from mono_core.formats.networks import common
from mono_core.formats.networks.blocks import blocks, without

NAMES = common.IDENTIFIER
STATES = re.compile(r"[A-Za-z0-9_.+-]+( [A-Za-z0-9_.+-]+)*")


def read(upload: Upload) -> list[common.Parsed]:
    nodes: dict[str, common.Parsed] = {}
    for block in blocks(upload.text(), r"%[^\n]*", "()|="):
        head = without(block.head, "()|")
        values = {key: without(rest, "()=") for key, *rest in block.statements}
        if head[:-1] in (["node"], ["discrete", "node"]):
            original = "".join(values.get(common.ORIGINAL, ()))
            common.add_node(
                nodes, common.Parsed(head[-1], values.get("states", ()), original=original)
            )
        elif head[:1] == ["potential"] and len(head) > 1:
            node = common.node_named(nodes, head[1])
            node.parents = head[2:]
            node.table = common.row_by_row(node.name, values["data"]) if "data" in values else None
        elif head != ["net"]:
            raise InputError(
                f"{quoted(' '.join(head))} is not a discrete chance node or its table."
            )
    return list(nodes.values())


def write(nodes: list[common.Written]) -> bytes:
    sizes = {written.node.name: written.node.size for written in nodes}
    lines = ["net", "{", "}"]
    for written in nodes:
        states = " ".join(f'"{state}"' for state in written.node.states)
        lines += [f"node {written.node.name}", "{", f"  states = ({states});"]
        lines += [f'  {common.ORIGINAL} = "{written.original}";'] * bool(written.original) + ["}"]
    for written in nodes:
        node, nested = written.node, [f"({row})" for row in written.rows]
        for size in (sizes[parent] for parent in reversed(node.parents)):
            nested = [
                "(" + "\n    ".join(nested[k : k + size]) + ")" for k in range(0, len(nested), size)
            ]
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        lines += [f"potential ({node.name}{given})", "{", f"  data = {nested[0]};", "}"]
    return "\n".join([*lines, ""]).encode()
