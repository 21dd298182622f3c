import signal
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from games.live.clock import Clock
from games.live.replies import Echoes
from games.push.consumers import SOCKETS_AN_ACCOUNT, Close
from tests.browser.speed_table import HIDDEN, SEND, Seat, start
from tests.support.services import wait_until

# Opens page sockets as so many tabs would. Those that the server lets stay are in `crowd`.
CROWD = """async (count) => {
  window.crowd = [];
  while (count--) await new Promise((done) => {
    const socket = new WebSocket(`ws://${location.host}/socket/`);
    socket.onclose = done;
    socket.addEventListener("message", () => done(crowd.push(socket)), { once: true });
  });
}"""

# What the table's page sends at once when it gets a frame.
ECHO = """
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (...details) {
  if (this.url.includes("/matches/")) window.answersTo = (data) => {
    const sent = [];
    this.send = (text) => sent.push(text);
    this.dispatchEvent(new MessageEvent("message", { data }));
    return sent;
  };
  return listen.apply(this, details);
};
"""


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
    page.add_init_script(HIDDEN)
    page.goto(f"/matches/{site.match('emil', 'easy', game='dash')}/")
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    database = site.run("result = str(connection.settings_dict['NAME'])")
    with closing(sqlite3.connect(database, timeout=30)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        page.evaluate("showTab()")
        expect(page.locator("#status").get_by_text("cannot store moves")).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-phase=setup]")).to_be_attached()


def cut_off(seat):
    seat.page.route("**/socket.js", lambda knock: knock.abort())
    seat.page.evaluate("link.socket.close()")
    expect(seat.page.locator("#table")).to_have_attribute("data-connection", "lost")


def reconnect(seat):
    seat.page.unroute("**/socket.js")
    expect(seat.page.locator("#table")).to_have_attribute("data-connection", "open")


@pytest.fixture
def ada(site, visit):
    """At Speed, with one play made."""
    ada = Seat(visit, start(site), "ada", "phone")
    ada.press("a j")
    ada.expect_top(0, "7H")
    return ada


def test_a_resignation_that_cannot_be_sent_says_so_and_can_be_made_again(ada):
    cut_off(ada)
    expect(ada.page.locator("[data-unsent]:visible")).to_have_count(0)
    ada.page.locator("#resign").tap()
    ada.page.get_by_role("button", name="Yes, resign").tap()
    expect(ada.page.locator("#resigning").get_by_text("That was not sent.")).to_be_visible()
    reconnect(ada)
    ada.page.get_by_role("button", name="Yes, resign").tap()
    expect(ada.page.locator("[data-result=resigned]")).to_be_visible()
    expect(ada.page.locator("#resigning")).to_be_hidden()
    assert ada.page.locator("[data-unsent]:visible").count() == 0


def test_a_move_that_went_into_a_silently_dead_link_is_reported(ada):
    ada.hold_moves()
    ada.press("s j")
    cut_off(ada)
    notice = ada.page.locator("#connection").get_by_text("Your last move may not have arrived.")
    expect(notice).to_be_in_viewport(ratio=1)
    reconnect(ada)
    expect(notice).to_be_hidden()


def test_a_ready_that_is_pressed_before_the_socket_opens_counts(site, visit):
    page, held = visit("about:blank", "finn"), []
    page.route_web_socket("**/matches/*/socket/", lambda socket: held.append(socket))
    site.player("bob")
    page.goto(f"/matches/{site.match('finn', 'bob', game='dash')}/")
    page.locator("[data-move=ready]").click()
    held[-1].connect_to_server()
    expect(page.locator("#seat-0")).to_contain_text("Ready")


def test_the_clock_does_not_run_on_without_a_connection(site, visit):
    page = visit("about:blank", "gail")
    page.goto(f"/matches/{site.match('gail', 'easy', game='dash')}/")
    clock = page.locator("#clock-0 [data-until]")
    expect(clock).to_contain_text("1:")
    site.stop(signal.SIGKILL)
    expect(clock).to_have_text("–:––")
    clock.evaluate("(clock) => (clock.dataset.until = 0)")
    expect(clock).to_have_attribute("data-left", "unknown")
    site.start()


def test_a_frame_that_the_page_fails_to_swap_is_made_good(site, visit):
    match = start(site)
    ada, bob = Seat(visit, match, "ada"), Seat(visit, match, "bob")
    ada.page.evaluate("""() => {
      addEventListener("error", (event) => event.preventDefault(), { once: true });
      const real = Document.parseHTMLUnsafe;
      Document.parseHTMLUnsafe = DOMParser.prototype.parseFromString = (html) => {
        if (!html.includes("5D") || window.failed) return real.call(Document, html);
        throw (window.failed = new Error("Out of memory"));
      };
    }""")
    bob.press("a j")
    ada.expect_top(0, "5D")
    assert ada.page.evaluate("Boolean(window.failed)")


def upgrade(page):
    """From now on the server seems to be another release."""
    answer = {"headers": {"Site-Fingerprint": "0" * 12}}
    page.route(
        "**/socket.js", lambda knock: knock.fulfill(**answer) if knock.request.method == "HEAD" else knock.fallback()
    )


def test_a_table_reloads_after_an_upgrade_and_not_after_a_mere_break(ada):
    ada.page.evaluate("window.old = true")
    cut_off(ada)
    reconnect(ada)
    assert ada.page.evaluate("window.old")

    ada.press("s j")
    ada.expect_top(0, "8S")
    upgrade(ada.page)
    with ada.page.expect_navigation():
        ada.page.evaluate("link.socket.close()")
    expect(ada.page.locator("#table")).to_have_attribute("data-connection", "open")
    assert ada.top(0) == "8S"


def test_the_reload_waits_for_typed_text_and_then_for_the_end_of_play(ada):
    page = ada.page
    page.get_by_placeholder("Say something").fill("half a line")
    cut_off(ada)
    page.unroute("**/socket.js")
    upgrade(page)
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    page.evaluate("document.addEventListener('upgrade:reload', (event) => (window.putOff = event.defaultPrevented))")
    expect(page.get_by_placeholder("Say something")).to_have_value("half a line")

    page.get_by_placeholder("Say something").clear()
    wait_until(lambda: page.evaluate("window.putOff"))
    with page.expect_navigation():
        ada.send({"type": "resign"})


def test_a_reload_that_was_put_off_waits_for_the_server(site, ada):
    page, knocks = ada.page, []
    page.get_by_placeholder("Say something").fill("half a line")
    upgrade(page)
    with page.expect_websocket():
        page.evaluate("window.old = true; link.socket.close()")
    page.unroute("**/socket.js")
    site.stop()
    page.get_by_placeholder("Say something").clear()
    page.on("requestfailed", lambda request: knocks.append(request))
    wait_until(lambda: page.evaluate("window.old") and len(knocks) > 20, within=30)
    with page.expect_navigation():
        site.start()
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")


def test_the_page_sends_an_echo_back_as_it_came(site, visit):
    page, echoes = visit(f"/matches/{start(site)}/", "ada"), Echoes(Clock())
    page.add_init_script(ECHO)
    page.reload()
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    sent = page.evaluate("(frame) => answersTo(frame)", echoes.frame(130))
    assert [echoes.answer(text) is not None for text in sent] == [True]
