import re

import pytest

from games.accounts.models import Block
from games.lifecycle import operations
from games.lobby import services
from games.matches.models import Match
from tests.support.matches import make_match, make_player
from tests.support.pages import browser_of

TERMS = {"timed": "on", "rated": "on"}


def challenge(client, name="bob", **terms):
    return client.post(f"/play/dash/challenge/{name}/", TERMS | terms, follow=True)


def test_only_the_challenged_player_is_told_and_can_accept(ada, bob, eve, told, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        challenge(browser_of(ada))
    match = Match.objects.get()
    assert {topic for topic, frame in told if '"name": "tables"' in frame} == {f"player:{ada.pk}", f"player:{bob.pk}"}
    assert "challenges you" in browser_of(bob).get("/lobby/notices/").text
    assert match.id not in browser_of(eve).get("/lobby/notices/").text
    assert browser_of(eve).post(f"/matches/{match.id}/join/").url == "/"
    assert browser_of(bob).post(f"/matches/{match.id}/join/").url == match.get_absolute_url()
    match.refresh_from_db()
    assert (match.status, match.rated) == ("running", True)


def test_notices_that_have_not_changed_are_not_sent_again(ada, bob):
    client = browser_of(bob)
    have = re.search(r'name="have" value="(\w+)"', client.get("/lobby/notices/").text)[1]
    assert client.get("/lobby/notices/", {"have": have}).status_code == 204
    challenge(browser_of(ada))
    assert client.get("/lobby/notices/", {"have": have, "at": "\0"}).status_code == 200


def test_the_challenger_hears_of_a_decline_but_not_of_their_own_withdrawal(ada, bob):
    client = browser_of(ada)
    for who, declined in ((ada, False), (bob, True)):
        challenge(client)
        match = Match.objects.get(status="open")
        browser_of(who).post(f"/matches/{match.id}/cancel/")
        for path in ("/lobby/notices/", f"/matches/{match.id}/aftermath/"):
            assert ("declined your challenge" in client.get(path).text) is declined


def test_a_new_challenge_replaces_the_last(ada, bob):
    challenge(browser_of(ada)), challenge(browser_of(ada), jokers="on")
    assert Match.objects.get(status="open").options["jokers"]


def test_somebody_who_keeps_declining_is_left_alone_for_a_while(ada, bob, eve, later):
    client = browser_of(ada)
    for _ in range(services.DECLINES):
        challenge(client)
        services.cancel(Match.objects.get(status="open"), declined=True)
    assert "declined several" in challenge(client).text
    challenge(client, "eve")
    later(minutes=11)
    challenge(client)
    assert Match.objects.filter(status="open").count() == 2


def test_a_block_hides_the_button_and_the_challenge_and_stops_the_next(ada, bob):
    def button(viewer, player):
        page = browser_of(viewer).get(f"/players/{player.username}/").text
        return "".join(re.findall(r'href="([^"]*/challenge/[^"]*)"', page))

    assert "/challenge/bob/" in button(ada, bob)
    challenge(browser_of(ada))
    Block.objects.create(blocker=bob, blocked=ada)
    assert button(ada, bob) == button(bob, ada) == button(ada, ada) == ""
    assert "challenges you" not in browser_of(bob).get("/lobby/notices/").text
    assert "cannot play this player" in challenge(browser_of(ada), jokers="on").text
    assert Match.objects.count() == 1


def test_a_bot_account_is_challenged_casually_and_once(ada):
    robo = make_player("robo", kind="bot")
    challenge(browser_of(ada), "robo"), challenge(browser_of(ada), "ROBO")
    match = Match.objects.get()
    assert (match.invited, match.rated) == (robo, False)


@pytest.mark.parametrize("name", ["nobody", "passer", "gone", "%00", "easy"])
def test_only_an_account_can_be_challenged(ada, name):
    make_player("passer", kind="guest"), make_player("gone", kind="deleted")
    assert challenge(browser_of(ada), name).status_code == 404


def test_visitors_guests_and_oneself_send_no_challenge(client, bob):
    for sender in (client, browser_of(make_player("passer", kind="guest"))):
        assert sender.post("/play/dash/challenge/bob/", TERMS).url.endswith("?next=/play/dash/challenge/bob/")
    challenge(browser_of(bob))
    assert not Match.objects.exists()


def test_a_page_fetches_its_notices_at_once_only_if_it_has_some(ada, bob):
    def fetches(player, path="/rules/speed/"):
        return 'hx-trigger="load, pushed:tables' in browser_of(player).get(path).text

    make_match(ada, "easy")
    assert (fetches(ada), fetches(bob)) == (False, False)
    offer = make_match(ada, invited=bob)
    assert (fetches(ada), fetches(bob)) == (False, True)
    filled = make_match(bob, ada)
    services.cancel(offer)
    assert (fetches(ada), fetches(ada, filled.get_absolute_url())) == (True, False)
    operations.stop(filled)
    services.cancel(make_match(ada, invited=bob), declined=True)
    assert (fetches(ada), fetches(bob)) == (True, False)
