import re
from datetime import timedelta

import pytest
from channels.db import database_sync_to_async
from django.test import Client
from django.utils import timezone

from games.engine.record import from_dict
from games.engine.verify import verify
from games.matches.models import FollowUp, Match
from games.push.connection import Close
from games.replays.records import store
from games.rules import find_game
from tests.support.matches import is_dealt, make_match, play, played_match
from tests.support.pages import browser_of, cards_in
from tests.support.reviews import store_review

STEP = 12


@pytest.fixture(params=["speed", "dash"])
def source(request, ada, bob):
    return played_match(ada, bob, request.param)


def begin(client, source, step=STEP, **fields):
    answer = client.post(f"/matches/{source.id}/from/{step}/", fields)
    return Match.objects.get(pk=answer.url.split("/")[2])


def record(match, client=None):
    return (client or Client()).get(f"/matches/{match.id}/record.json").json()


def card_events(events):
    quiet = ("seated", "ready", "ended", "took_over", "hinted", "restarted")
    return [{**event, "seq": 0, "at": 0} for event in events if event["type"] not in quiet]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_visitor_plays_on_against_a_bot_and_the_original_stays(client, source, seat):
    original = record(source)
    FollowUp.objects.all().delete()
    match = begin(client, source, seat=seat, level="2")
    assert [each.level for each in match.seats.all()] == ([None, 2] if seat == 0 else [2, None])
    assert (match.rated, match.listed, match.options["timed"]) == (False, False, False)
    play(match, until=is_dealt)
    page = client.get(match.get_absolute_url()).text
    assert "they may be known" in page
    assert source.id not in page

    play(match)
    made, copied = record(match), card_events(original["events"][:STEP])
    assert made["origin"] == {"kind": "replay", "match": source.id, "seq": STEP}
    assert "fairness" not in made
    assert [event["type"] for event in made["events"][:4]] == ["seated", "ready", "ready", "dealt"]
    assert card_events(made["events"])[: len(copied)] == copied
    verify(from_dict(made, find_game))
    assert record(source) == original
    assert list(FollowUp.objects.values_list("step", flat=True)) == ["review"]

    replay = client.get(f"/matches/{match.id}/replay/", follow=True)
    assert f"step={match.events.get(type='took_over').seq}&" in replay.redirect_chain[0][0]
    assert "From a position" in replay.text
    assert f"/matches/{source.id}/replay/?step={STEP}" in replay.text


@pytest.mark.parametrize("seat", [0, 1])
def test_a_friend_takes_the_other_seat_by_link(source, ada, eve, seat):
    match = begin(browser_of(ada), source, seat=seat, friend="on")
    assert (match.status, match.listed) == ("open", False)
    assert match.get_absolute_url() in browser_of(ada).get(match.get_absolute_url()).text
    friend = browser_of(eve)
    page = friend.get(match.get_absolute_url()).text
    assert "They may already know them" in page
    assert not cards_in(page)
    assert source.id not in page
    friend.post(f"/matches/{match.id}/join/")
    assert dict(match.seats.values_list("number", "player")) == {seat: ada.pk, 1 - seat: eve.pk}
    assert play(match).result
    assert not match.rated


@pytest.mark.parametrize("seat", [0, 1])
def test_the_host_is_fetched_to_the_table_from_either_seat(ada, bob, eve, told, seat):
    match = begin(browser_of(ada), played_match(bob, "easy"), seat=seat, friend="on")
    browser_of(eve).post(f"/matches/{match.id}/join/")
    assert [topic for topic, _ in told if topic.startswith("idle:")] == [f"idle:{ada.pk}"]


def test_a_host_in_the_second_seat_can_cancel(source, ada):
    match = begin(host := browser_of(ada), source, seat=1, friend="on")
    assert host.post(f"/matches/{match.id}/cancel/", follow=True).status_code == 200
    assert Match.objects.get(pk=match.id).reason == "abandoned"
    assert host.get(match.get_absolute_url()).status_code == 200
    assert host.get(f"/matches/{match.id}/aftermath/").status_code == 200


@pytest.mark.parametrize("against", [{"level": "easy"}, {"friend": "on"}])
def test_pressing_twice_is_one_table_and_another_step_is_another(source, ada, against):
    client = browser_of(ada)
    first = begin(client, source, seat=0, **against)
    assert begin(client, source, seat=0, **against) == first
    assert begin(client, source, STEP + 1, seat=0, **against) != first
    assert begin(client, source, seat=1, **against) != first


def test_an_ordinary_match_is_never_answered_with_a_waiting_position(source, ada):
    client = browser_of(ada)
    match = begin(client, source, seat=0, level="easy")
    options = {name: "on" for name, chosen in match.options.items() if chosen}
    assert match.id not in client.post(f"/play/{source.game}/bot/", {"level": "easy", **options}).url


def test_the_offer_shows_only_the_chosen_seats_cards(client, source):
    first, second = (set(cards_in(client.get(f"/matches/{source.id}/from/{STEP}/?seat={n}").text)) for n in (0, 1))
    assert first - second
    assert second - first


def test_the_same_deal_is_offered_to_a_friend(client, source):
    answer = client.get(f"/matches/{source.id}/deal/", follow=True)
    assert answer.redirect_chain[0][0] == f"/matches/{source.id}/from/4/?friend"
    assert "Challenge a friend to this deal" in answer.text


