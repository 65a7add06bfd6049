"""One visitor's state, and the worker pool that all visitors share."""

import atexit
import gc
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from uuid import uuid4

import streamlit as st
from loky import cpu_count
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mono_core.jobs.batch import Batch
from mono_core.jobs.pool import Pool
from mono_core.jobs.race import Race
from mono_core.learners.settings import Settings
from mono_core.limits import LIMITS
from mono_core.ui.examples import EXAMPLES, example_parts, preset_model
from mono_core.workspace import Workspace

# Under the two minutes for which Streamlit keeps a disconnected session.
_GRACE_SECONDS = 90

_visits: dict[str, "Visit"] = {}
_pools: list[Pool] = []
_pool_lock = threading.Lock()


def shared_pool() -> Pool:
    with _pool_lock:
        if not _pools:
            # Twice the cores, so that a short fit can start while long ones keep every core busy.
            _pools.append(Pool(min(2 * cpu_count(), 8)))
            atexit.register(close_pool)
        return _pools[0]


def warm_up_pool() -> None:
    """Start the workers once a first page is out, so that they delay neither it nor a fit."""
    if not _pools:
        threading.Thread(target=shared_pool).start()


def close_pool() -> None:
    with _pool_lock:
        while _pools:
            _pools.pop().close()


@dataclass(eq=False)
class Visit:
    """`memory` holds what pages keep between runs: background work and half-made choices."""

    workspace: Workspace
    identity: str = field(default_factory=lambda: uuid4().hex)
    last_seen: float = field(default_factory=monotonic)
    race: Race | None = None
    batches: dict[str, Batch] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict)

    def start_race(self, field: list[Settings]) -> None:
        race = Race(shared_pool(), self.identity, self.workspace, field)
        if self.race:
            self.race.stop()
        self.race = race
        race.wait_for_a_step(0.25)  # or the first point would have to wait for the next redraw

    def begin_again(self, workspace: Workspace) -> None:
        """End all background work, and forget everything but the given workspace."""
        for batch in self.batches.values():
            batch.stop()
        for pool in _pools:
            pool.stop_all_of(self.identity)
        self.workspace, self.race, self.batches, self.memory = workspace, None, {}, {}

    def start_batch(
        self, name: str, function: Callable[[Any], Any], inputs: Iterable[Any], total: int
    ) -> None:
        LIMITS.check("batch_fits", total, "That takes {} fits", "Ask for fewer.")
        if name in self.batches:
            self.batches[name].stop()
        self.batches[name] = Batch(shared_pool(), self.identity, function, inputs, total)


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(Workspace(*example_parts(EXAMPLES[0])))
        if context := get_script_run_ctx():
            _visits[context.session_id] = st.session_state["visit"]
    visit: Visit = st.session_state["visit"]
    return visit


def end_abandoned_visits() -> None:
    """Stop the jobs and drop the uploads of everyone who has been gone for the grace period."""
    runtime, now = st.runtime.get_instance(), monotonic()
    grace, ended = float(os.environ.get("MONOLAB_GRACE_SECONDS", _GRACE_SECONDS)), False
    for session, visit in list(_visits.items()):
        if runtime.is_active_session(session):
            visit.last_seen = now
        elif now - visit.last_seen > grace:
            del _visits[session]
            visit.begin_again(Workspace(preset_model(EXAMPLES[0].preset)))
            runtime.close_session(session)
            ended = True
    if ended:
        gc.collect()


def current_workspace() -> Workspace:
    return current_visit().workspace
