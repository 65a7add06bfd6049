"""The picture of the idea: one item's pass rates, as counted and as put in order."""

import numpy as np

from mono_core.learners.isotonic import falling_regression
from mono_core.plots.figure import GREEN, RED, Figure, axis, categories, figure, numbers

_LEVELS = ["weak", "fair", "good", "strong"]
_PASSED, _STUDENTS = np.array([1.0, 3, 2, 3]), np.array([4.0, 4, 4, 3])


def idea_figure() -> Figure:
    counted = _PASSED / _STUDENTS
    ordered = 1 - falling_regression(1 - counted, _STUDENTS, counted.shape)
    lines = [("as counted", counted, RED, "dot"), ("monotone", ordered, GREEN, "solid")]
    traces = [
        {
            "type": "scatter",
            "name": name,
            "x": _LEVELS,
            "y": numbers(rates, 3),
            "line": {"color": colour, "dash": dash, "width": 3},
            "marker": {"size": 10},
        }
        for name, rates, colour, dash in lines
    ]
    remark = {"x": 2, "y": counted[2], "text": "better, yet likelier to fail?", "ax": 0, "ay": 38}
    y = axis("Chance of a right answer", range=[0, 1.08], tickformat=".0%")
    return figure(traces, categories("Skill"), y, 270, annotations=[remark | {"arrowcolor": RED}])
