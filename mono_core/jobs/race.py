"""Several learners on the same data, each in a job of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic, sleep
from typing import Any

from mono_core.errors import InputError
from mono_core.jobs import tasks
from mono_core.jobs.job import Job, State
from mono_core.jobs.pool import Pool
from mono_core.learners.protocol import Step
from mono_core.learners.settings import Settings
from mono_core.workspace import FitRecord, Workspace


@dataclass(eq=False)
class Entrant:
    settings: Settings
    job: Job
    salvaged: Sequence[Step] = ()
    collected: bool = False

    @property
    def steps(self) -> Sequence[Step]:
        """The kept start's trace; while the fit runs, that of the start that leads."""
        if self.job.state is State.DONE:
            return self.job.result.fit.trace
        steps = self.salvaged or list(self.job.updates)
        ends = {step.start: step.objective for step in steps}
        leader = max(ends, key=ends.__getitem__, default=0)
        return [step for step in steps if step.start == leader]


class Race:
    def __init__(self, pool: Pool, owner: str, workspace: Workspace, field: list[Settings]) -> None:
        dataset, network = workspace.dataset, workspace.network
        if dataset is None:
            raise InputError("There are no responses to learn from yet.")
        training, rest = dataset.parts
        self._pool, self._workspace, self._data_key = pool, workspace, dataset.key
        self._problem = (network, training.matched_to(network).patterns)
        self._judges = (rest and rest.matched_to(network).patterns, dataset.truth_for(network))
        self.run = 1 + max((record.run for record in workspace.fits), default=0)
        self.entrants = [
            Entrant(settings, pool.submit(owner, tasks.learn, *self._arguments(settings)))
            for settings in field
        ]

    @property
    def active(self) -> bool:
        return not all(entrant.collected for entrant in self.entrants)

    @property
    def outdated(self) -> bool:
        return not self._workspace.holds(self._problem[0], self._data_key)

    def wait_for_a_step(self, seconds: float) -> None:
        deadline = monotonic() + seconds
        while monotonic() < deadline and not any(entrant.steps for entrant in self.entrants):
            sleep(0.01)

    def stop(self) -> None:
        for entrant in self.entrants:
            self._pool.stop(entrant.job)

    def collect(self) -> bool:
        """Move finished fits into the workspace, and say whether any entrant ended."""
        ended = [e for e in self.entrants if not e.collected and not e.job.active]
        for entrant in ended:
            job = entrant.job
            if job.state is State.CANCELLED and job.snapshot is not None:
                entrant.salvaged = job.updates
                arguments = (*self._arguments(entrant.settings), job.snapshot, job.updates)
                entrant.job = self._pool.submit(job.owner, tasks.salvage, *arguments)
                continue
            entrant.collected = True
            if job.state is State.DONE:
                start = self._problem[0] if entrant.settings.start == "model" else None
                self._workspace.add_fit(FitRecord(job.result, self.run, self._data_key, start))
        return bool(ended)

    def _arguments(self, settings: Settings) -> tuple[Any, ...]:
        return (*self._problem, settings, *self._judges)
