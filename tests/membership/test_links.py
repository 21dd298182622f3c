"""An outsider is offered no link or button that the gate would refuse."""

import re

import pytest

from games.accounts.models import Player
from tests.support.invitations import make_invitation
from tests.support.matches import make_player
from tests.support.pages import browser_of, seen


def refused_on(path, client):
    page = client.get(path).text
    # Whoever may not see the front page is led from it to the login, or to their tournament.
    offered = set(re.findall(r'<(?:a|form) [^>]*(?:href|action)="(/[^"]+)"', page))
    assert offered
    return {url for url in offered if client.get(url).get("Location", "").startswith("/accounts/login/")}


@pytest.mark.parametrize("path", ["/rules/speed/", "/rules/dash/", "/accounts/login/", "/in/", "/nothing/"])
def test_no_open_page_leads_to_a_closed_one(open_day, guest, path):
    former_guest = make_player("Yuki", kind=Player.Kind.GUEST)
    for client in (browser_of(), browser_of(guest), browser_of(former_guest)):
        assert refused_on(path, client) == set()


def test_the_rules_lead_each_reader_on(open_day, guest, ada):
    assert "Log in to play" in seen("/rules/speed/")
    assert "Back to the tournament" in seen("/rules/speed/", guest)
    assert "Play Speed" in seen("/rules/speed/", ada)


def test_a_guest_who_is_shut_out_is_told(open_day, guest):
    assert "no longer" not in seen("/accounts/login/", guest)
    open_day.admits_guests = False
    open_day.save()
    assert "You can no longer take part as a guest." in seen("/accounts/login/", guest)


def test_an_administrators_menu_leads_to_the_admin(boss):
    assert '<a href="/admin/">Admin</a>' in seen("/", boss)


def test_an_invitation_that_no_phone_can_open_says_so(boss, settings):
    path = f"/admin/accounts/invitation/{make_invitation().pk}/change/"
    for address, is_local in [("http://localhost:8000", True), ("https://cards.example.org", False)]:
        settings.SITE_URL = address
        assert ("Only this computer can open" in seen(path, boss)) == is_local
