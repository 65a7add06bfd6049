import streamlit as st

from mono_core.analysis.agreement import informed_skills
from mono_core.ui import widgets
from mono_core.ui.examples import preset_model
from mono_core.ui.views import evidence_view
from mono_core.ui.views.tables_choice import tables_choice
from mono_core.ui.visit import current_workspace

workspace = current_workspace()
widgets.heading("Evidence", "Give answers, and watch the beliefs about the skills move.")
if widgets.tabs("evidence-view", "Answers", "Theorem 2") == "Theorem 2":
    evidence_view.theorem_2_trial()
else:
    with widgets.row():
        network = tables_choice(workspace)
        example = preset_model("kim-example")
        if workspace.model.title != example.title:
            tip = "Its list of patterns is Kim's Table 2."
            st.button(
                "Load Kim's Example 2.1", on_click=workspace.change, args=(example,), help=tip
            )
    informed_skills(network)
    evidence_view.answer_board(network)
    evidence_view.all_patterns(network)
