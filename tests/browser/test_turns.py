"""Correspondence in the browser: the count on every page, the way to the next match, and the story."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.dash_table import does
from tests.support.access import serious_faults
from tests.support.browser import seated

START = """
from tests.support.correspondence import SlowRace
race = SlowRace(occupant(first), occupant(second)).to_turn(turn)
result = race.url
"""
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def start(site):
    """`first` has the edge, and wins every turn."""

    def start(first, second, turn=1):
        site.player(first), site.player(second)
        return site.run(START, first=first, second=second, turn=turn)

    return start


def draw(page):
    """Returns once the next reveal has given the edge again."""
    does(page, "draw").click()
    does(page, "confirm").click()
    for waiting in ("reveal", "mine"):
        expect(page.locator("#visit")).to_have_attribute("data-waiting", waiting)
        expect(page.locator("#next-turn")).to_be_hidden()


def test_a_player_is_told_what_they_missed_and_goes_on_to_the_next_match(start, visit):
    theirs, mine = start("ada", "bob"), start("bob", "ada")
    bob = seated(visit(theirs, "bob", "phone"))
    story = bob.locator("#story")
    expect(story).to_contain_text("Turn 1")
    expect(bob).to_have_title(re.compile(r"^\(1\) Your move elsewhere, 2[34] h left · Dead"))
    expect(bob.locator(".way-home")).to_have_attribute("data-turns", "1")
    assert serious_faults(bob) == []
    bob.touchscreen.tap(300, 540)
    expect(story).to_be_hidden()

    ada = seated(visit(theirs, "ada"))
    with bob.expect_response(lambda reply: reply.url.endswith("/visit/") and reply.json()["waiting"] == "reveal"):
        draw(ada)
    expect(bob.locator("#visit")).to_have_attribute("data-waiting", "theirs")
    expect(story).to_be_hidden()
    bob.evaluate(HIDE, True)
    draw(ada)
    bob.evaluate(HIDE, False)
    for _ in ("shown", "reloaded"):
        expect(story).to_be_visible()
        expect(story).to_contain_text("Turn 3")
        expect(story).not_to_contain_text("Turn 2")
        bob.reload()

    bob.get_by_role("link", name="Next match").tap()
    expect(bob).to_have_url(mine)
    expect(bob).to_have_title(re.compile("^● Your move · Dead"))


def test_the_header_and_the_title_follow_live_and_fit_every_width(site, start, visit):
    table = start("cleo", "dan")
    page = visit("/rules/dash/", "cleo", "phone")
    # This page refreshes itself from a whole page, whose title must not replace the tab's.
    page.goto("/tables/yours/")
    with page.expect_response("**/tables/yours/?page=1"):
        page.evaluate("htmx.trigger(document.body, 'pushed:tables')")
    expect(page).to_have_title(re.compile(r"^\(1\) Your move, 2[34] h left · "))
    for width in (320, 360, 513, 641, 737, 865, 1057, 1281):
        page.set_viewport_size({"width": width, "height": 600})
        assert page.locator(".site-nav").evaluate("(nav) => nav.scrollWidth <= nav.clientWidth"), width
    other = page.context.new_page()
    other.goto(table)
    seated(other).locator("#visit").get_by_role("button", name="Back to the table").click()
    other.locator("#resign").click()
    other.locator("[data-move=resign]").click()
    expect(page.locator("#turns")).to_be_hidden()
    expect(page).to_have_title(re.compile(r"^[^(]"))
