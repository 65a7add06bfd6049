from mono_core.analysis.agreement import AgreementSettings, agreement
from mono_core.formats import frames
from mono_core.plots.agreement import difference_figure
from mono_core.ui import widgets
from mono_core.ui.background import compute
from mono_core.ui.components import chart
from mono_core.ui.visit import current_workspace

widgets.heading("Agreement", "Do wrong tables still put people in the right classes?")
with widgets.row():
    draws = widgets.number("Draws", "agreement-draws", 50, 1, 5000)
    settings = AgreementSettings(draws=draws, seed=widgets.seed_input("agreement-seed"))
if result := compute(
    "agreement", "Drawing tables", agreement, current_workspace().network, settings
):
    widgets.table(frames.alpha_frame(result), "agreement")
    chart(
        difference_figure(result),
        "differences",
        "The share of people by how far their class moves.",
    )
    widgets.table(frames.difference_frame(result), "differences")
