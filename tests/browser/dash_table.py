"""Setting up a race, and working its table."""

from playwright.sync_api import expect

from tests.support.browser import swipe_events

SET_UP = """
from datetime import timedelta
from django.db import transaction
from django.utils import timezone
from games.engine.state import stamp
from tests.support.dash import Race

race = Race().to_turn(turn) if turn else Race()
with transaction.atomic():
    match = make_match(occupant("ada"), occupant("bob"), game="dash", options={"timed": bool(seconds_gone)})
    operations.append(match.id, stamp(log.current_state(match), race.events, 0))
    Match.objects.filter(pk=match.id).update(created_at=timezone.now() - timedelta(seconds=seconds_gone))
result = match.id
"""


def place(page, name):
    return page.locator(f"[data-place={name}]")


def holding(page, card):
    """The place that shows this card now."""
    return page.locator(f".place:has([data-card='{card}']:visible)")


def expect_in(page, name, card):
    expect(place(page, name).locator(".card:visible")).to_have_attribute("data-card", card)


def does(page, name):
    return page.locator(f"[data-does={name}]")


def swipe(page, source, destination):
    session = page.context.new_cdp_session(page)
    for kind, points in swipe_events(source, destination, steps=3):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def keys(page, presses):
    for key in presses.split():
        page.keyboard.press(key)
