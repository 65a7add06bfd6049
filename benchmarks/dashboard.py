"""How long a visitor waits, measured in Chromium against the real server."""

from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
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


_TIMED_CLICK = """async (frame, position) => {
    const node = () => frame.querySelector(`[data-node="${position}"]`);
    const before = node().textContent, began = performance.now();
    node().dispatchEvent(new MouseEvent("click"));
    while (node().textContent === before) await new Promise(requestAnimationFrame);
    return (performance.now() - began) / 1000;
}"""


def evidence_click() -> None:
    with visit() as page:
        open_page(page, "Network")
        page.get_by_role("button", name="New network").click()
        page.get_by_role("combobox", name="Preset").click()
        page.get_by_role("option", name="Exam model").click()
        page.get_by_role("button", name="Load preset").click()
        page.get_by_text("37 items;").wait_for()
        open_page(page, "Evidence")
        times = []
        for position in range(10, 20):
            page.wait_for_timeout(500)
            times.append(page.locator(".graph").evaluate(_TIMED_CLICK, position))
    measured = f"median {median(times):.2f} s, slowest {max(times):.2f} s"
    report("A click on Evidence, exam model", measured, "0.3 s", max(times) < 0.3)


def cold_start() -> None:
    with browser() as chromium:
        page, began = chromium.new_page(), perf_counter()
        with server() as live:
            page.goto(live.url, wait_until="commit")
            page.wait_for_function("document.querySelector('h1')")
            taken = perf_counter() - began
    report("From the command to the first page", f"{taken:.1f} s", "4 s", taken < 4)


_TIMED_SWITCH = """async (link) => {
    const title = () => document.querySelector("h1")?.textContent;
    const before = title(), began = performance.now();
    link.click();
    while (title() === before || !document.querySelector("[data-test-script-state=notRunning]"))
        await new Promise(requestAnimationFrame);
    return (performance.now() - began) / 1000;
}"""


def page_switch() -> None:
    with visit() as page:
        links = page.get_by_test_id("stSidebarNav").get_by_role("link").all()
        for visit_name in ("first", "second"):
            times = []
            for link in [*links[1:], links[0]]:
                times.append(link.evaluate(_TIMED_SWITCH))
                page.wait_for_timeout(1500)
            measured = f"median {median(times):.2f} s, slowest {max(times):.2f} s"
            report(
                f"A page switch, each page's {visit_name} time", measured, "0.5 s", max(times) < 0.5
            )


if __name__ == "__main__":
    run(cold_start, page_switch, first_point, evidence_click)
