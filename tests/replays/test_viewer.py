"""With seed 5, Speed's seat 0 is dealt 3H 8C 9C QH 3C and seat 1 6C AH AC TD 4S, and play starts at step 5."""

import json
import re
from io import BytesIO
from itertools import pairwise

import pytest
from channels.db import database_sync_to_async
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from games.accounts.personal_data import delete_account
from games.engine.events import Ended, Entry, Pinged
from games.engine.reading import read
from games.engine.record import Record
from games.engine.simulate import simulate
from games.lifecycle import operations
from games.matches.models import Match
from games.replays import views
from games.replays.records import store
from games.replays.replay import LONGEST_WAIT, Replay
from games.rules import GAMES, find_game
from tests.replays.pages import address, link, words
from tests.support.careless import play_out
from tests.support.matches import make_match, play, record_of
from tests.support.pages import cards_on_the_stage
from tests.support.reviews import store_review

HANDS = {"3H", "8C", "9C", "QH", "3C"}, {"6C", "AH", "AC", "TD", "4S"}
SECRET_PAGES = ("replay/", "replay/?step=5&view=all", "replay/frames.json?view=all", "record.json")
REVIEWS = ("review.json", "replay/review/")


def test_each_view_shows_its_own_cards(client, finish):
    match = finish()
    for seat, hand in enumerate(HANDS):
        assert cards_on_the_stage(client.get(address(match, 5, seat)).text) == hand | {"KH", "5S"}
    assert len(cards_on_the_stage(client.get(address(match, 5, "all")).text)) == 52


def test_a_bare_address_opens_at_the_deal_from_your_own_seat(client, finish, bob):
    match = finish()
    assert client.get(f"/matches/{match.id}/replay/").url == address(match, 4, "all")
    client.force_login(bob)
    assert client.get(f"/matches/{match.id}/replay/").url == address(match, 4, 1)


