"""Kim's agreement levels."""

import numpy as np

from mono_core.analysis.agreement import Agreement
from mono_core.plots.figure import Figure, axis, colour, figure, numbers, text


def difference_figure(agreement: Agreement) -> Figure:
    traces = [
        {
            "type": "bar",
            "name": text(name),
            "x": (np.arange(len(skill.r)) - len(skill.r) // 2).tolist(),
            "y": numbers(skill.r, 4),
            "marker": {"color": colour(k)},
        }
        for k, (name, skill) in enumerate(agreement.skills.items())
    ]
    x = axis("Class difference d (version 2 − version 1)", dtick=1, zeroline=False)
    return figure(traces, x, axis("Share of people, r(d)", tickformat=".0%"), showlegend=True)
