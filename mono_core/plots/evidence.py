"""Posteriors of answer patterns."""

from mono_core.analysis.evidence import tails
from mono_core.data.patterns import every_pattern
from mono_core.model.network import Network
from mono_core.plots.figure import Figure, axis, colour, figure, numbers, text


def number_right_figure(network: Network) -> Figure:
    """For a small binary network: each pattern's posterior against its number of ones."""
    codes = every_pattern(network).codes
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": text(skill),
            "x": numbers(codes.sum(axis=1) + 0.12 * (k - (len(network.skills) - 1) / 2)),
            "y": numbers(tail[:, 0], 4),
            "text": [",".join(map(str, row)) for row in codes],
            "marker": {"color": colour(k), "size": 11, "opacity": 0.8},
            "hovertemplate": "answers %{text}: %{y:.3f}",
        }
        for k, (skill, tail) in enumerate(zip(network.skills, tails(network, codes)))
    ]
    x = axis("Number of right answers", dtick=1, zeroline=False)
    return figure(traces, x, axis("P(skill = 1 | answers)", range=[-0.04, 1.04]))
