"""A newcomer who presses only what the coach marks."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import button
from tests.support.lobby import card


def begin(visit, game, size="phone", **options):
    page = visit(size=size, **options)
    card(page, game).get_by_role("button", name="Learn it in a minute").click()
    return page


def lesson(page, name):
    expect(page.locator(f"[data-lesson={name}]")).to_be_visible()
    assert page.locator("#coach").evaluate("coach => coach.offsetHeight <= coach.parentElement.offsetHeight")


def follow(page):
    """The marked cards in the order told, and then the marked place."""
    told = page.locator("[data-lesson]")
    words, then = told.inner_text(), told.get_attribute("data-then")
    for code in told.get_attribute("data-cards").split():
        page.locator(f"[data-coached]:has([data-card='{code}'])").click()
    page.locator(f"{then}[data-coached]").click()
    return words


def play_speed(page, watch=lambda name: None):
    for name in [
        "first",
        "second",
        "no_turns",
        "play",
        "play",
        "draw",
        *["play"] * 3,
        "ace",
        "ace",
        *["draw", "run"] * 2,
    ]:
        lesson(page, name)
        watch(name)
        expect(page.locator("#coach")).not_to_have_text(follow(page), use_inner_text=True)


def play_dash(page, watch=lambda name: None):
    for name in ["face_last", "fill", "lay", "target", "draw"]:
        lesson(page, name)
        watch(name)
        follow(page)
        if name in ("target", "draw"):
            button(page, "Confirm").click()


@pytest.mark.parametrize(("game", "play"), [("speed", play_speed), ("dash", play_dash)])
def test_the_coach_leads_to_a_win_and_on_to_a_real_match(visit, game, play):
    play(page := begin(visit, game))
    expect(page.locator("[data-outcome=win]")).to_be_visible()
    button(page, "Play for real").click()
    expect(page.locator("[data-phase=playing], [data-phase=setup]")).to_be_attached()
    expect(page.locator("#coach")).to_have_count(0)


def test_it_goes_on_after_a_reload_and_can_be_skipped(visit):
    page = begin(visit, "speed", size="sideways")
    lesson(page, "first")
    follow(page)
    lesson(page, "second")
    page.reload()
    lesson(page, "second")
    expect(page.locator("[data-coached]")).to_have_count(2)
    button(page, "Skip the guided match").dblclick()
    expect(page.locator("#coach")).to_have_count(0)
    expect(page.locator("[data-phase=playing]")).to_be_attached()


def test_a_guide_that_was_given_up_claims_no_lesson_and_can_be_restarted(visit):
    page = begin(visit, "dash")
    lesson(page, "face_last")
    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    expect(button(page, "Play for real")).to_be_visible()
    expect(page.locator("#aftermath")).not_to_contain_text("That is the whole game")
    button(page, "Restart the guide").dblclick()
    lesson(page, "face_last")
