"""Journeys through the real server in a real browser."""

import os

import live_server
import pytest
from live_server import open_page
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def chromium():
    if live_server.find_browser() is None:
        message = "No browser: put Chromium on PATH or name one in MONOLAB_BROWSER."
        (pytest.fail if os.environ.get("MONOLAB_REQUIRE_BROWSER") else pytest.skip)(message)
    with live_server.browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(chromium):
    with live_server.server() as running:
        yield running


@pytest.fixture
def page(chromium, server):
    """Fails the test on a script error, or on a request to any other host."""
    context = chromium.new_context(viewport={"width": 1280, "height": 1000})
    context.set_default_timeout(30_000)
    page, faults = context.new_page(), []
    own = (server.url, "data:", "blob:")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def type_in_grid(page, row, value):
    """Type into the last column of the table editor, which is a canvas."""
    grid = page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    editor = page.locator(".gdg-input")
    for _ in range(20):
        page.mouse.dblclick(box["x"] + box["width"] - 40, box["y"] + 52 + 35 * row)
        page.wait_for_timeout(500)
        if editor.count():
            break
    editor.fill(value)
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")


def test_example_edit_generate_learn_and_agreement(page, server):
    page.goto(server.url)
    press(page, "Run Kim's example")
    expect(page.get_by_role("heading", name="Leaderboard")).to_be_visible()

    open_page(page, "Network")
    page.locator("[data-node]", has_text="X3").click()
    expect(page.locator(".legendtext", has_text="X3 = 1")).to_be_visible()
    type_in_grid(page, 0, "0.95")
    expect(page.get_by_text("3 violations. The worst")).to_be_visible()
    expect(page.locator(".legendtext", has_text="out of order")).to_be_visible()
    press(page, "Repair")
    expect(page.get_by_text("This table is monotone.")).to_be_visible()

    open_page(page, "Data")
    press(page, "Generate data")
    expect(page.get_by_text("200 people, 3 items")).to_be_visible()

    open_page(page, "Learn")
    page.get_by_text("Advanced").click()
    for label, value in (("Tolerance per row", "0"), ("Most iterations", "1000000")):
        page.get_by_label(label).fill(value)
        page.get_by_label(label).press("Enter")
    press(page, "Run")
    expect(page.get_by_role("button", name="Stop")).to_be_enabled()
    plot = page.locator(".js-plotly-plot").first.element_handle()
    reach = "plot => Math.max(0, ...plot.data.flatMap(trace => trace.x))"
    page.wait_for_function(f"plot => ({reach})(plot) > 0", arg=plot)
    seen = plot.evaluate(reach)
    # The same element, so the chart was updated in place and not mounted again.
    page.wait_for_function(f"plot => plot.isConnected && ({reach})(plot) != {seen}", arg=plot)
    open_page(page, "Data")
    open_page(page, "Learn")
    press(page, "Stop")
    expect(page.get_by_role("button", name="Run")).to_be_enabled()
    expect(page.locator("td", has_text="stopped").first).to_be_attached()

    open_page(page, "Agreement")
    expect(page.locator("td", has_text="U3").first).to_be_attached()
    expect(page.locator(".barlayer .trace").first).to_be_attached()


def test_clicking_an_answer_moves_the_beliefs(page, server):
    page.goto(server.url + "evidence")
    press(page, "Load Kim's Example 2.1")
    skill = page.locator("[data-node]", has_text="U1")
    expect(skill).to_contain_text(".80")
    for item in ("X1", "X2", "X3"):
        page.locator("[data-node]", has_text=item).click()
        expect(page.locator("[data-node]", has_text=f"{item} = 1")).to_be_visible()
    page.locator("[data-node]", has_text="X3").press("Enter")
    expect(skill).to_contain_text(".95")
