import streamlit as st

from mono_core import catalog
from mono_core.analysis.paradoxes import LEAST_FALL, NOTABLE_FALL, audit
from mono_core.analysis.wording import audit_summary
from mono_core.ui import widgets
from mono_core.ui.background import compute
from mono_core.ui.examples import preset_model
from mono_core.ui.views.needs import matched_responses
from mono_core.ui.views.paradox_list import paradox_list, violation_list
from mono_core.ui.views.tables_choice import tables_choice
from mono_core.ui.visit import current_workspace

workspace = current_workspace()
widgets.heading(
    "Paradoxes", "Even with monotone tables, a better answer can lower a skill. Does it here?"
)
with widgets.row():
    network = tables_choice(workspace)
    scopes = {False: "Any answer pattern", True: "The people in the data"}
    of_class = widgets.choice("Audit", "audit-class", scopes, width=220)
    tip = "Tiny falls are everywhere in real fits."
    least = widgets.number("Least fall", "audit-fall", NOTABLE_FALL, 0.0, 0.95, step=0.01, help=tip)
    seed = widgets.seed_input("audit-seed")
violation_list(network)
responses = matched_responses(workspace) if of_class else None
if responses or not of_class:
    patterns, least = responses.patterns if responses else None, max(least, LEAST_FALL)
    if found := compute("audit", "Trying each item", audit, network, patterns, least, seed):
        (st.warning if found.count else st.success)(audit_summary(found, of_class, least))
        paradox_list(network, found, responses)

widgets.section("Three counterexamples to Kim's Theorem 1")
for column, name in zip(st.columns(3, border=True), catalog.COUNTEREXAMPLES):
    preset = catalog.PRESETS[name]
    card = column.container(height="stretch", vertical_alignment="distribute")
    card.markdown(f"**{preset.title}**  \n{preset.about}")

    def load(name: str = name) -> None:
        workspace.change(preset_model(name))
        st.session_state.update({"audit-class": False, "audit-fall": 0.01})

    card.button("Audit this one", key=name, on_click=load)
