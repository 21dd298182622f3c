"""Finding things on the lobby's pages."""

import re

from playwright.sync_api import expect

from tests.support.browser import button

TABLE = re.compile(r"/matches/\w{12}/$")


def easy_bot(page):
    """The front page's button for that level of Speed."""
    return card(page, "speed").get_by_role("button", name="Level 2 easy")


def card(page, game):
    """The game's card, and its row under "Play a person"."""
    return page.locator(f":is(.game, .pairing)[data-game={game}]")


def row(page, match_id):
    return page.locator(f".table-row[data-match='{match_id}']")


def id_of(page):
    expect(page).to_have_url(TABLE)
    return page.url.split("/")[-2]


def at_one_table(*pages):
    for page in pages:
        dealt_by_a_bot = page.locator("[data-against-bot] :is([data-phase=setup], [data-phase=playing])")
        expect(button(page, "Ready").or_(dealt_by_a_bot)).to_be_attached()
    assert len({id_of(page) for page in pages}) == 1
    return id_of(pages[0])
