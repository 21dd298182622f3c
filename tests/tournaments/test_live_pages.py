"""What open pages and the projector are sent."""

import pytest
from channels.db import database_sync_to_async as in_thread
from django.db import transaction

from games.live.regions import SPECTATOR, room
from games.matches.models import Match
from games.push.consumers import player_topic
from games.push.pages import signer
from games.tournaments import entries, scoring, ticker
from games.tournaments.models import Tournament
from games.tournaments.regions import Audience
from games.tournaments.ticker import StandingsTicker
from tests.support.matches import is_dealt, play
from tests.support.pages import browser_of, cards_in, seen
from tests.support.tournaments import decide, direct, make_players, make_tournament


@pytest.fixture
def arena(ada, bob):
    tournament = make_tournament(ada, [ada, bob], started=True, game="dash")
    (tournament.match,) = direct(tournament)
    return tournament


@transaction.atomic
def void(tournament):
    Match.objects.update(voided=True)
    scoring.rescore(Match.objects.get())


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (lambda arena: arena.organiser.rename("Adele"), "Lost to Adele"),
        (lambda arena: Tournament.objects.update(name="Renamed"), "Renamed"),
        (lambda arena: entries.pause(arena, arena.organiser), "Paused"),
        (void, "Voided, against bob"),
        (lambda arena: Tournament.objects.update(taken_down=True), "data-gone"),
    ],
)
async def test_a_change_reaches_an_open_page(transactional_db, arena, ada, connect, runtime, change, shown):
    await in_thread(decide)(arena.match, ada)
    page = await connect(f"/socket/?follow={signer.sign(Audience(arena.pk, 1, False).topic)}")
    standings = StandingsTicker(runtime.topics)
    await page.until("connected")
    await standings.tick()
    assert shown not in await page.until("Won against bob")
    await standings.tick()
    await in_thread(change)(arena)
    await standings.tick()
    assert shown in await page.receive_from(timeout=20)


def test_the_queries_of_a_tick_do_not_grow_with_the_entrants(arena, runtime, django_assert_num_queries):
    standings, audiences = StandingsTicker(runtime.topics), [Audience(arena.pk, page, False) for page in (0, 1)]
    for player in make_players(12):
        entries.join(arena, player)
        direct(arena)
        with django_assert_num_queries(6):
            standings.draw(audiences)
        direct(arena, after=0)
        with django_assert_num_queries(2):
            standings.draw(audiences)


def test_long_standings_are_drawn_less_often_unless_the_tournament_itself_changes(arena, ada, runtime, monkeypatch):
    standings, audience = StandingsTicker(runtime.topics), Audience(arena.pk, 1, False)

    def tick():
        return "".join(standings.draw([audience])[audience].values())

    monkeypatch.setattr(ticker, "LETTERS_A_TICK", len(tick()) // 2 + 1)
    decide(arena.match, ada)
    assert ["Won against" in tick() for _ in range(2)] == [False, True]
    Tournament.objects.update(name="Renamed")
    assert "Renamed" in tick()


def test_a_replay_that_is_taken_down_soon_loses_its_link(arena, ada, runtime):
    decide(arena.match, ada)
    standings, audience = StandingsTicker(runtime.topics), Audience(arena.pk, 1, False)
    assert arena.match.pk in standings.draw([audience])[audience]["standings_region"]
    Match.objects.update(has_replay=False)
    *_, last = (standings.draw([audience]) for _ in range(ticker.REDRAW_EVERY))
    assert arena.match.pk not in last[audience]["standings_region"]


def test_the_projector_shows_an_organiser_who_is_playing_only_what_a_visitor_sees(arena, ada):
    play(arena.match, is_dealt)
    address = f"{arena.get_absolute_url()}projector/{arena.match.pk}/"
    own, public = (cards_in(seen(arena.match.get_absolute_url(), viewer)) for viewer in (ada, None))
    assert cards_in(seen(address, ada)) == public != own
    assert browser_of(ada).get(address)["X-Frame-Options"] == "SAMEORIGIN"
    projector = seen(f"{arena.get_absolute_url()}projector/", ada)
    assert address in projector
    assert "page.js" not in projector


async def test_so_do_its_sockets_which_are_no_sign_that_they_are_there(transactional_db, arena, ada, connect, runtime):
    await in_thread(play)(arena.match, is_dealt)
    projected = await connect(f"/projector/matches/{arena.match.pk}/socket/", ada)
    first = await projected.until('id="status"')
    await (await connect("/projector/socket/", ada)).until("connected")
    assert runtime.presence.members(room(arena.match.pk)) == {SPECTATOR: 1}
    assert not runtime.presence.members(player_topic(ada.pk))
    await projected.send_json_to({"type": "resign", "id": 1})
    await projected.until("not_seated")
    visitor, seated = [await connect(f"/matches/{arena.match.pk}/socket/", viewer) for viewer in (None, ada)]
    assert (
        cards_in(first) == cards_in(await visitor.until('id="status"')) != cards_in(await seated.until('id="status"'))
    )
