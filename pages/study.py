from mono_core.ui import widgets
from mono_core.ui.views import study_run
from mono_core.ui.visit import current_visit

VIEWS = {
    "Stored results": study_run.stored_study,
    "Design and run": study_run.own_study,
    "Open a study": study_run.finished_study,
}

widgets.heading("Study", "One run proves nothing. Compare learners over many models and samples.")
VIEWS[widgets.tabs("study-view", *VIEWS)](current_visit())
