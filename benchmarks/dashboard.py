"""How long a visitor waits, measured in Chromium against the real server."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from harness import report, run
from live_server import browser, open_page, server
from playwright.sync_api import Page


@contextmanager
def visit() -> Iterator[Page]:
    with server() as live, browser() as chromium:
        page = chromium.new_page(viewport={"width": 1280, "height": 900})
        page.goto(live.url)
        page.locator(".js-plotly-plot").wait_for()
        page.wait_for_timeout(3000)  # a visitor reads the first page
        yield page


def first_point() -> None:
    with visit() as page:
        open_page(page, "Learn")
        page.locator(".js-plotly-plot").first.wait_for()
        began = perf_counter()
        page.get_by_role("button", name="Run").click()
        page.wait_for_function("document.querySelector('.scatterlayer .trace')")
        taken = perf_counter() - began
    report("From Run to the first live point, all learners", f"{taken:.2f} s", "1 s", taken < 1)


if __name__ == "__main__":
    run(first_point)
