"""An offer lasts as long as its reason does."""

import json

import pytest

from games.accounts.models import Block
from games.lifecycle import operations
from games.lobby import lists, pairing, rematches, services
from games.matches.models import Match
from games.rules import GAMES
from tests.support.matches import is_dealt, make_match, make_player, played_match
from tests.support.pages import browser_of

HTMX = {"HX-Request": "true"}
RATED = {"timed": "on", "rated": "on"}


def status(*matches):
    return [Match.objects.get(pk=match.pk).status for match in matches]


def dealt(*players, **terms):
    return played_match(*players, until=is_dealt, **terms)


def join(client, match, **options):
    return client.post(f"/matches/{match.id}/join/", **options)


@pytest.mark.parametrize("how", ["joins", "is joined", "bot", "bot rematch", "pairing", "rematch"])
def test_starting_a_match_withdraws_every_offer_but_a_link(ada, bob, eve, how):
    zoe, with_bot, with_bob = make_player("zoe"), played_match(ada, "easy"), played_match(ada, bob)
    offers = [make_match(ada), make_match(ada, invited=eve), rematches.ask(played_match(ada, zoe), ada)]
    link, to_ada = make_match(ada, listed=False), make_match(make_player("max"), invited=ada)
    if how == "joins":
        join(browser_of(ada), make_match(bob))
    elif how == "is joined":
        join(browser_of(bob), make_match(ada, game="dash"))
    elif how == "bot":
        browser_of(ada).post("/play/speed/bot/", {"level": "easy"})
    elif how == "bot rematch":
        rematches.ask(with_bot, ada)
    elif how == "rematch":
        rematches.ask(with_bob, bob), rematches.ask(with_bob, ada)
    else:
        pairing.enter(ada, GAMES["dash"], 1500), pairing.enter(bob, GAMES["dash"], 1500)
        pairing.pair_up([ada.pk, bob.pk])
    assert status(*offers, link, to_ada) == ["ended"] * 3 + ["open"] * 2
    assert "That table has closed" in join(browser_of(eve), offers[0], follow=True).text
    assert "You started another match" in browser_of(ada).get(f"/matches/{offers[0].id}/aftermath/").text
    assert "ada</bdi> started another match" in browser_of(eve).get(f"/matches/{offers[1].id}/aftermath/").text


def test_a_bot_account_keeps_its_tables_while_it_plays(ada, bob):
    robo = make_player("robo", kind="bot")
    first, second, _ = make_match(robo), make_match(robo), dealt(robo, bob)
    join(browser_of(ada), first)
    assert (status(first), list(lists.open_tables())) == (["running"], [second.id])


@pytest.mark.parametrize("terms", ["listed", "link", "challenge"])
def test_no_seat_is_taken_while_its_host_plays_somebody_else(client, ada, bob, eve, terms):
    running = dealt(ada, bob)
    table = make_match(ada, listed=terms != "link", invited=eve if terms == "challenge" else None)
    assert list(lists.open_tables()) == []
    assert "Nobody can take this seat" in browser_of(ada).get(table.get_absolute_url()).text
    assert "middle of another match" in join(browser_of(eve), table, follow=True).text
    join(client, table)
    assert (status(table), "_auth_user_id" in client.session) == (["open"], False)
    operations.stop(running)
    assert join(browser_of(eve), table).url == table.get_absolute_url()


def test_a_bot_match_shuts_out_only_strangers_and_only_while_it_is_open(present, ada, eve):
    practice = dealt(ada, "easy", options={"timed": False})
    listed, link = make_match(ada), make_match(ada, listed=False)
    assert list(lists.open_tables()) == [listed.id]
    present(f"table:{practice.id}", 0)
    assert (list(lists.open_tables()), join(browser_of(eve), listed).url) == ([], "/")
    assert join(browser_of(eve), link).url == link.get_absolute_url()


