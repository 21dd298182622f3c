from datetime import timedelta
from typing import get_args

import pytest
from django.utils import timezone

from games.accounts.models import Player
from games.api import tournaments
from games.lifecycle import operations
from games.tournaments import entries, services
from games.tournaments.formats import FORMATS
from games.tournaments.models import Tournament
from games.tournaments.refusals import Cause
from tests.api.conftest import ask, make_bot
from tests.support.tournaments import decide, direct, make_tournament, table_of

TERMS = {"name": "Bots at noon", "game": "speed", "format": "arena"}


def make(bot, **terms):
    return ask(bot.key, "POST", body=TERMS | terms, under="tournaments")


def made(bot, **terms):
    status, body = make(bot, **terms)
    assert (status, set(body)) == (201, {"id"})
    return Tournament.objects.get(pk=body["id"])


def do(bot, action, tournament):
    status, body = ask(bot.key, "POST", f"/{tournament.id}/{action}", b"", under="tournaments")
    assert status != 200 or body == {"id": tournament.id}
    return status if status == 200 else (status, body)


def look(bot, tournament):
    return ask(bot.key, "GET", f"/{tournament.id}", under="tournaments")[1]


def test_one_that_a_program_makes_is_listed_unrated_and_has_no_player_yet(robo):
    tournament = made(robo, name=" Bots\u202e at\0\nnoon ", options={"jokers": True})
    assert (tournament.name, tournament.organiser, tournament.minutes) == ("Bots at noon", robo, services.USUAL)
    assert (tournament.listed, tournament.rated, tournament.admits_bots) == (True, False, True)
    assert (tournament.options["jokers"], tournament.options["timed"]) == (True, True)
    rest = {"options": tournament.options, "state": "open", "ends_in": None, "status": None, "match": None}
    assert look(robo, tournament) == {"id": tournament.id, **TERMS, **rest}


@pytest.mark.parametrize(
    ("terms", "minutes"),
    [
        ({"minutes": 10, "name": "é" * 40}, 10),
        ({"minutes": 120, "options": {"timed": True}}, 120),
        ({"minutes": None, "options": None}, services.USUAL),
        ({"minutes": 10, "format": "round_robin", "game": "dash"}, None),
    ],
)
def test_terms_at_the_limits_are_taken(robo, terms, minutes):
    assert made(robo, **terms).minutes == minutes


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"\xff", b"[" * 100_000, [], {}),
        *({key: value for key, value in TERMS.items() if key != missing} for missing in TERMS),
        *(TERMS | {"name": name} for name in ("", " \u200b\0", "x" * 41, "x" * 50_000, "\ud800", 1, None)),
        *(TERMS | {"game": game} for game in ("chess", "speed\0", 1)),
        *(TERMS | {"format": kind} for kind in ("swiss", "", ["arena"])),
        *(TERMS | {"minutes": minutes} for minutes in (9, 121, 0, -10, 10**30, 10.5, "10", True)),
        *(TERMS | {"options": options} for options in ([], {"timed": 0}, {"wild": True}, {"\0": True})),
        TERMS | {"rated": True},
        b'{"name": "a", "game": "speed", "format": "arena", "options": {"timed": ' + b"[" * 100_000,
    ],
    ids=lambda body: ascii(body)[-40:],
)
def test_bad_input_makes_nothing(robo, body):
    assert ask(robo.key, "POST", body=body, under="tournaments") == (400, "bad_input")
    assert not Tournament.objects.exists()


@pytest.mark.parametrize("options", [{"timed": False}, {"correspondence": True}])
def test_a_tournament_without_its_clocks_is_refused_with_the_reason(client, robo, options):
    body, headers = TERMS | {"game": "dash", "options": options}, {"Authorization": f"Bearer {robo.key}"}
    reply = client.post("/api/v1/tournaments", body, "application/json", headers=headers)
    assert (reply.status_code, reply.json()["message"]) == (
        400,
        "a tournament is always timed, and never correspondence",
    )


def test_making_them_is_limited(robo, monkeypatch):
    first, *_ = [made(robo) for _ in range(services.MAX_UNFINISHED)]
    assert make(robo) == (429, "too_many_unfinished")
    services.end(first)
    monkeypatch.setattr(services, "MAX_A_DAY", services.MAX_UNFINISHED)
    assert make(robo) == (429, "too_many_today")


