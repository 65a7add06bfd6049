from mono_core.ui import widgets
from mono_core.ui.views import agreement_view, kim_paper
from mono_core.ui.visit import current_workspace

VIEWS = {
    "This network": agreement_view.this_network,
    "Classes for your people": agreement_view.your_class,
    "Kim's structures": kim_paper.gallery,
    "Recompute Tables 4 and 5": kim_paper.recomputed_tables,
    "Trends": kim_paper.trends,
}

widgets.heading(
    "Agreement",
    "Kim's claim: to sort people into five classes, you need not know the exact tables.",
)
VIEWS[widgets.tabs("agreement-view", *VIEWS)](current_workspace())
