"""One visitor's state, and the worker pool that all visitors share."""

import atexit
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from loky import cpu_count

from mono_core.jobs.batch import Batch
from mono_core.jobs.pool import Pool
from mono_core.jobs.race import Race
from mono_core.learners.settings import Settings
from mono_core.ui.examples import EXAMPLES, example_parts
from mono_core.workspace import Workspace

_pools: list[Pool] = []
_pool_lock = threading.Lock()


def shared_pool() -> Pool:
    with _pool_lock:
        if not _pools:
            # Twice the cores, so that a short fit can start while long ones keep every core busy.
            _pools.append(Pool(min(2 * cpu_count(), 8)))
            atexit.register(close_pool)
        return _pools[0]


def close_pool() -> None:
    with _pool_lock:
        while _pools:
            _pools.pop().close()


@dataclass(eq=False)
class Visit:
    """`memory` holds what pages keep between runs: background work and half-made choices."""

    workspace: Workspace
    identity: str = field(default_factory=lambda: uuid4().hex)
    race: Race | None = None
    batches: dict[str, Batch] = field(default_factory=dict)
    memory: dict[str, Any] = field(default_factory=dict)

    def start_race(self, field: list[Settings]) -> None:
        race = Race(shared_pool(), self.identity, self.workspace, field)
        if self.race:
            self.race.stop()
        self.race = race

    def begin_again(self, workspace: Workspace) -> None:
        """End all background work, and forget everything but the given workspace."""
        for batch in self.batches.values():
            batch.stop()
        shared_pool().stop_all_of(self.identity)
        self.workspace, self.race, self.batches, self.memory = workspace, None, {}, {}

    def start_batch(
        self, name: str, function: Callable[[Any], Any], inputs: Iterable[Any], total: int
    ) -> None:
        if name in self.batches:
            self.batches[name].stop()
        self.batches[name] = Batch(shared_pool(), self.identity, function, inputs, total)


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit(Workspace(*example_parts(EXAMPLES[0])))
    visit: Visit = st.session_state["visit"]
    return visit


def current_workspace() -> Workspace:
    return current_visit().workspace
