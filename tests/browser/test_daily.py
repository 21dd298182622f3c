import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import SIZES, button

STORE = """
from games.daily.models import Puzzle
from tests.support.daily import STORED

result = Puzzle.objects.create(data=STORED).get_absolute_url()
"""


@pytest.fixture
def puzzle(site):
    """The path of a new copy of the puzzle in tests/support/daily.py."""
    return site.run(STORE)


def place(page, card):
    return page.locator(f'button.place:has(.truth [data-card="{card}"])')


def test_a_visitor_gets_the_days_puzzle_from_the_real_pool_and_then_another(visit):
    page = visit("/daily/", size="phone", permissions=["clipboard-read", "clipboard-write"])
    assert serious_faults(page) == []
    page.get_by_role("link", name="Solve the puzzle").tap()
    button(page, "Draw a card").tap(timeout=120_000)
    button(page, "Confirm").tap()
    expect(page.locator("#verdict")).to_be_visible()
    first = page.url
    page.get_by_role("link", name="Next puzzle").tap()
    expect(page.locator("#answer")).to_be_attached(timeout=120_000)
    assert page.url != first
    page.goto("/daily/")
    button(page, "Copy").tap()
    expect(page.locator("#toasts")).to_have_text("Copied.")
    assert "Streak: 1 day." in page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("size", SIZES)
def test_a_puzzle_fits_the_screen_and_takes_a_double_press(visit, puzzle, size):
    page = visit(puzzle, size=size)
    place(page, "KH").click()
    place(page, "TS").click()
    expect(button(page, "Confirm")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    button(page, "Confirm").dblclick()
    expect(page.locator("#verdict")).to_have_text("Solved!")
    expect(page.locator("#next-puzzle")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == SIZES[size]["width"]


def test_a_puzzle_is_answered_by_keyboard_and_a_second_tab_is_told(visit, puzzle):
    page = visit(puzzle, "ada")
    assert serious_faults(page) == []
    (other := page.context.new_page()).goto(puzzle)
    for key in ("3", "9", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_have_text("Solved!")
    expect(page.locator("#solution")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#next-puzzle")).to_be_focused()
    assert serious_faults(page) == []
    for key in ("d", "Enter"):
        other.keyboard.press(key)
    expect(other.locator(".site-notices")).to_contain_text("The first answer counts.")
    expect(other.locator("#verdict")).to_have_text("Solved!")


def test_the_days_deal_is_played_once_and_then_practised(visit, site):
    page = visit("/daily/", size="phone")
    button(page, "Play the deal").dblclick()
    page.wait_for_url("**/matches/*/")
    first = page.url.split("/")[-2]
    expect(page.locator("#table [data-card]").first).to_be_visible()
    site.run("match = Match.objects.get(pk=id); operations.resign(match, match.host.player_id)", id=first)
    expect(page.locator("#daily-result")).to_have_text("That was your first try. Only a win is ranked.")
    button(page, "Try again for practice").tap()
    page.wait_for_url(lambda url: first not in url)
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
