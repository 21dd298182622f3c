"""A table with a built-in bot says ready by itself."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.speed_table import HIDDEN, LINK


@pytest.fixture
def match(site):
    site.player("ada")
    return site.match("ada", "easy", game="dash", options={"timed": False})


def open_hidden(page, match):
    page.add_init_script(HIDDEN + LINK)
    page.goto(f"/matches/{match}/")
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    return page


def nonces(site, match):
    return [event["nonce"] for event in site.events(match) if event["type"] == "ready" and event["seat"] == 0]


def test_it_starts_once_the_tab_is_seen_with_a_nonce_that_the_browser_keeps(site, visit, match):
    page = open_hidden(visit("about:blank", "ada", "phone"), match)
    assert page.evaluate("link.sent") == []
    expect(page.locator("[data-move=ready], .clock")).to_have_count(0)
    page.evaluate("showTab()")
    expect(page.locator("[data-phase=setup]")).to_be_attached()
    kept = json.loads(page.evaluate("(key) => localStorage[key]", f"receipt:{match}"))
    assert kept["commitment"] == site.run("result = Match.objects.get(pk=id).commitment", id=match)
    assert nonces(site, match) == [kept["nonce"]] != [""]

    page.get_by_role("link", name="How to play").tap()
    expect(page.locator("#how-to-play .in-short")).to_be_in_viewport(ratio=1)


def test_a_ready_that_is_lost_with_the_connection_is_sent_again(site, visit, match):
    page = open_hidden(visit("about:blank", "ada"), match)
    page.evaluate("link.held = []; showTab(); link.held = null; link.socket.close()")
    expect(page.locator("[data-phase=setup]")).to_be_attached()
    first, second = page.evaluate("link.sent")
    assert first == second
    expect(page.locator("[data-unsent]:visible")).to_have_count(0)


def test_two_tabs_that_each_make_a_nonce_start_one_match_whose_receipt_holds(site, visit, match):
    first = open_hidden(visit("about:blank", "ada"), match)
    second = open_hidden(first.context.new_page(), match)
    first.evaluate("link.held = []; showTab()")
    # As if the first tab's nonce had not reached it yet.
    second.evaluate("localStorage.clear(); link.held = []; showTab()")
    assert first.evaluate("link.sent") != second.evaluate("link.sent")
    first.evaluate("link.release()")
    expect(second.locator("[data-phase=setup]")).to_be_attached()
    second.evaluate("""() => new Promise((answered) => {
        link.socket.addEventListener("message", ({ data }) => data.includes("refusal") && setTimeout(answered));
        link.release();
    })""")
    assert second.locator("#refusal").inner_text() == ""
    assert nonces(site, match) == [first.evaluate("link.sent[0].nonce")]

    site.run("operations.stop(Match.objects.get(pk=id))", id=match)
    second.goto(f"/matches/{match}/replay/")
    second.get_by_text("The shuffle checks out.").click()
    expect(second.locator("[data-verdict=kept]")).to_be_visible()
