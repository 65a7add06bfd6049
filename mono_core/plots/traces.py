"""Learners' traces, as in Plajner and Vomlel's Figures 7 and 8."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mono_core.arrays import Floats
from mono_core.learners.protocol import Step
from mono_core.plots.figure import Figure, axis, figure, learner_line, numbers, text

_HEAD_POINTS, _TAIL_POINTS = 30, 70
_TICKS = [0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000]


@dataclass(frozen=True)
class Lane:
    learner: str
    label: str
    steps: Sequence[Step]


def likelihood_figure(lanes: Sequence[Lane], by_time: bool = False, zoom: bool = True) -> Figure:
    traces = [t for lane in lanes for t in _traces(lane, by_time, "log_likelihood")]
    limits = _finish_range(lanes) if zoom else None
    y = axis("Training log-likelihood", exponentformat="none", separatethousands=True)
    y |= {"range": limits} if limits else {}
    return figure(
        traces, _progress_axis(by_time), y, 400, showlegend=True, uirevision=f"{by_time}{zoom}"
    )


def violation_figure(lanes: Sequence[Lane], by_time: bool = False) -> Figure:
    traces = [t for lane in lanes for t in _traces(lane, by_time, "violations")]
    y = _log_axis("Violated constraints")
    return figure(
        traces, _progress_axis(by_time), y, 400, showlegend=False, uirevision=str(by_time)
    )


def thinned(steps: Sequence[Step]) -> list[Step]:
    """All of the first steps, and then neighbouring pairs, so that a zigzag stays one."""
    if len(steps) <= _HEAD_POINTS + 2:
        return list(steps)
    firsts = np.geomspace(_HEAD_POINTS, len(steps) - 2, _TAIL_POINTS // 2).round().astype(int)
    firsts = np.minimum(firsts | 1, len(steps) - 2)  # irEM's iterations begin on odd steps
    return [steps[k] for k in sorted({*range(_HEAD_POINTS + 1), *firsts, *(firsts + 1)})]


def positions(steps: Sequence[Step]) -> Floats:
    """Iterations, with the first of two steps in one iteration drawn half-way."""
    iterations = np.array([step.iteration for step in steps], dtype=float)
    iterations[:-1] -= 0.5 * ((np.diff(iterations) == 0) & (iterations[:-1] > 0))
    return np.maximum.accumulate(iterations)


def _traces(lane: Lane, by_time: bool, field: str) -> list[dict[str, Any]]:
    """A line that ends in a dot. Trial points and half-steps are drawn faintly behind it."""
    steps = thinned(lane.steps)
    values = np.array([getattr(step, field) for step in steps], dtype=float)
    seconds = np.array([max(step.seconds, 1e-4) for step in steps])
    x = seconds if by_time else np.log1p(positions(steps))
    y = np.log1p(values) if field == "violations" else values
    hover = [f"{v:,.7g} at iteration {s.iteration} ({s.phase})" for s, v in zip(steps, values)]
    line, solid = learner_line(lane.learner), _standing_steps(steps)
    shared = {"type": "scatter", "name": text(lane.label), "legendgroup": lane.label}

    def points(kept: Sequence[int]) -> dict[str, Any]:
        where = {"x": numbers(x[kept], 4), "y": numbers(y[kept], 4)}
        return shared | where | {"text": [hover[k] for k in kept], "hovertemplate": "%{text}"}

    dot = {"size": [0] * (len(solid) - 1) + [9], "opacity": 1}
    main = points(solid) | {"mode": "lines+markers", "line": line, "marker": dot}
    if len(solid) == len(steps):
        return [main]
    faint = {"mode": "lines", "line": line | {"width": 1}, "opacity": 0.5, "showlegend": False}
    return [points(list(range(len(steps)))) | faint, main]


def _standing_steps(steps: Sequence[Step]) -> list[int]:
    """The steps that the learner stands on, as against those it only passes through."""
    if sum(step.phase == "isotonic" for step in steps) > 1:
        return [k for k, step in enumerate(steps) if step.phase != "em"]
    kept, best = [], -np.inf
    for k, step in enumerate(steps):
        if step.phase != "search" or (step.log_likelihood > best and not step.violations):
            kept.append(k)
            best = best if step.violations else step.log_likelihood
    return kept[1:] if len(kept) > 1 and steps[1].phase == "search" else kept


def _progress_axis(by_time: bool) -> dict[str, Any]:
    return axis("Seconds (log scale)", type="log", dtick=1) if by_time else _log_axis("Iteration")


def _log_axis(title: str) -> dict[str, Any]:
    """Logarithmic, yet with a place for 0."""
    ticks = {"tickvals": numbers(np.log1p(_TICKS)), "ticktext": [f"{tick:,}" for tick in _TICKS]}
    return axis(f"{title} (log scale)", rangemode="tozero", tickangle=0, **ticks)


def _finish_range(lanes: Sequence[Lane]) -> list[float] | None:
    """The first steps lie so far below the finish that they would flatten everything else."""
    runs = [[s.log_likelihood for s in lane.steps] for lane in lanes if len(lane.steps) > 3]
    if not runs:
        return None
    high = max(max(run) for run in runs)
    low = min(
        max(run[1] for run in runs), *(max(run[-20:]) for run in runs), *(r[-1] for r in runs)
    )
    span = max(high - low, 1e-3)
    return [low - 0.25 * span, high + 0.08 * span] if np.isfinite(span) else None