@pytest.mark.parametrize("way", ["challenge", "table", "rematch", "pairing"])
@pytest.mark.parametrize("headers", [{}, HTMX], ids=["form", "htmx"])
def test_leaving_a_match_for_another_takes_a_second_answer(ada, bob, eve, way, headers):
    if way == "rematch":
        rematches.ask(before := played_match(ada, eve), eve)
        path = f"/matches/{before.id}/rematch/"
    elif way == "pairing":
        path = "/play/speed/pair/"
    else:
        path = f"/matches/{make_match(eve, invited=ada if way == 'challenge' else None).id}/join/"
    dealt(ada, bob, rated=True)
    client = browser_of(ada)

    def went():
        return Match.objects.filter(status="running").count() == 2 or bool(pairing.place_of(ada))

    warning = client.post(path, headers=headers)
    assert (warning.status_code, "HX-Redirect" in warning, went()) == (200, False, False)
    assert "Your rated match against <b><bdi>bob</bdi></b> goes on if you leave it" in warning.text
    client.post(path, {"anyway": "on"}, headers=headers)
    assert went()


def test_accepting_a_challenge_that_has_gone_leaves_the_player_where_they_are(ada, bob, eve):
    dealt(ada, bob)
    services.cancel(challenge := make_match(eve, invited=ada))
    answer = join(browser_of(ada), challenge, data={"stay": "on"}, headers=HTMX)
    assert "HX-Redirect" not in answer
    assert json.loads(answer["HX-Trigger"])["lobby:refused"]["why"] == "That table has closed."


def test_crossed_challenges_on_the_same_terms_are_one_match_however_often_sent(ada, bob):
    table = browser_of(ada).post("/play/dash/challenge/bob/", RATED).url
    assert [browser_of(bob).post("/play/dash/challenge/ada/", RATED).url for _ in range(2)] == [table] * 2
    assert list(Match.objects.values_list("status", "rated")) == [("running", True)]


@pytest.mark.parametrize("difference", ["terms", "playing", "rematch"])
def test_otherwise_the_later_of_two_crossed_offers_replaces_the_earlier(ada, bob, eve, difference):
    before = played_match(ada, bob)
    table = browser_of(ada).post("/play/dash/challenge/bob/", RATED).url
    if difference == "playing":
        dealt(bob, eve)
    if difference == "rematch":
        rematches.ask(before, bob)
    else:
        browser_of(bob).post("/play/dash/challenge/ada/", RATED | {"jokers": "on" if difference == "terms" else ""})
    assert Match.objects.get(status="open").invited == ada
    assert "answered with a new offer" in browser_of(ada).get(table + "aftermath/").text


@pytest.mark.parametrize("kind", ["challenge", "rematch"])
@pytest.mark.parametrize("blocker", ["host", "invited"])
def test_a_block_ends_the_offers_between_two_players_for_good(ada, bob, eve, kind, blocker):
    offer = make_match(ada, invited=bob) if kind == "challenge" else rematches.ask(played_match(ada, bob), ada)
    others = [make_match(ada, invited=eve), make_match(ada), make_match(eve, invited=bob)]
    client, other = (browser_of(ada), bob) if blocker == "host" else (browser_of(bob), ada)
    client.post(f"/blocked/{other.pk}/add/")
    assert status(offer, *others) == ["ended", "open", "open", "open"]
    assert "block" not in browser_of(other).get(f"/matches/{offer.id}/aftermath/").text
    client.post(f"/blocked/{other.pk}/remove/")
    assert offer.id not in browser_of(bob).get("/lobby/notices/").text


def test_lifting_a_block_from_before_the_upgrade_revives_no_offer(ada, bob):
    challenge = make_match(ada, invited=bob)
    client = browser_of(bob)
    client.post(f"/blocked/{ada.pk}/remove/")
    assert status(challenge) == ["open"]
    Block.objects.create(blocker=bob, blocked=ada)
    client.post(f"/blocked/{ada.pk}/remove/")
    assert status(challenge) == ["ended"]
