"""The result panel: it takes its room from the board, and cuts nothing short."""

import pytest
from playwright.sync_api import expect

from games.rules import GAMES
from tests.browser.speed_table import Seat, start
from tests.support.access import serious_faults
from tests.support.browser import HIDDEN_CARDS, SIZES

WIDEST, LONG = "W" * 20, "Bartholomew_Featherz"

# All at once, or the server could wake the bot, which would write to the same log.
PLAYED = """
from django.db import transaction
with transaction.atomic():
    play(match := make_match(*map(occupant, names), game, seed=3, rated=rated))
result = match.id
"""

# The names that do not lie whole inside their bar or panel.
SQUEEZED = """() => [...document.querySelectorAll(".tabletop bdi")].filter((name) => {
  const room = name.closest(".nameplate, .panel");
  if (!room || !name.checkVisibility()) return false;
  const text = document.createRange();
  text.selectNodeContents(name);
  const [inner, across, down] = [text, room, room.closest(".player-bar") ?? room].map((e) => e.getBoundingClientRect());
  const sideways = Math.max(across.left - inner.left, inner.right - across.right);
  return Math.max(sideways, down.top - inner.top, inner.bottom - down.bottom) > 1;
}).map((name) => name.textContent)"""


def sit(visit, match, name):
    page = visit(f"/matches/{match}/", name, "phone", reduced_motion="reduce")
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    return page


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("opponent", ["easy", WIDEST])
def test_the_result_covers_no_card_and_all_of_it_is_in_view(site, visit, game, opponent):
    site.player(LONG), site.player(WIDEST)
    match = site.run(PLAYED, names=[LONG, opponent], game=game, rated=opponent == WIDEST)
    page = sit(visit, match, LONG)
    expect(page.get_by_role("link", name="Review")).to_be_visible()
    if opponent == WIDEST:
        page.get_by_role("button", name="Play again").click()
        expect(page.locator("#aftermath")).to_contain_text("Rematch offered")
        expect(page.locator("[data-rating-change]")).to_have_count(2)
    for size in SIZES.values():
        page.set_viewport_size(size)
        for shown in page.locator(".result :is(h2, dd, p, .button, a):visible").all():
            expect(shown).to_be_in_viewport(ratio=0.99)
        count, hidden = page.evaluate(HIDDEN_CARDS)
        assert count >= 5
        assert hidden == []
        assert page.evaluate(SQUEEZED) == []
    assert serious_faults(page) == []


def test_the_longest_names_are_whole_beside_a_clock_and_a_badge(site, visit):
    site.player(LONG), site.player(WIDEST)
    page = sit(visit, site.match(LONG, WIDEST), LONG)
    expect(page.locator("#seat-1")).to_contain_text("Not connected")
    expect(page.locator("#clock-1 .clock")).to_be_visible()
    for size in SIZES.values():
        page.set_viewport_size(size)
        assert page.evaluate(SQUEEZED) == []


def test_a_tap_that_was_meant_for_a_card_does_not_press_the_result(site, visit):
    match = start(site)
    ada, bob = Seat(visit, match, "ada", "phone"), Seat(visit, match, "bob")
    ada.page.evaluate("""() => document.addEventListener("board:changed", () => {
        const result = document.querySelector("[data-result]");
        if (result) window.takesPresses ??= getComputedStyle(result).pointerEvents !== "none";
    })""")
    bob.send({"type": "resign"})
    ada.page.get_by_role("button", name="Play again").tap()
    expect(ada.page.locator("#aftermath")).to_contain_text("Rematch offered")
    assert ada.page.evaluate("takesPresses") is False
