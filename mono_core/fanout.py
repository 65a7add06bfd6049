"""Running many independent tasks on any concurrent.futures.Executor."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def as_finished(
    executor: Callable[[], Executor],
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    window: int,
) -> Iterator[tuple[Task, Result | BaseException]]:
    """Each task with its result, holding only `window` of them in memory at a time.

    A dying worker can take its neighbours' tasks with it, so a task that fails runs once more on
    its own before its error counts. `executor()` must give a working executor after such a loss.
    """
    waiting = iter(tasks)
    running: dict[Future[Result], Task] = {}
    failed: list[Task] = []
    try:
        while True:
            for task in islice(waiting, 0 if failed else window - len(running)):
                running[executor().submit(function, task)] = task
            alone = not running
            if alone and not failed:
                return
            if alone:
                running[executor().submit(function, failed[-1])] = failed[-1]
                failed.pop()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, error = running.pop(future), future.exception()
                if error is None or alone:
                    yield task, error or future.result()
                else:
                    failed.append(task)
    finally:
        for future in running:
            future.cancel()
