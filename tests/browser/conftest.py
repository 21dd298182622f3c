"""Browsers against the real server. These tests reach the database only through `site`, never through the ORM."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser import dash_table
from tests.browser.engines import BROWSERS, QUIET
from tests.support.browser import SIZES, seated
from tests.support.server import faultless_server

NO_BROWSER = "no browser: put `chromium` on PATH, or run `.venv/bin/playwright install chromium`"

expect.set_options(timeout=20_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


# Not for the whole run: while Playwright is up it holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=found, args=QUIET)
        except Error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with faultless_server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture
def visit(browser, site):
    """`visit(path, name)` is a page in a browser of its own, logged in as that player or, with no name, a visitor."""
    contexts, faults = [], []

    def visit(path="/", name=None, size="laptop", fields=None, **options):
        context = browser.new_context(base_url=site.url, viewport=SIZES[size], has_touch=size != "laptop", **options)
        contexts.append(context)
        if name:
            context.add_cookies([{"name": "sessionid", "value": site.player(name, **fields or {}), "url": site.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def race(site, visit):
    """Ada's page of the race in tests/support/dash.py: at her edge on that turn, or with none, just dealt."""
    site.player("ada"), site.player("bob")

    def race(turn=0, size="laptop", seconds_gone=0, **options):
        match = site.run(dash_table.SET_UP, turn=turn, seconds_gone=seconds_gone)
        page = seated(visit(f"/matches/{match}/", "ada", size, **options))
        page.match = match
        page.logged = lambda kind: [
            {name: value for name, value in event.items() if name not in ("seq", "at", "type")}
            for event in site.events(match)
            if event["type"] == kind
        ]
        return page

    return race
