"""A guest's way through one tournament of a private site, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button, press_ready
from tests.support.server import faultless_server

SET_UP = """
from tests.support.tournaments import make_tournament
result = make_tournament(occupant("teacher"), [occupant("ada")]).get_absolute_url()
"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with faultless_server(tmp_path_factory.mktemp("site"), CARDGAMES_PRIVATE="true") as server:
        yield server


def test_a_guest_is_admitted_plays_reviews_and_is_shut_out(site, visit):
    site.player("teacher", is_staff=True, is_superuser=True), site.player("ada")
    link = site.run(SET_UP)
    teacher, ada, guest = visit(link, "teacher"), visit(link, "ada"), visit(link, size="phone")
    expect(guest.get_by_label("Password")).to_be_visible()
    button(teacher, "Admit guests").dblclick()
    expect(teacher.locator(".share")).to_contain_text("This tournament admits guests")

    # A guest's pages must ask for nothing that the gate refuses, or they would be thrown out to the login.
    refused = []
    guest.on("request", lambda request: "/accounts/login/" in request.url and refused.append(request.url))
    guest.goto(link)
    assert serious_faults(guest, ["light"]) == []
    guest.get_by_label("Your nickname").fill("Zoe")
    button(guest, "Join").dblclick()
    expect(teacher.locator("#standings_region")).to_contain_text("Zoe")
    expect(guest.locator("#standings_region")).to_contain_text("ada")
    expect(guest.locator('a[href^="/players/"]')).to_have_count(0)
    button(teacher, "Start").click()
    for page in (ada, guest):
        press_ready(page)
    expect(ada.locator("[data-phase=waiting]")).to_have_count(0)
    expect(guest.locator(".nameplate-name", has_text="ada")).to_be_visible()
    expect(guest.locator('a[href^="/players/"]')).to_have_count(0)
    button(ada, "Resign").click()
    button(ada, "Yes, resign").click()
    button(guest, "Stay here").click()
    guest.get_by_role("link", name="Review").click()
    guest.wait_for_url("**/replay/**")
    guest.wait_for_load_state("networkidle")
    assert refused == []

    button(teacher, "Shut guests out").click()
    button(teacher, "Yes, shut them out").click()
    expect(guest.get_by_label("Password")).to_be_visible()
