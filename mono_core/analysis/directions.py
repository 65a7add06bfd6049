"""Which way each answer ought to move each skill."""

import numpy as np

from mono_core.arrays import Ints
from mono_core.model.network import ANTITONE, FREE, ISOTONE, Network


def expected_directions(network: Network) -> Ints:
    """(items, skills): 1 if a higher score should not lower the skill, −1 if a lower score
    should not, and 0 where nothing is promised."""
    directions = np.zeros((len(network.items), len(network.skills)), dtype=np.int8)
    inner = [n for n in network if n.hidden or network.children[n.name]]
    any_inner_antitone = any(ANTITONE in node.effects for node in inner)
    for row, item in zip(directions, network.items):
        node = network[item]
        own = {
            p: 1 if e == ISOTONE else -1 for p, e in zip(node.parents, node.effects) if e != FREE
        }
        uniform = set(node.effects) in ({ISOTONE}, {ANTITONE}, set())
        everywhere = next(iter(own.values()), 1) if uniform else 0
        for k, skill in enumerate(network.skills):
            row[k] = own.get(skill, everywhere)
            if (
                row[k]
                and any_inner_antitone
                and -row[k] in _signs_between(network, item, skill, own)
            ):
                row[k] = 0
    return directions


def _signs_between(network: Network, item: str, skill: str, own: dict[str, int]) -> set[int]:
    """The signs of the paths from the item to the skill that use an antitone arrow elsewhere."""
    above_skill = _signed_ancestors(network, skill, stop_at=item)
    signs = {sign for sign, antitone in above_skill.get(item, ()) if antitone}
    for parent, first in own.items():
        for name, paths in _signed_ancestors(network, parent, stop_at=skill).items():
            signs |= {
                first * up * down
                for up, antitone_up in paths
                for down, antitone_down in above_skill.get(name, ())
                if network[name].hidden and (antitone_up or antitone_down)
            }
    return signs


def _signed_ancestors(
    network: Network, start: str, stop_at: str
) -> dict[str, set[tuple[int, bool]]]:
    """For each ancestor, through skills: its paths' (sign, whether any arrow is antitone)."""
    found = {start: {(1, False)}}
    for name in reversed(network.parents_first):
        node = network[name]
        if name in found and name != stop_at and node.hidden:
            for parent, effect in zip(node.parents, node.effects):
                flips = effect == ANTITONE
                paths = {(-sign if flips else sign, seen or flips) for sign, seen in found[name]}
                found.setdefault(parent, set()).update(paths)
    return found
