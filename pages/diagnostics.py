from mono_core.data.responses import Responses
from mono_core.ui import widgets
from mono_core.ui.background import remembered
from mono_core.ui.views import model_checks, resampling_view
from mono_core.ui.views.needs import learned_tables, matched_responses
from mono_core.ui.visit import current_workspace

VIEWS = {
    "Fit": model_checks.overall_fit,
    "Items": model_checks.items,
    "Cost of the order": model_checks.order_cost,
    "Arrows": model_checks.arrows,
    "Intervals": resampling_view.intervals,
    "Cross-validation": resampling_view.cross_validation,
}

workspace = current_workspace()
widgets.heading("Diagnostics", "Check the model before you trust it with people.")
if matched_responses(workspace) and workspace.dataset and (network := learned_tables(workspace)):
    training = remembered("training", Responses.matched_to, workspace.dataset.parts[0], network)
    VIEWS[widgets.tabs("check-view", *VIEWS)](network, training)
