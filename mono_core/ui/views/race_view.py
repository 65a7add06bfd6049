"""The live charts of a race."""

import streamlit as st

from mono_core.jobs.job import State
from mono_core.jobs.race import Entrant, Race
from mono_core.learners.registry import LEARNERS
from mono_core.plots.traces import Lane, likelihood_figure, violation_figure
from mono_core.ui import widgets
from mono_core.ui.background import TICK_SECONDS, overtime_note, waiting_text
from mono_core.ui.components import chart
from mono_core.ui.visit import Visit


def race_view(visit: Visit, by_time: bool = False, zoom: bool = True) -> None:
    live = visit.race is not None and visit.race.active
    st.fragment(_charts, run_every=TICK_SECONDS if live else None)(visit, by_time, zoom)


def _charts(visit: Visit, by_time: bool, zoom: bool) -> None:
    race = visit.race
    if race and race.collect():
        st.rerun()
    trace_charts(_lanes(visit), by_time, zoom)
    if race:
        _status(race)


def trace_charts(lanes: list[Lane], by_time: bool = False, zoom: bool = True) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart(
            likelihood_figure(lanes, by_time, zoom),
            "log-likelihood",
            "Higher fits the training rows better. Dotted learners ignore the order.",
            r"$\sum_{\text{people}} \log \sum_{\text{skills}} P(\text{answers}, \text{skills})$",
        )
    with right:
        chart(
            violation_figure(lanes, by_time),
            "violations",
            "Each one says that a better student does worse.",
            r"The number of (node, $s$, $r$, $t$) with $s$ before $r$ and "
            r"$P(X \le t \mid r) - P(X \le t \mid s) > 10^{-9}$.",
        )


def _lanes(visit: Visit) -> list[Lane]:
    """The race in hand, or else the last run on this network and data."""
    if visit.race and (visit.race.active or not visit.race.outdated):
        runs = [(entrant.settings.learner, entrant.steps) for entrant in visit.race.entrants]
    else:
        fits = visit.workspace.current_fits
        runs = [(r.learner, r.appraisal.fit.trace) for r in fits if r.run == fits[-1].run]
    return [Lane(name, LEARNERS[name].title, steps) for name, steps in runs if steps]


def _status(race: Race) -> None:
    if busy := [f"**{_title(e)}**: {_doing(e)}" for e in race.entrants if e.job.active]:
        st.caption(" · ".join(busy))
    if late := [_title(entrant) for entrant in race.entrants if entrant.job.overtime]:
        st.info(f"{', '.join(late)}: {overtime_note()}")
    failures: dict[str, list[str]] = {}
    for entrant in race.entrants:
        if entrant.job.state is State.FAILED:
            failures.setdefault(entrant.job.error, []).append(_title(entrant))
    for error, titles in failures.items():
        st.error(widgets.plain(f"{', '.join(titles)}: {error}"), icon=":material/error:")


def _title(entrant: Entrant) -> str:
    return LEARNERS[entrant.settings.learner].title


def _doing(entrant: Entrant) -> str:
    job = entrant.job
    if job.stop_asked:
        return "stopping"
    if not job.updates:
        return waiting_text(job) or "starting"
    step = job.updates[-1]
    return f"start {step.start + 1}, " * (step.start > 0) + f"iteration {step.iteration:,}"