@pytest.mark.parametrize(
    ("step", "view", "nearest"),
    [
        ("0", "1", (1, 1)),
        ("-7", "0", (1, 0)),
        ("9" * 5000, "0", ("last", 0)),
        ("007", "all", (7, "all")),
        ("x%00", "2", (4, "all")),
        ("٣", "%00", (4, "all")),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_bad_address_goes_to_the_nearest_good_one(client, finish, step, view, nearest):
    match = finish()
    step_there = match.events.count() if nearest[0] == "last" else nearest[0]
    response = client.get(address(match, step, view) + "&pace=nan", follow=True)
    assert response.redirect_chain == [(address(match, step_there, nearest[1]), 302)]
    assert response.status_code == 200


def test_the_controls_are_links(client, finish):
    match = finish()
    page = client.get(address(match, 9, 1))
    assert [link(page, label) for label in ("First", "Back", "Play", "Next", "Last")] == [
        "?step=1&view=1",
        "?step=8&view=1",
        "?step=9&view=1&play=1",
        "?step=10&view=1",
        f"?step={match.events.count()}&view=1",
    ]
    assert "Next turn" not in page.text


def test_dash_steps_by_turn(client, finish):
    match = finish("dash")
    reveals = list(match.events.filter(type="revealed").order_by("seq").values_list("seq", flat=True))
    page = client.get(address(match, reveals[3], 0))
    assert link(page, "Previous turn") == f"?step={reveals[2]}&view=0"
    assert link(page, "Next turn") == f"?step={reveals[4]}&view=0"


def test_without_scripts_playback_reloads_in_rhythm_and_stops_at_the_end(client, finish):
    match = finish()
    countdown = client.get(address(match, 4) + "&pace=0.5&play=1")
    assert 'content="6; url=?step=5&amp;view=all&amp;pace=0.5&amp;play=1"' in countdown.text
    end = client.get(address(match, match.events.count()) + "&play=1")
    assert "http-equiv" not in end.text
    assert link(end, "Play") == "?step=1&view=all&play=1"


def test_playback_keeps_short_waits_and_cuts_long_ones():
    record = play_out("speed", {}, dice=1, careless=0, sleepy=0.1, outages=0).record()
    replay = Replay(record, "all", ("ada", "bob"))
    stops = [replay[step] for step in replay.stops]
    waits = [(b.at - a.at, b.time - a.time) for a, b in pairwise(stops)]
    assert all(shown == min(real, LONGEST_WAIT) for real, shown in waits)
    assert any(real > LONGEST_WAIT for real, _ in waits)


def test_a_record_without_times_plays_a_step_a_second():
    record = simulate(GAMES["dash"])
    replay = Replay(
        replace(record, entries=tuple(entry._replace(at=0) for entry in record.entries)), "all", ("ada", "bob")
    )
    assert [replay[step].time for step in replay.stops] == list(range(0, 1000 * len(replay.stops), 1000))


def test_pings_are_shown_but_not_stepped_through(client, ada, bob):
    match = make_match(ada, bob, seed=5)
    state = play(match, until=lambda state: state.phase == "playing")
    operations.append(match.id, [Entry(6, state.at, Pinged(1, 87))])
    play(match)
    assert "87 ms ping" not in client.get(address(match, 5)).text
    assert "87 ms ping" in client.get(address(match, 7)).text
    assert link(client.get(address(match, 5)), "Next") == "?step=7&view=all"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("phase", ["just dealt", "playing"])
@pytest.mark.parametrize(
    ("ended", "said"),
    [
        (Ended(1, "resigned"), "bob won by resignation"),
        (Ended(0, "timeout"), "ada won on time"),
        (Ended(None, "abandoned"), "Abandoned"),
        (Ended(None, "stopped"), "Stopped by a moderator"),
    ],
)
def test_a_match_that_was_cut_short_replays(client, ada, bob, game, phase, ended, said):
    match = make_match(ada, bob, game)
    state = play(match, until=lambda state: state.seq > 12 if phase == "playing" else state.board)
    operations.append(match.id, [Entry(state.seq + 1, state.at, ended)])
    page = words(client.get(address(match, state.seq + 1, 0)).text)
    assert said in page
    assert re.findall(r"(\w+) Winner", page) == ([] if ended.winner is None else [said[:3]])


def assert_reveals_nothing(client, match):
    for page in (*SECRET_PAGES, *REVIEWS):
        response = client.get(f"/matches/{match.id}/{page}")
        assert response.status_code == 404
        assert "replay" in words(response.text)
        assert "data-card" not in response.text
        assert match.seed not in response.text


def test_there_is_no_replay_before_the_deal_or_after_a_takedown(client, ada, finish):
    cancelled, taken_down = make_match(ada), finish()
    assert_reveals_nothing(client, cancelled)
    operations.cancel(cancelled)
    Match.objects.filter(pk=taken_down.pk).update(has_replay=False)
    assert_reveals_nothing(client, cancelled)
    assert_reveals_nothing(client, taken_down)


async def test_a_replay_address_during_play_reveals_nothing_and_disturbs_nobody(registry, connect, ada, bob):
    match = await database_sync_to_async(make_match)(ada, bob)
    state = await database_sync_to_async(play)(match, until=lambda state: state.phase == "playing")
    browser = await connect(f"/matches/{match.id}/socket/", ada)
    await browser.until('id="status"')
    await registry.clock.advance(0)
    while not await browser.receive_nothing(0.05):
        await browser.receive_from()
    for client in (browser.client, Client()):
        await database_sync_to_async(assert_reveals_nothing)(client, match)
    await registry.clock.advance(0)
    while not await browser.receive_nothing(0.05):
        assert "hx-swap-oob" not in await browser.receive_from()
    assert await match.events.acount() == state.seq


def test_only_very_long_replays_are_rationed(client, finish, monkeypatch):
    short, long = finish("dash"), finish("speed")
    monkeypatch.setattr(views, "LONG_MATCH", long.events.count())
    monkeypatch.setattr(views, "LONG_REQUESTS_AN_HOUR", 1)
    assert [client.get(address(match)).status_code for match in (long, long, short)] == [200, 429, 200]


def test_watching_a_reviewed_match_writes_nothing(client, finish, ada):
    store_review(match := finish())
    client.force_login(ada)
    with CaptureQueriesContext(connection) as queries:
        for page in (*SECRET_PAGES, *REVIEWS):
            assert client.get(f"/matches/{match.id}/{page}", follow=True).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize("game", GAMES)
def test_the_record_downloads_and_verifies(client, finish, game):
    match = finish(game, rated=True)
    response = client.get(f"/matches/{match.id}/record.json")
    [record] = read(BytesIO(response.content), find_game)
    assert isinstance(record, Record)
    assert (record.id, record.rated, record.fairness.seed) == (match.id, True, match.seed)
    assert json.loads(response.content)["players"] == [{"name": "ada", "bot": False}, {"name": "bob", "bot": False}]


def test_a_shared_link_says_who_played_what(client, finish):
    match = finish(levels=("hard", "easy"))
    page = client.get(address(match)).text
    assert '<meta property="og:title" content="ada vs bob · Speed">' in page
    assert re.search(
        r'og:description" content="Replay of a casual match of Speed between ada and bob, .*ada won\."', page
    )


def test_a_deleted_player_is_named_nowhere(client, finish, bob):
    match = finish()
    delete_account(bob)
    for page in SECRET_PAGES:
        text = client.get(f"/matches/{match.id}/{page}", follow=True).text
        assert not re.search(r"\bbob\b", text)
        assert "Deleted player" in text


def test_the_receipt_is_worked_out_from_the_log(client, db):
    records = (simulate(GAMES["speed"], key=key) for key in range(200))
    record = next(r for r in records if any(entry.event.type == "reshuffled" for entry in r.entries))
    match = store(record, imported=False, listed=False)
    page = words(client.get(address(match)).text)
    assert re.search(r"The deal and \d reshuffles? follow from the seed", page)
    assert match.seed in page
    Match.objects.filter(pk=match.pk).update(seed="0" * 64)
    assert "The cards do not follow from the seed" in client.get(address(match)).text
    Match.objects.filter(pk=match.pk).update(seed="")
    assert "came without a seed" in client.get(address(match)).text
    assert record_of(Match.objects.get(pk=match.pk)).fairness is None
