"""The site as an app on a phone's home screen, where there is no address bar and no Back button."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.engines import QUIET
from tests.support.browser import SIZES

INSETS = {"phone": {"left": 0, "right": 0, "bottom": 34}, "sideways": {"left": 47, "right": 47, "bottom": 21}}


def test_chromium_would_install_it(browser, site, tmp_path):
    # The headless shell finds no fault with any page, and a private window installs nothing.
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    launch = browser.browser_type.launch_persistent_context
    with launch(tmp_path, executable_path=found, channel=None if found else "chromium", args=QUIET) as context:
        page = context.new_page()
        devtools = context.new_cdp_session(page)

        def faults(path):
            page.goto(site.url + path)
            return [fault["errorId"] for fault in devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]]

        assert "no-manifest" in faults("/healthz")
        assert faults("/") == []
        manifest = devtools.send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")


@pytest.mark.parametrize("size", INSETS)
@pytest.mark.parametrize("game", ["speed", "dash"])
def test_a_table_keeps_clear_of_the_notch_and_the_home_bar(site, visit, game, size):
    site.player("ada")
    page, insets = visit(f"/matches/{site.match('ada', 'easy', game=game)}/", "ada", size), INSETS[size]
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    for part in (".tabletop", ".way-home"):
        box = page.locator(part).bounding_box()
        assert insets["left"] <= box["x"] <= SIZES[size]["width"] - insets["right"] - box["width"], part
        assert box["y"] + box["height"] <= SIZES[size]["height"] - insets["bottom"], part
    assert page.evaluate("document.documentElement.scrollWidth") == SIZES[size]["width"]


@pytest.mark.parametrize("size", INSETS)
def test_every_kind_of_page_has_a_way_home(site, visit, size):
    page = visit("/", "mia", size, fields={"is_staff": True, "is_superuser": True})
    for path in (f"/matches/{site.match('mia', 'easy')}/", "/rules/dash/", "/accounts/", "/admin/", "/nowhere/"):
        page.goto(path)
        page.locator(".way-home" if "/matches/" in path else ".brand").tap()
        expect(page).to_have_url(f"{site.url}/")
