"""Kim's Tables 4 and 5, and the two trends that he reads from them."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from mono_core.analysis.agreement import Agreement, AgreementSettings, agreement
from mono_core.arrays import Floats
from mono_core.model.kim_tables import KimTables
from mono_core.model.layout import Layout
from mono_core.model.network import Network
from mono_core.model.panels import panels
from mono_core.model.structures import binary_network

K = TypeVar("K")
KeepGoing = Callable[[int, int], bool]

ITEM_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10)
ASSOCIATIONS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.95)

# The published r_d of Table 4, for d from −4 to 4.
TABLE_4 = {
    "U1": (0.0, 0.000, 0.003, 0.106, 0.734, 0.142, 0.015, 0.0, 0.0),
    "U2": (0.0, 0.000, 0.002, 0.109, 0.727, 0.153, 0.009, 0.0, 0.0),
    "U3": (0.0, 0.000, 0.000, 0.066, 0.809, 0.123, 0.001, 0.0, 0.0),
    "U4": (0.0, 0.000, 0.005, 0.096, 0.743, 0.148, 0.008, 0.0, 0.0),
    "U5": (0.0, 0.005, 0.035, 0.082, 0.702, 0.143, 0.033, 0.0, 0.0),
    "U6": (0.0, 0.001, 0.005, 0.074, 0.795, 0.115, 0.009, 0.0, 0.0),
}


class _Associated(KimTables):
    """Both versions, with each later skill copying U1 with probability `strength`."""

    def __init__(self, network: Network, strength: float) -> None:
        super().__init__(network)
        self._layout, self._strength = Layout(network), strength

    def fixed(self) -> Floats:
        tables = super().fixed()
        return self._tie(tables, lambda: float(tables[1]))

    def draw(self, rng: np.random.Generator) -> Floats:
        return self._tie(super().draw(rng), lambda: rng.uniform(0.01, 0.99))

    def _tie(self, tables: Floats, root_chance: Callable[[], float]) -> Floats:
        for skill in self._layout.network.skills[1:]:
            own = root_chance()
            alone = (1 - self._strength) * np.array([1 - own, own])
            self._layout.table(tables, skill)[:] = alone + self._strength * np.eye(2)
        return tables


def every_panel(settings: AgreementSettings, keep_going: KeepGoing) -> dict[str, Agreement]:
    return _each(
        {name: (panel.network, None) for name, panel in panels().items()}, settings, keep_going
    )


def by_item_count(settings: AgreementSettings, keep_going: KeepGoing) -> dict[float, Agreement]:
    """One skill with more and more items, as in panels 1 to 4."""
    cases = {
        float(count): (binary_network({"U1": [], **{f"X{k}": ["U1"] for k in range(count)}}), None)
        for count in ITEM_COUNTS
    }
    return _each(cases, settings, keep_going)


def by_association(settings: AgreementSettings, keep_going: KeepGoing) -> dict[float, Agreement]:
    """Three skills behind three items, from independent (panel 12) to nearly one (panel 3)."""
    items = {f"X{k}": ["U1", "U2", "U3"] for k in (1, 2, 3)}
    network = binary_network({"U1": [], "U2": ["U1"], "U3": ["U1"], **items})
    return _each(
        {s: (network, _Associated(network, s)) for s in ASSOCIATIONS}, settings, keep_going
    )


def _each(
    cases: Mapping[K, tuple[Network, KimTables | None]],
    settings: AgreementSettings,
    keep_going: KeepGoing,
) -> dict[K, Agreement]:
    results = {}
    for key, (network, versions) in cases.items():
        results[key] = agreement(network, settings, versions=versions)
        if not keep_going(len(results), len(cases)):
            break
    return results
