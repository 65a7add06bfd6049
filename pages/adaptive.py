from mono_core.analysis.agreement import informed_skills
from mono_core.ui import widgets
from mono_core.ui.views import adaptive_replay, adaptive_test
from mono_core.ui.views.needs import learned_tables
from mono_core.ui.visit import current_workspace

VIEWS = {
    "Take a test": adaptive_test.take_test,
    "Replay the class": adaptive_replay.class_replay,
    "Compare fits": adaptive_replay.fit_comparison,
}

workspace = current_workspace()
widgets.heading("Adaptive test", "Always ask the most informative question, and stop sooner.")
informed_skills(workspace.network)
if network := learned_tables(workspace):
    VIEWS[widgets.tabs("adaptive-view", *VIEWS)](workspace, network)
