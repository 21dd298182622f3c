"""What a rematch costs the server in requests, from one table in play to the next."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.browser import button, listening, seated
from tests.support.lobby import id_of
from tests.support.requests_seen import relay_to

# On a busy machine, socket.js could take a slow answer for a dead connection.
PATIENT = """const later = setTimeout;
window.setTimeout = (work, ms, ...rest) => ([2500, 6000].includes(ms) ? 0 : later(work, ms, ...rest));"""
TABLE = "GET /matches/ID/"
RESULT, ASK = "GET /matches/ID/aftermath/", "POST /matches/ID/rematch/"
SOCKETS = ["GET /matches/ID/socket/", "GET /socket/"]


@pytest.fixture
def sit(site, visit):
    """A player's page behind a relay of its own, with the static files in its cache."""
    with ExitStack() as relays:

        def sit(match, name):
            relay = relays.enter_context(relay_to(site.port))
            page = visit("/robots.txt", name)
            page.add_init_script(PATIENT)
            page.goto(f"{relay.url}/matches/{match}/")
            page.relay = relay
            return page

        yield sit


def in_play(*pages):
    for page in pages:
        listening(seated(page))
        if not page.locator("[data-against-bot]").count():
            button(page, "Ready").click()
    for page in pages:
        expect(page.locator("[data-phase=waiting]")).to_have_count(0)


def resign(page):
    page.locator("#resign").click()
    button(page, "Yes, resign").click()


def at_the_rematch(previous, *pages):
    for page in pages:
        expect(page.locator(f"#table:not([data-match='{previous}'])")).to_be_attached()
    return id_of(pages[0])


def taken(page):
    """The requests since the last call, but for the sockets' handshakes, of which there must be one each."""
    made = [re.sub(r"/\w{12}/", "/ID/", line.partition("?")[0]) for line in page.relay.requests]
    page.relay.requests.clear()
    assert sorted(line for line in made if line in SOCKETS) == SOCKETS
    return [line for line in made if line not in SOCKETS]


def test_a_rated_rematch_takes_three_requests_to_offer_and_four_to_accept(site, sit):
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", rated=True)
    ada, bob = sit(match, "ada"), sit(match, "bob")
    in_play(ada, bob)
    taken(ada), taken(bob)

    resign(ada)
    expect(button(bob, "Play again")).to_be_visible()
    button(ada, "Play again").click()
    expect(ada.locator("#aftermath")).to_contain_text("Rematch offered")
    expect(ada.locator("#both-ratings")).to_contain_text("Your rating")
    button(bob, "Accept").click()
    at_the_rematch(match, ada, bob)
    expect(ada.locator("#ratings-before")).to_contain_text("Your rating")
    in_play(ada, bob)

    assert taken(ada) == [RESULT, ASK, TABLE]
    assert taken(bob) == [RESULT, RESULT, ASK, TABLE]


def test_a_rematch_against_a_bot_takes_three(site, sit):
    site.player("cleo")
    match = site.match("cleo", "easy", game="dash")
    cleo = sit(match, "cleo")
    in_play(cleo)
    taken(cleo)

    resign(cleo)
    button(cleo, "Play again").click()
    at_the_rematch(match, cleo)
    in_play(cleo)

    assert taken(cleo) == [RESULT, ASK, TABLE]
