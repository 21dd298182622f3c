"""Two players who are never on the site together."""

import re

from playwright.sync_api import expect

from tests.support.browser import button, press_ready, seated
from tests.support.lobby import id_of, row


def test_a_table_is_opened_taken_and_dealt_with_one_player_there_at_a_time(site, visit):
    ada = visit("/", "ada", "phone")
    button(ada, "Play with a day for each move").click()
    form = ada.locator("#table-dash")
    day, timed = form.get_by_label("A day for each move"), form.get_by_label("Timed")
    expect(day).to_be_checked()
    timed.uncheck()
    expect(day).not_to_be_checked()
    day.check()
    expect(timed).to_be_checked()
    button(ada, "Open the table").click()
    match = id_of(ada)
    expect(ada.locator("#offer")).to_contain_text("You need not wait here")
    ada.goto("about:blank")

    bob = visit("/", "bob", "phone")
    row(bob, match).get_by_role("button").click()
    press_ready(bob)
    expect(bob.locator("#status")).to_contain_text("once your opponent has come by")
    expect(bob.locator("#clock-0 .clock")).to_have_text(re.compile(r"23h 59m|24h 00m"))
    expect(bob.locator("#clock-0 .clock")).to_be_visible()
    expect(bob.locator("[data-away]")).to_have_count(0)
    bob.goto("about:blank")

    ada.goto(f"/matches/{match}/")
    press_ready(ada)
    expect(ada.locator("#status [data-phase]")).to_have_attribute("data-phase", "setup")
    nonces = [event["nonce"] for event in site.events(match) if event["type"] == "ready"]
    assert [len(nonce) for nonce in nonces] == [32, 32]
    assert nonces[1] in ada.evaluate("key => localStorage.getItem(key)", f"receipt:{match}")


def test_a_host_who_is_ready_in_advance_lets_the_opponent_start_at_once(site, visit):
    site.player("cleo")
    match = site.match("cleo", game="dash", options={"correspondence": True}, rated=True)
    host = seated(visit(f"/matches/{match}/", "cleo", "phone"))
    expect(host.locator("#status h2")).to_have_text("Ready to play? Rated")
    expect(host.get_by_text("Press Ready before you leave.")).to_be_visible()
    button(host, "Ready").click()
    expect(host.get_by_text("You may leave.")).to_be_visible()
    host.goto("about:blank")

    friend = visit(f"/matches/{match}/", "dan", "phone")
    button(friend, "Take the seat").click()
    expect(friend.locator("#status h2")).to_have_text("Ready to play? Rated")
    press_ready(friend)
    expect(button(friend, "Suggest a strip")).to_be_visible()
