"""A player's way through a tournament, on a phone."""

from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import button, press_ready
from tests.support.services import wait_until

SET_UP = """
from tests.support.tournaments import make_tournament
tournament = make_tournament(occupant("teacher"))
result = [tournament.id, tournament.code]
"""
DIRECT = """
from games.tournaments import models, services
getattr(services, action)(models.Tournament.objects.get(pk=id))
"""


def test_two_visitors_join_are_taken_to_their_match_and_come_back(site, visit):
    site.player("teacher")
    tournament, code = site.run(SET_UP)
    emma, namesake = visit("/join/", size="phone"), visit(f"/tournaments/{tournament}/", size="phone")
    emma.get_by_label("Have a code?").fill(f"{code[:3]} {code[3:]}")
    button(emma, "Join").click()
    for page, answer in ((emma, "You are in!"), (namesake, "That name is taken")):
        page.get_by_label("Your nickname").fill("Emma")
        button(page, "Join").dblclick()
        expect(page.locator("main")).to_contain_text(answer)
    button(namesake, "Join as Emma2").click()
    expect(namesake.locator("#entry")).to_contain_text("You are in!")
    namesake.goto("/rules/speed/")

    site.run(DIRECT, action="start", id=tournament)
    expect(emma.locator(".if-unready")).to_contain_text("Press Ready within 0:")
    expect(button(namesake, "Ready")).to_be_visible()
    namesake.go_back()
    namesake.get_by_role("link", name="Go to the table").click()
    for page in (emma, namesake):
        press_ready(page)
    site.run(DIRECT, action="end", id=tournament)
    expect(namesake.locator("[data-phase=waiting]")).to_have_count(0)
    button(namesake, "Resign").click()
    button(namesake, "Yes, resign").click()
    button(namesake, "Stay here").click()
    expect(emma.locator("#entry")).to_contain_text("You came 1st")
    expect(namesake.locator("#aftermath")).to_contain_text("Emma beat you")
    expect(namesake.locator("#table-tournament")).to_contain_text("Ended")
    assert serious_faults(namesake, ["light"]) == []


def test_a_waiting_player_is_told_while_the_connection_is_lost(site, visit):
    site.player("teacher")
    page, sockets = visit("about:blank", size="phone"), []
    page.route_web_socket("**/socket/*", lambda socket: sockets.append(socket))
    page.goto(f"/tournaments/{site.run(SET_UP)[0]}/")
    notice = page.get_by_text("The connection is lost")
    wait_until(lambda: notice.is_hidden() and sockets)
    page.route("**/socket.js", lambda knock: knock.abort())
    sockets[-1].close(code=1012, reason="restarting")
    expect(notice).to_be_in_viewport()
    page.unroute("**/socket.js")
    expect(notice).to_be_hidden()
