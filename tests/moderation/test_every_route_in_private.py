"""Every route of a private site, in test_every_route.py's world. That file makes sure that no route is left out."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import path as url_path

from cardgames import urls
from games.accounts.models import Player
from games.api import tokens
from games.moderation.models import FOR_GOOD
from tests.moderation.routes import ANSWERS, POSTED
from tests.moderation.test_every_route import answer, ask, names, path_of  # noqa: F401
from tests.support.matches import make_match, make_player
from tests.support.pages import browser_of
from tests.support.tournaments import make_tournament

# Written out here, and not read from the gate's own list, so that opening a route takes two decisions.
OPEN = {
    *("/rules/", "/rules/<game>/", "/manifest.webmanifest", "/robots.txt"),
    *("/colour.css", "/logo/<size>.png", "/terms/", "/privacy/", "/imprint/"),
    *("/accounts/signup/", "/accounts/login/", "/accounts/logout/", "/admin/login/"),
    *("/accounts/reset/", "/accounts/reset/<uidb64>/<token>/", "/turns/mail/<key>/stop/"),
    *("/accounts/invite/<secret>/", "/in/", "/in/<secret>/"),
}
OWN_SANCTIONS = {"/standing/", "/standing/notices/", "/standing/seen/", "/standing/<sanction_id>/appeal/"}
OWN_ACCOUNT = {f"/accounts/{rest}" for rest in ("", "password/", "email/", "data.json", "delete/")}
OF_A_GUEST = {"/tournaments/call/", "/tournaments/now.json", "/blocked/", "/blocked/<player_id>/remove/"}
SECRETS = re.compile(r"\b(ada|bob|mia|turnip|Friday club)\b")


@pytest.fixture
def world(names, settings):  # noqa: F811
    settings.PRIVATE = True
    return names


def reached_by(client, world, turned_away_to="/accounts/login/"):
    """The routes that answer. None of them may show anything of the members'."""
    reached = set()
    for route in ANSWERS:
        for method, data in (("get", {}), ("post", POSTED.get(route, {}))):
            response = ask(client, method, path_of(route, world), data)
            # Whoever holds a password link is its owner.
            assert "<token>" in route or not SECRETS.search(response.getvalue().decode(errors="replace")), route
            if route.startswith("/api/"):
                assert response.json()["error"] == "bad_token"
            elif urlsplit(response.get("Location", "")).path != turned_away_to:
                reached.add(route)
    return reached


def test_a_visitor_reaches_only_what_is_open(world):
    assert reached_by(browser_of(), world) == OPEN


def test_a_guest_from_before_the_site_was_closed_is_a_stranger(world, bob):
    guest = make_player("Guest1", kind=Player.Kind.GUEST)
    make_match(guest, bob, "dash", options={"correspondence": True})
    assert reached_by(browser_of(guest), world) == OPEN


def test_a_guest_of_one_tournament_reaches_nothing_of_the_others(world, eve):
    guest = make_player("Guest1", kind=Player.Kind.GUEST)
    make_tournament(eve, [guest], name="Open day", admits_guests=True)
    # The front page leads to their tournament, and a code may be that of another which admits guests.
    assert reached_by(browser_of(guest), world) == OPEN | OWN_SANCTIONS | OF_A_GUEST | {"/", "/join/"}


def test_a_suspended_member_reaches_only_their_own_account(world):
    client = browser_of(make_player("zed", suspended_until=FOR_GOOD))
    assert reached_by(client, world, "/standing/") - OWN_SANCTIONS == OPEN | OWN_ACCOUNT


@pytest.mark.slow
def test_a_member_is_answered_as_on_a_public_site_and_no_proxy_keeps_it(world, ada):
    client = browser_of(ada)
    for route, (expected, _) in ANSWERS.items():
        if not route.startswith("/api/") and route not in OPEN:
            path = path_of(route, world)
            assert answer(client, "get", path, {}) == (expected.split() * 6)[2], route
            assert "private" in ask(client, "get", path, {})["Cache-Control"], route


def test_a_token_is_a_member_until_it_is_replaced_or_suspended(world):
    bot = make_player("robby", kind=Player.Kind.BOT)
    old, token = tokens.issue(bot), tokens.issue(bot)

    def statuses(token):
        paths = (f"/matches/{world['<finished>']}/record.json", "/leaderboard/", "/api/v1/matches")
        return [browser_of().get(path, headers={"Authorization": f"Bearer {token}"}).status_code for path in paths]

    assert statuses(token) == [200, 200, 200]
    assert statuses(old) == [302, 302, 401]
    Player.objects.filter(pk=bot.pk).update(suspended_until=FOR_GOOD)
    assert statuses(token) == [302, 302, 403]


urlpatterns = [url_path("new/", lambda request: 1 / 0), *urls.urlpatterns]


@pytest.mark.urls(__name__)
def test_a_new_route_is_closed_until_somebody_opens_it(world):
    assert browser_of().get("/new/?a=1")["Location"] == "/accounts/login/?next=/new/%3Fa%3D1"
