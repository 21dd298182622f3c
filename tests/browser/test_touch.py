"""Browsers take a quick drag for a flick, and the next tap for the touch that stops it."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.speed_table import Seat, start
from tests.support.browser import middle, swipe_events


def flick_then_tap(page, source, destination, button):
    """The touches carry their own times, so that they are as quick on a busy machine."""
    flick, spot = swipe_events(source, destination, steps=6), middle(button)
    screen, began = page.context.new_cdp_session(page), time.time()
    for step, (kind, points) in enumerate([*flick, ("touchStart", [spot]), ("touchEnd", [])]):
        touch = {"type": kind, "touchPoints": points, "timestamp": began + step * 0.016}
        screen.send("Input.dispatchTouchEvent", touch)


@pytest.mark.parametrize("game", ["speed", "dash"])
def test_a_tap_straight_after_a_drag_counts(site, visit, game):
    if game == "speed":
        ada = Seat(visit, start(site), "ada", "phone")
        page, source, destination = ada.page, ada.card("7H"), ada.pile(0)
    else:
        page = visit("about:blank", "ada", "phone")
        page.goto(f"/matches/{site.match('ada', 'easy', game=game)}/")
        expect(page.locator("[data-does=suggest]")).to_be_visible()
        source, destination = page.locator("button.held").first, page.locator("[data-place=slot-0-10]")
    flick_then_tap(page, source, destination, page.locator("#resign"))
    expect(page.locator("#resigning")).to_be_visible(timeout=5000)
