"""Many small tasks of one visitor, fed to the shared pool a few at a time."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from time import monotonic
from typing import Any

from mono_core.fanout import as_finished
from mono_core.jobs import tasks
from mono_core.jobs.job import Job
from mono_core.jobs.pool import Pool


class _Stopped(Exception):
    pass


class Batch(Executor):
    """It is the Executor for its own tasks. `results` and `failures` grow as they finish."""

    def __init__(
        self,
        pool: Pool,
        owner: str,
        function: Callable[[Any], Any],
        inputs: Iterable[Any],
        total: int,
    ) -> None:
        self._pool, self._owner, self.total = pool, owner, total
        self.results: list[Any] = []
        self.failures: list[tuple[Any, str]] = []
        self.stopped = False
        self.jobs: list[Job] = []
        self._began, self._lock = monotonic(), threading.Lock()
        self._thread = threading.Thread(target=self._feed, args=(function, inputs), daemon=True)
        self._thread.start()

    @property
    def active(self) -> bool:
        return self._thread.is_alive()

    @property
    def done(self) -> int:
        return len(self.results) + len(self.failures)

    @property
    def seconds_left(self) -> float | None:
        pace = (monotonic() - self._began) / self.done if self.done > 3 else None
        return pace and pace * (self.total - self.done)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        with self._lock:
            if self.stopped or self._pool.closed:
                raise _Stopped
            job = self._pool.submit(self._owner, tasks.silently, fn, *args, long=True)
            self.jobs = [*(other for other in self.jobs if other.active), job]
        return job.future

    def stop(self) -> None:
        with self._lock:
            self.stopped = self.active
            for job in self.jobs:
                self._pool.stop(job)

    def _feed(self, function: Callable[[Any], Any], inputs: Iterable[Any]) -> None:
        try:
            for task, outcome in as_finished(lambda: self, function, inputs, len(self._pool.slots)):
                if not isinstance(outcome, BaseException):
                    self.results.append(outcome)
                elif not self.stopped:
                    self.failures.append((task, str(outcome)))
        except _Stopped:
            pass