@pytest.mark.parametrize("method", ["get", "post"])
def test_what_cannot_be_played_on_is_refused_with_the_reason(client, source, ada, bob, method):
    running = played_match(ada, bob, until=is_dealt)
    taken_down = played_match(ada, bob)
    Match.objects.filter(pk=taken_down.pk).update(has_replay=False)
    last, before = source.events.count(), Match.objects.count()
    for match, step, status, words in [
        (running, 4, 404, "has not ended"),
        (taken_down, 4, 404, "taken down"),
        (source, 1, 409, "no card has been dealt"),
        (source, last - 1, 409, "already decided"),
        (source, last, 409, "already decided"),
        (source, last + 1, 404, "no such step"),
        (source, 10**30, 404, "no such step"),
    ]:
        answer = getattr(client, method)(f"/matches/{match.id}/from/{step}/", {"seat": 0, "level": "easy"})
        assert (answer.status_code, words in answer.text, cards_in(answer.text)) == (status, True, [])
    assert Match.objects.count() == before


@pytest.mark.parametrize("fields", [{}, {"seat": 2, "level": "easy"}, {"seat": 0}, {"seat": 0, "level": "11"}])
def test_bad_choices_open_nothing(client, source, fields):
    assert "not understood" in client.post(f"/matches/{source.id}/from/{STEP}/", fields, follow=True).text
    assert Match.objects.count() == 1


def test_a_script_that_says_no_to_a_friend_gets_the_bot(client, ada):
    match = begin(client, played_match(ada, "easy"), seat=0, level="3", friend="false")
    assert match.seats.get(number=1).level == 3


def test_an_import_can_be_played_on_and_keeps_its_origin_unlinked(client, source):
    play(match := begin(client, source, seat=0, level="easy"))
    imported = store(verify(from_dict(record(match), find_game)), imported=True, listed=False)
    assert record(imported)["origin"] == record(match)["origin"]
    assert source.id not in client.get(f"/matches/{imported.id}/replay/", follow=True).text
    assert play(begin(client, imported, imported.events.count() - 3, seat=1, level="easy")).result


def test_the_reviews_mistakes_lead_to_positions_that_can_be_played(client, ada, bob):
    for game in ("speed", "dash"):
        play(match := make_match(ada, bob, game), levels=("easy", "easy"))
        store_review(match)
        page = client.get(f"/matches/{match.id}/replay/", follow=True).text
        links = re.findall(r'href="([^"]+)" rel="nofollow">Try it again from here', page)
        assert links
        assert {client.get(link).status_code for link in links} == {200}


class TestPrivateMatch:
    @pytest.fixture
    def private(self, ada):
        return played_match(ada, "easy", private_until=timezone.now() + timedelta(hours=1))

    PATHS = ("", "replay/", "replay/frames.json", "replay/review/", "record.json", "review.json", "from/6/", "deal/")

    @pytest.mark.parametrize("path", PATHS)
    def test_it_opens_to_its_player_alone_until_its_time(self, private, ada, bob, later, path):
        address = f"/matches/{private.id}/{path}"
        for stranger in (Client(), browser_of(bob)):
            answer = stranger.get(address, follow=True)
            assert (answer.status_code, cards_in(answer.text)) == (404, [])
        assert browser_of(ada).get(address, follow=True).status_code in (200, 202)
        later(hours=2)
        assert Client().get(address, follow=True).status_code in (200, 202)

    @pytest.mark.parametrize("path", ["aftermath/", "ratings/", "chat/", "report/"])
    def test_so_do_the_parts_of_its_page(self, private, ada, bob, path):
        address = f"/matches/{private.id}/{path}"
        assert [browser_of(viewer).get(address).status_code for viewer in (None, bob, ada)] == [404, 404, 200]

    def test_no_stranger_can_talk_at_it(self, private, bob):
        assert browser_of(bob).post(f"/matches/{private.id}/chat/say/", {"text": "Hello"}).status_code == 404
        assert not private.chat_lines.exists()

    def test_its_positions_stay_private_and_go_to_no_friend(self, private, ada):
        client = browser_of(ada)
        assert begin(client, private, seat=0, level="easy").private_until == private.private_until
        answer = client.post(f"/matches/{private.id}/from/{STEP}/", {"seat": 0, "friend": "on"}, follow=True)
        assert "challenge a friend to them tomorrow" in answer.text
        assert Match.objects.count() == 2

    def test_staff_see_none_of_its_cards(self, private, admin_client):
        page = admin_client.get(f"/admin/matches/match/{private.id}/change/").text
        assert "only once the day is over" in page
        assert not re.search(r"(&quot;|\")[2-9TJQKA][SHDC]\1", page)

    async def test_it_has_no_spectators(self, connect, ada, bob):
        until = timezone.now() + timedelta(hours=1)
        match = await database_sync_to_async(make_match)(ada, "easy", private_until=until)
        for stranger in (None, bob):
            assert await (await connect(f"/matches/{match.id}/socket/", stranger)).closed() == Close.NOT_FOUND
        await (await connect(f"/matches/{match.id}/socket/", ada)).until("status")
