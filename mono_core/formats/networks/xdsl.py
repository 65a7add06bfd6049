"""GeNIe's XDSL, for table and deterministic nodes."""

from xml.etree.ElementTree import Element, SubElement

from mono_core.errors import InputError, quoted
from mono_core.formats.files import Upload
from mono_core.formats.networks import common

NAMES = STATES = common.IDENTIFIER


def read(upload: Upload) -> list[common.Parsed]:
    parsed = []
    for element in common.parse_xml(upload.content).iterfind("nodes/*"):
        name = element.get("id", "")
        states = [state.get("id", "") for state in element.iterfind("state")]
        if element.tag == "cpt":
            words = element.findtext("probabilities", "").split()
        elif element.tag == "deterministic":
            results = element.findtext("resultingstates", "").split()
            words = [str(int(result == state)) for result in results for state in states[:99]]
        else:
            raise InputError(
                f"Node {quoted(name)} is of type {quoted(element.tag)}. In GeNIe, change it to a "
                "general chance node."
            )
        original = element.findtext(f"property[@id='{common.ORIGINAL}']", "")
        parents = element.findtext("parents", "").split()
        parsed.append(
            common.Parsed(name, states, parents, common.row_by_row(name, words), original)
        )
    return parsed


def write(nodes: list[common.Written]) -> bytes:
    root = Element("smile", version="1.0", id="monolab")
    tables = SubElement(root, "nodes")
    drawing = SubElement(SubElement(root, "extensions"), "genie", version="1.0", name="monolab")
    depths: dict[str, int] = {}
    for written in nodes:
        node = written.node
        element = SubElement(tables, "cpt", id=node.name)
        for state in node.states:
            SubElement(element, "state", id=state)
        if node.parents:
            SubElement(element, "parents").text = " ".join(node.parents)
        SubElement(element, "probabilities").text = " ".join(written.rows)
        if written.original:
            SubElement(element, "property", id=common.ORIGINAL).text = written.original
        depth = 1 + max((depths[parent] for parent in node.parents), default=-1)
        _draw(drawing, node.name, 20 + 110 * list(depths.values()).count(depth), 20 + 120 * depth)
        depths[node.name] = depth
    return common.xml_bytes(root)


def _draw(drawing: Element, name: str, left: int, top: int) -> None:
    shape = SubElement(drawing, "node", id=name)
    SubElement(shape, "name").text = name
    SubElement(shape, "interior", color="e5f6f7")
    SubElement(shape, "outline", color="000080")
    SubElement(shape, "font", color="000000", name="Arial", size="8")
    SubElement(shape, "position").text = f"{left} {top} {left + 90} {top + 40}"
