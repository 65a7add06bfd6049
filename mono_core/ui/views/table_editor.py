"""A node's table as a grid, beside the chart that marks its pairs out of order."""

import numpy as np
import pandas as pd
import streamlit as st

from mono_core.analysis.wording import worst_violation
from mono_core.errors import InputError, quoted
from mono_core.learners.isotonic import repair
from mono_core.model import order
from mono_core.model.network import Network
from mono_core.model.random_tables import randomise
from mono_core.plots.tables import cumulative_figure
from mono_core.ui import widgets
from mono_core.ui.components import chart
from mono_core.ui.examples import EDITED, RANDOM_TABLES
from mono_core.ui.visit import current_visit
from mono_core.workspace import Workspace


def table_editor(workspace: Workspace, name: str) -> None:
    left, right = st.columns([1, 1.1], gap="medium")
    with left:
        _grid(workspace, name)
        _buttons(workspace, name)
    with right:
        order_chart(workspace.network, name)


def order_chart(network: Network, name: str) -> None:
    chart(
        cumulative_figure(network, name),
        "table",
        "Each line joins two rows that differ by one step of one parent. In a monotone table no "
        "line falls as an isotone parent rises.",
        r"Monotone: $P(X \le t \mid s) \ge P(X \le t \mid r)$ whenever row $s$ precedes row $r$.",
    )
    if len(order.violations(network, name)):
        st.warning(widgets.plain(worst_violation(network, name)), icon=":material/warning:")
    else:
        st.success("This table is monotone.", icon=":material/check:")


def typed_into(network: Network, name: str, edits: dict[int, dict[int, float | None]]) -> Network:
    """The table with cells changed; the lowest state takes whatever the others leave."""
    table = np.array(network.table(name))
    for row, cells in edits.items():
        for state, value in cells.items():
            if not 0 <= (value or 0.0) <= 1:
                raise InputError(
                    f"{value:g} is no probability. Type a number from 0 to 1, such as 0.7."
                )
            table[row, state] = value or 0.0
        rest = table[row, 1:].sum()
        if rest > 1 + 1e-9:
            raise InputError(
                f"The table of {quoted(name)}, row {row + 1} ({network.row_labels(name)[row]}), "
                f"would sum to {rest:.3f}, more than 1. Lower another cell of that row first."
            )
        table[row, 0] = max(1 - rest, 0.0)
    return network.with_tables({name: table})


def _grid(workspace: Workspace, name: str) -> None:
    network, memory = workspace.network, current_visit().memory
    # The grid keeps its key, and so the cursor, for as long as every change is its own.
    if memory.get("grid-shows") != (network, name):
        memory["grid-number"] = memory.get("grid-number", 0) + 1
        memory["grid-shows"] = (network, name)
    key = f"grid-{memory['grid-number']}"

    def typed() -> None:
        rows = st.session_state[key]["edited_rows"]
        edits = {int(r): {int(c): v for c, v in cells.items()} for r, cells in rows.items()}
        if not edits or memory["grid-shows"] != (workspace.network, name):
            return  # the grid reports again when it catches up with the table
        try:
            workspace.edit(typed_into(workspace.network, name, edits), EDITED)
            memory["grid-shows"] = (workspace.network, name)
        except InputError as error:
            memory["grid-error"], memory["grid-shows"] = str(error), None

    node = network[name]
    frame = pd.DataFrame(np.array(network.table(name)), columns=[str(k) for k in range(node.size)])
    frame.insert(0, "parents", network.row_labels(name))
    columns = {
        str(k): st.column_config.NumberColumn(f"P({state})", format="%.3f")
        for k, state in enumerate(node.states)
    }
    st.data_editor(
        frame,
        key=key,
        on_change=typed,
        hide_index=True,
        disabled=["parents", "0"],
        column_config={"parents": "Parents", **columns},
        height=min(36 + 35 * len(frame), 352) + 2,
    )
    st.caption("Double-click a cell to change it. The lowest state takes what the others leave.")
    if error := memory.pop("grid-error", None):
        st.error(widgets.plain(error), icon=":material/error:")


def _buttons(workspace: Workspace, name: str) -> None:
    network = workspace.network
    with widgets.row():
        st.session_state.setdefault("table-seed", 1)
        seed = widgets.seed_input("table-seed", "Next seed")

        def draw(names: list[str] | None, origin: str) -> None:
            workspace.edit(randomise(workspace.network, np.random.default_rng(seed), names), origin)
            st.session_state["table-seed"] = seed + 1

        st.button("Randomise", on_click=draw, args=([name], EDITED), icon=":material/casino:")
        st.button("Randomise all", on_click=draw, args=(None, RANDOM_TABLES))
    with widgets.row():
        tip = "Move to the nearest monotone table, by least squares."
        broken = len(order.violations(network, name))

        def mend(names: list[str] | None) -> None:
            workspace.edit(repair(workspace.network, names), EDITED)

        st.button("Repair", help=tip, disabled=not broken, on_click=mend, args=([name],))
        st.button(
            "Repair all", disabled=not order.violation_count(network), on_click=mend, args=(None,)
        )
