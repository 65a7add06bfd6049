from mono_core.analysis.agreement import informed_skills
from mono_core.analysis.students import assess_class
from mono_core.ui import widgets
from mono_core.ui.background import compute
from mono_core.ui.views import students_view
from mono_core.ui.views.needs import learned_tables, matched_responses
from mono_core.ui.visit import current_workspace

VIEWS = {
    "The class": students_view.whole_class,
    "One person": students_view.one_person,
    "Report and workbook": students_view.reports,
}

workspace = current_workspace()
widgets.heading("Students", "Who has which skill, and how sure the model is.")
informed_skills(workspace.network)
if (responses := matched_responses(workspace)) and (network := learned_tables(workspace)):
    view = VIEWS[widgets.tabs("students-view", *VIEWS)]
    if result := compute("class", "Scoring", assess_class, network, responses, progress=False):
        view(result)
