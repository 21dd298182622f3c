import signal
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from games.push.sockets import SOCKETS_AN_ACCOUNT, Close
from tests.browser.speed_table import SEND

# Opens page sockets as so many tabs would. Those that the server lets stay are in `crowd`.
CROWD = """async (count) => {
  window.crowd = [];
  while (count--) await new Promise((done) => {
    const socket = new WebSocket(`ws://${location.host}/socket/`);
    socket.onclose = done;
    socket.addEventListener("message", () => done(crowd.push(socket)), { once: true });
  });
}"""


def test_the_table_comes_back_after_a_crash_and_a_move_made_offline_is_dropped(site, visit):
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", game="dash")
    ada, bob = (visit(f"/matches/{match}/", name) for name in ("ada", "bob"))
    expect(ada.locator("#table")).to_have_attribute("data-connection", "open")
    expect(bob.locator("#table")).to_have_attribute("data-connection", "open")

    site.stop(signal.SIGKILL)
    expect(ada.locator("#table")).to_have_attribute("data-connection", "lost")
    assert ada.evaluate(SEND, {"type": "resign"}) is None
    site.start()

    for page in (ada, bob):
        expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    for page in (ada, bob):
        page.locator("[data-move=ready]").click()
    expect(ada.locator("[data-phase=setup]")).to_be_attached()
    types = [event["type"] for event in site.events(match)]
    assert types == ["seated", "paused", "returned", "returned", "resumed", "ready", "ready", "dealt"]


def test_a_tab_too_many_says_so_and_a_reload_mends_it(site, visit):
    page = visit("/rules/speed/", "cleo")
    match = site.match("cleo", "easy")
    page.evaluate(CROWD, SOCKETS_AN_ACCOUNT)
    extra = page.context.new_page()
    extra.goto(f"/matches/{match}/")
    expect(extra.get_by_text("Too many connections.")).to_be_in_viewport(ratio=1)
    expect(extra.get_by_text("Connection lost.")).to_be_hidden()

    page.evaluate("Promise.all(crowd.map((socket) => new Promise((done) => {socket.onclose = done; socket.close()})))")
    extra.locator("#connection").get_by_role("link", name="reload").click()
    expect(extra.locator("#table")).to_have_attribute("data-connection", "open")


@pytest.mark.parametrize("code", [Close.FORBIDDEN, Close.NOT_FOUND])
def test_a_table_that_turns_the_socket_away_says_so(site, visit, code):
    page = visit("about:blank", "dara", size="phone")
    page.route_web_socket("**/matches/*/socket/", lambda socket: socket.close(code=int(code), reason="closed"))
    page.goto(f"/matches/{site.match('dara', 'easy')}/")
    expect(page.get_by_text("This table is closed to you.")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Connection lost.")).to_be_hidden()


def test_a_server_that_cannot_store_moves_says_so_and_carries_on(site, visit):
    page = visit("about:blank", "emil", size="phone")
    page.goto(f"/matches/{site.match('emil', 'easy', game='dash')}/")
    expect(page.locator("#seat-1")).to_contain_text("Ready")
    database = site.run("result = str(connection.settings_dict['NAME'])")
    with closing(sqlite3.connect(database, timeout=30)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        page.locator("[data-move=ready]").tap()
        expect(page.locator("#status").get_by_text("cannot store moves")).to_be_in_viewport(ratio=1)
    page.locator("[data-move=ready]").tap()
    expect(page.locator("[data-phase=setup]")).to_be_attached()
