"""Timing and reporting for every benchmark."""

import platform
import sys
from collections.abc import Callable
from time import perf_counter

from loky import cpu_count
from threadpoolctl import threadpool_limits


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs, which is the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return min(times)


def report(what: str, measured: str, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else " (met)" if met else " (MISSED)"
    print(f"| {what} | {measured} | {target}{verdict} |", flush=True)


def run(*benchmarks: Callable[[], None]) -> None:
    """Run the benchmarks named on the command line, or all, with one BLAS thread."""
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(by_name)}.")
    print(f"{platform.machine()}, {cpu_count()} cores, Python {platform.python_version()}\n")
    print("| work | measured | target |\n| --- | --- | --- |")
    with threadpool_limits(1):
        for name in sys.argv[1:] or by_name:
            by_name[name]()
