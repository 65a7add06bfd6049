"""A class, and one person."""

from collections.abc import Mapping

import numpy as np

from mono_core.analysis.students import SURE, ClassResult, person_name
from mono_core.analysis.wording import percent
from mono_core.arrays import Floats, Ints
from mono_core.model.network import Network
from mono_core.plots.figure import DIVERGING, Figure, axis, categories, figure, numbers, text, texts

MOST_NAMED = 45
_MOST_DRAWN = 600


def class_figure(result: ClassResult, ranking: Ints) -> Figure:
    """A large class is thinned evenly along the ranking, which keeps its picture."""
    shown = ranking[:: -(-len(ranking) // _MOST_DRAWN)]
    names = texts(person_name(result.scores.responses, person) for person in shown)
    lines = result.scores.responses.lines[shown]
    names = [name + f" (row {line})" * (names.count(name) > 1) for name, line in zip(names, lines)]
    named = len(shown) <= MOST_NAMED
    mastery = np.where(result.answers[shown, None] > 0, result.mastery[shown], np.nan)
    labels = np.char.mod("%.2f", mastery) + np.where(result.certainty[shown] < SURE, " ?", "")
    trace = {
        "type": "heatmap",
        "x": texts(result.scores.posteriors),
        "z": numbers(mastery, 2),
        "hovertext": [[name] * mastery.shape[1] for name in names],
        "hovertemplate": "%{hovertext}<br>%{x}: %{z}<extra></extra>",
        "colorscale": DIVERGING,
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": int(named),
        "colorbar": {
            "thickness": 12,
            "tickvals": [0, 0.5, 1],
            "ticktext": ["low", "unsure or<br>between", "high"],
        },
    }
    y = axis("People", autorange="reversed", showgrid=False, zeroline=False, showticklabels=named)
    if named:
        trace |= {
            "text": np.where(np.isnan(mastery), "no answers", labels).tolist(),
            "texttemplate": "%{text}",
        }
        y |= {"tickvals": list(range(len(shown))), "ticktext": names}
    return figure([trace], categories("", side="top"), y, 90 + 22 * len(shown) if named else 460)


def belief_figure(
    network: Network, beliefs: Mapping[str, Floats], title: str, fade: bool = True
) -> Figure:
    """A bar for each skill, cut into its levels. With `fade`, an uncertain skill is pale."""
    traces = []
    for skill, belief in beliefs.items():
        states, unsure = network[skill].states, fade and belief.max() < SURE
        marker = {
            "color": numbers(np.linspace(0.12, 0.88, len(states))),
            "colorscale": _PALE_LEVELS if unsure else _LEVELS,
            "cmin": 0,
            "cmax": 1,
        }
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "y": [text(skill) + " ?" * bool(unsure)] * len(states),
                "x": numbers(belief, 4),
                "text": [f"level {text(state)}: {percent(p)}" for state, p in zip(states, belief)],
                "textposition": "inside",
                "insidetextanchor": "middle",
                "textangle": 0,
                "textfont": {"color": "#111"},
                "hoverinfo": "text",
                "marker": marker,
            }
        )
    x, y = axis(title, range=[0, 1], tickformat=".0%"), categories("", autorange="reversed")
    layout = {
        "barmode": "stack",
        "showlegend": False,
        "uniformtext": {"minsize": 11, "mode": "hide"},
    }
    return figure(traces, x, y, 90 + 40 * len(traces), **layout)


_LEVELS = [[0, "#f0a650"], [0.5, "#e4e4e4"], [1, "#5aa7dc"]]
_PALE_LEVELS = [[0, "#fbe9d2"], [0.5, "#f3f3f3"], [1, "#d9eaf6"]]