def test_only_its_organiser_ends_one_and_may_do_so_twice(robo, tinman):
    waiting, running = made(robo, format="round_robin"), made(robo)
    services.start(running)
    assert do(tinman, "end", waiting) == (403, "not_organiser")
    assert [do(robo, "end", one) for one in (waiting, waiting, running, running)] == [200] * 4
    direct(running)
    assert [look(robo, one)["state"] for one in (waiting, running)] == ["cancelled", "finished"]


def test_programs_join_start_and_find_their_matches(robo, tinman):
    tournament = made(robo, minutes=10)
    assert [do(bot, "join", tournament) for bot in (robo, tinman, tinman)] == [200] * 3
    assert (do(tinman, "start", tournament), look(robo, tournament)["state"]) == ((403, "not_organiser"), "open")
    assert [do(robo, "start", tournament) for _ in range(2)] == [200] * 2
    for _ in range(2):
        [match] = direct(tournament, after=0)
        assert ask(tinman.key)[1] == {"playing": [match.id], "invited": []}
        assert (look(tinman, tournament)["match"], match.rated, match.listed) == (match.id, False, True)
        decide(match, tinman)
    assert table_of(tournament) == [(1, "tinman", 4, 2, 2), (2, "robo", 0, 0, 2)]
    assert 0 < look(robo, tournament)["ends_in"] <= 600_000


def test_a_program_that_forfeits_can_tell_that_it_is_paused_and_come_back(robo, tinman):
    tournament = make_tournament(robo, [robo, tinman], started=True, admits_bots=True)
    operations.resign(direct(tournament)[0], robo.pk)
    assert ([look(bot, tournament)["status"] for bot in (robo, tinman)], direct(tournament)) == (
        ["paused", "active"],
        [],
    )
    assert (do(robo, "join", tournament), len(direct(tournament))) == (200, 1)


def test_leaving_withdraws_and_may_be_done_twice(robo, tinman):
    tournament = make_tournament(robo, [robo, tinman], admits_bots=True)
    assert [do(robo, "leave", tournament) for _ in range(2)] == [200] * 2
    services.start(tournament)
    assert do(tinman, "leave", tournament) == 200
    assert [look(bot, tournament)["status"] for bot in (robo, tinman)] == [None, "withdrawn"]


def test_each_refusal_to_join_or_start_has_its_status(robo, tinman, ada, monkeypatch):
    assert do(robo, "join", make_tournament(ada)) == (403, "no_bots")
    tournament, others = made(robo, format="round_robin"), [make_bot(name) for name in ("tiktok", "talos", "golem")]
    entries.join(tournament, tinman)
    entries.remove(tournament, tinman)
    assert (do(tinman, "join", tournament), do(robo, "start", tournament)) == ((403, "removed"), (409, "too_few"))
    monkeypatch.setitem(FORMATS, "round_robin", FORMATS["round_robin"]._replace(most=3))
    assert [do(bot, "join", tournament) for bot in (*others, robo)] == [200, 200, 200, (409, "full")]
    assert (do(robo, "start", tournament), do(robo, "join", tournament)) == (200, (409, "started"))
    services.stop(tournament)
    assert [do(robo, action, tournament) for action in ("join", "start", "leave")] == [(409, "over")] * 2 + [200]


def test_no_refusal_lacks_a_status():
    assert set(tournaments.STATUSES) == set(get_args(Cause))


def test_one_that_is_taken_down_is_not_there(robo):
    tournament = made(robo)
    Tournament.objects.update(taken_down=True)
    for absent in (tournament, Tournament(id="a" * 12), Tournament(id="%00")):
        assert {do(robo, action, absent) for action in ("join", "leave", "start", "end")} == {(404, "not_found")}
        assert look(robo, absent) == "not_found"


def test_a_suspended_bot_and_a_wrong_method_change_nothing(robo):
    tournament = made(robo)
    assert ask(robo.key, "GET", f"/{tournament.id}/join", under="tournaments") == (405, "bad_method")
    Player.objects.update(suspended_until=timezone.now() + timedelta(days=1))
    assert {make(robo), do(robo, "join", tournament), do(robo, "start", tournament)} == {(403, "suspended")}
    assert (Tournament.objects.get().state, tournament.entrants.count()) == ("open", 0)
