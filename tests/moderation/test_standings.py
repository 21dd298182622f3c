"""Whatever a moderator does, and whoever leaves, a tournament's standings are what its matches say."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.engine import referee
from games.lifecycle import operations
from games.matches.models import Match
from games.moderation.models import Sanction
from games.moderation.templatetags.moderation import admin_page
from games.tournaments import director, entries, services
from games.tournaments.models import Tournament
from games.tournaments.refusals import Refused
from tests.support.matches import is_dealt, play
from tests.support.moderation import done, form_for
from tests.support.pages import browser_of
from tests.support.races import together
from tests.support.tournaments import decide, direct, make_players, make_tournament, players_of

FORMATS = pytest.mark.parametrize("format", ["arena", "round_robin"])


def recount(tournament, gone):
    """From the matches alone. `gone` forfeited whatever of theirs was not dealt, or never began."""
    entered = [entrant.player for entrant in tournament.entrants.select_related("player")]
    points, wins, met = Counter(), Counter(), set()
    winners = []
    for match in Match.objects.filter(tournament=tournament.pk, status="ended"):
        players = players_of(match)
        met |= {*players} if gone in players else set()
        if match.voided or match.reason == "stopped":
            continue
        if match.winner is not None:
            winners.append(players[match.winner])
        elif match.has_replay:
            points.update(players)
        else:
            winners += [player for player in players if player != gone]
    if tournament.rules.fixtures and gone in entered:
        winners += [player for player in entered if player != gone and player not in met]
    wins.update(winners)
    points.update(winners * 2)
    score = {player: (points[player], wins[player]) for player in entered}
    return sorted((1 + sum(other > own for other in score.values()), one.name, *own) for one, own in score.items())


def check(tournament, gone=None):
    rows = browser_of().get(f"/tournaments/{tournament.pk}/standings.json").json()["standings"]
    assert sorted((row["place"], row["name"], row["points"], row["wins"]) for row in rows) == recount(tournament, gone)


def play_round(tournament):
    """The earliest account wins, and the two latest draw."""
    for match in direct(tournament):
        first, second = sorted(players_of(match), key=lambda player: player.pk)
        decide(match, None if (first.name, second.name) == ("pupilc", "pupild") else first)


def play_out(tournament):
    play_round(tournament)
    if not tournament.rules.fixtures:
        services.end(tournament)
    for _ in range(5):
        play_round(tournament)
    assert tournament.state == "finished"


def match_of(player, status):
    return Match.objects.filter(seats__player=player, status=status).earliest("created_at")


@FORMATS
@pytest.mark.parametrize("moment", ["before", "between", "seated", "dealt", "after"])
@pytest.mark.parametrize("blow", ["suspend", "delete", "rename"])
def test_a_player_is_suspended_deleted_or_renamed(mia, ada, format, moment, blow):
    star, *others = make_players(4)
    cup = make_tournament(ada, [star, *others], format=format, started=moment != "before")
    if moment != "before":
        play_round(cup)
    if moment in ("seated", "dealt"):
        direct(cup)
    if moment == "dealt":
        play(match_of(star, "running"), is_dealt)
    if moment == "after":
        play_out(cup)

    delete_account(star) if blow == "delete" else done(mia, star, blow)

    gone = None if blow == "rename" else star
    seats = star.seats.count()
    if moment == "before":
        services.start(cup)
    direct(cup)
    check(cup, gone)
    if moment != "after":
        play_out(cup)
    check(cup, gone)
    assert "pupila" in browser_of().get(cup.get_absolute_url()).text or blow != "suspend" or moment == "before"
    assert "pupila" not in browser_of().get(cup.get_absolute_url()).text or blow == "suspend"
    if gone:
        assert (star.seats.count(), star.entries.count()) == (seats, int(moment != "before"))


@FORMATS
@pytest.mark.parametrize("moment", ["during", "after"])
def test_a_void_and_its_lifting(mia, ada, format, moment):
    star, *others = make_players(4)
    cup = make_tournament(ada, [star, *others], format=format, started=True)
    play_out(cup) if moment == "after" else (play_round(cup), direct(cup))
    won, before = match_of(star, "ended"), star.entries.get().points
    for button, lost in ((f"void:{won.pk}", 2), ("lift", 0), (f"void:{won.pk}", 2)):
        done(mia, won, button)
        assert star.entries.get().points == before - lost
        check(cup)
    if moment == "during":
        running = match_of(star, "running")
        done(mia, running, f"stop:{running.pk}")
        play_out(cup)
    check(cup)
    done(mia, Sanction.objects.filter(action__kind="void").latest("id"), "lift")
    check(cup)


def test_somebody_whose_suspension_is_lifted_can_come_back_to_an_arena(mia, ada, bob, eve):
    cup = make_tournament(ada, [bob, eve], started=True)
    decide(direct(cup)[0], bob)
    done(mia, bob, "suspend")
    with pytest.raises(Refused):
        entries.join(cup, bob)
    done(mia, Sanction.objects.get(), "lift")
    assert entries.join(cup, bob).points == 2
    assert direct(cup)


@FORMATS
@pytest.mark.parametrize("blow", ["suspend", "delete"])
def test_an_organisers_running_ones_play_out_and_the_rest_are_cancelled(boss, ada, format, blow):
    Player.objects.filter(pk=ada.pk).update(is_staff=True, is_superuser=True)
    ada.refresh_from_db()
    daily = {"repeats": "daily", "time_zone": "UTC", "starts_at": timezone.now() + timedelta(hours=1)}
    running = make_tournament(ada, make_players(4), format=format, started=True, **daily)
    make_tournament(ada, format=format, **daily)
    make_tournament(ada, format=format)
    delete_account(ada) if blow == "delete" else done(boss, ada, blow)
    play_out(running)
    check(running)
    assert list(Tournament.objects.exclude(pk=running.pk).values_list("state", "repeats")) == [("cancelled", "")] * 3


def test_data_json_has_those_organised_and_entered(ada, bob):
    cup = make_tournament(ada, [ada, bob], started=True)
    decide(direct(cup)[0], bob)
    data = browser_of(ada).get("/accounts/data.json").json()
    assert [(one["id"], one["name"], one["game"]) for one in data["tournaments_organised"]] == [
        (cup.pk, cup.name, "speed")
    ]
    (entry,) = data["tournaments_entered"]
    assert [entry[key] for key in ("id", "place", "players", "points", "played")] == [cup.pk, 2, 2, 0, 1]
    assert browser_of(bob).get("/accounts/data.json").json()["tournaments_organised"] == []


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@FORMATS
@pytest.mark.parametrize("blow", ["suspend", "delete", "void", "take_down"])
def test_it_all_happens_at_once(mia, format, blow):
    """This matters most with --postgres, where locks taken in two orders would deadlock."""
    star, *others = make_players(6)
    cup = make_tournament(star, [star, *others], format=format, started=True)
    waiting = make_tournament(star, others)
    play_round(cup)
    matches, won = direct(cup), match_of(star, "ended")
    for match in matches:
        play(match, is_dealt)
    row, button = {"void": (won, f"void:{won.pk}"), "take_down": (cup, f"take_down_tournament:{cup.pk}")}.get(
        blow, (star, "suspend")
    )

    def join():
        with suppress(Refused):
            entries.join(Tournament.objects.get(pk=waiting.pk), Player.objects.get(pk=star.pk))

    decision = partial(browser_of(mia).post, admin_page(row), form_for(mia, row, button))
    answer, *_ = together(
        partial(delete_account, star) if blow == "delete" else decision,
        join,
        partial(director.run, Tournament.objects.get(pk=cup.pk)),
        *(partial(operations.act, match, lambda state: referee.resignation(state, 0)) for match in matches),
    )
    assert blow == "delete" or answer.status_code == 302
    Tournament.objects.update(taken_down=False)
    direct(cup)
    check(cup, star if blow in ("suspend", "delete") else None)
