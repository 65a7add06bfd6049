"""Running an analysis in a worker, with progress and Stop, and remembering its result."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from mono_core.jobs import tasks
from mono_core.jobs.batch import Batch
from mono_core.jobs.job import Job, State
from mono_core.limits import LIMITS
from mono_core.study.estimate import duration
from mono_core.ui.visit import current_visit, shared_pool
from mono_core.ui.widgets import plain

T = TypeVar("T")

TICK_SECONDS = 0.4
# Most analyses end within this, and then the page never shows a progress bar.
_PATIENCE_SECONDS = 0.25


@dataclass(eq=False)
class _Computation:
    request: tuple[Any, ...]
    job: Job


def compute(
    slot: str, doing: str, function: Callable[..., T], *arguments: Any, progress: bool = True
) -> T | None:
    """`function(*arguments)`, or None while it runs. It starts again when the arguments change.

    With `progress`, the function takes `keep_going` as one more argument.
    """
    visit, pool = current_visit(), shared_pool()
    request = (function, *arguments)
    held: _Computation | None = visit.memory.get(slot)
    if held is None or held.request != request:
        if held:
            pool.stop(held.job)
        task = tasks.with_progress if progress else tasks.silently
        held = visit.memory[slot] = _Computation(
            request, pool.submit(visit.identity, task, *request)
        )
        wait([held.job.future], _PATIENCE_SECONDS)
    job = held.job
    if job.active:
        _progress(slot, doing, job)
        return None
    if job.state is State.FAILED:
        st.error(plain(job.error), icon=":material/error:")
    elif job.stop_asked:
        why = overtime_note() if job.overtime else "Stopped early."
        st.info(why + (" This is the result so far." if job.result else ""))
    if (job.stop_asked or job.lost) and st.button("Run again", key=f"again-{slot}"):
        del visit.memory[slot]
        st.rerun()
    result: T | None = job.result
    return result


def remembered(slot: str, function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)` for quick work, done here and kept until the arguments change."""
    memory = current_visit().memory
    if slot not in memory or memory[slot][0] != (function, *arguments):
        memory[slot] = ((function, *arguments), function(*arguments))
    result: T = memory[slot][1]
    return result


def overtime_note() -> str:
    return f"This demo stops a computation after {LIMITS.job_seconds:.0f} seconds."


def waiting_text(job: Job) -> str:
    place = shared_pool().place(job)
    return f"waiting, number {place} in the queue" if place else ""


def follow_batch(name: str, batch: Batch, show: Callable[[Batch], None]) -> None:
    """A progress bar, and `show(batch)` again every second or so while results come in."""
    st.fragment(_batch_so_far, run_every=1.5 if batch.active else None)(
        name, batch, show, batch.active
    )


def _batch_so_far(name: str, batch: Batch, show: Callable[[Batch], None], was_active: bool) -> None:
    if was_active and not batch.active:
        st.rerun()
    with st.container():
        if was_active:
            _batch_bar(name, batch)
        elif batch.stopped:
            st.info(f"Stopped after {batch.done:,} of {batch.total:,} fits.")
    show(batch)


def _batch_bar(name: str, batch: Batch) -> None:
    detail = f"{batch.done:,} of {batch.total:,}"
    if batch.jobs and all(job.state is State.WAITING for job in batch.jobs):
        detail += f", {waiting_text(batch.jobs[0])}"
    elif batch.seconds_left:
        detail += f", about {duration(batch.seconds_left)} left"
    _bar(name, batch.done / batch.total, f"Fitting: {detail}", batch.stop)


@st.fragment(run_every=TICK_SECONDS)
def _progress(slot: str, doing: str, job: Job) -> None:
    if not job.active:
        st.rerun()
    done, total = job.updates[-1] if job.updates else (0, 0)
    detail = waiting_text(job) or (f"{done:,} of {total:,}" if total else "working")
    _bar(slot, done / max(total, 1), f"{doing}: {detail}", lambda: shared_pool().stop(job))


def _bar(name: str, share: float, text: str, stop: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(share, text)
        st.button("Stop", key=f"stop-{name}", on_click=stop)
