"""Tournaments for tests, run by calling the director."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from games.engine.events import Ended
from games.lifecycle import operations
from games.matches.models import Match
from games.tournaments import director, entries, services, standings
from games.tournaments.models import Tournament
from tests.support.matches import is_dealt, make_player, play


def make_players(count):
    return [make_player(f"pupil{letter}") for letter in "abcdefghjkmnpqrstuvwxyz"[:count]]


def make_tournament(organiser, players=(), *, started=False, **terms):
    terms = {"name": "Friday club", "game": "speed", "format": "arena", "options": {}} | terms
    tournament = services.set_up(Tournament(organiser=organiser, **terms))
    for player in players:
        entries.join(tournament, player)
    if started:
        services.start(tournament)
    return tournament


def direct(tournament, after=60):
    """One round, when the entrants have waited so many seconds more. Gives the matches that are then being played."""
    tournament.entrants.update(since=F("since") - timedelta(seconds=after))
    # However long the test has taken, it was no outage.
    Tournament.objects.filter(pk=tournament.pk, state="running").update(ticked_at=timezone.now())
    director.run(tournament)
    return list(Match.objects.filter(pairing__tournament=tournament, status="running").order_by("pairing"))


def decide(match, winner):
    """Deals, and ends it in this player's favour, or with None in a draw."""
    play(match, is_dealt)
    ended = Ended(match.seats.get(player=winner).number, "resigned") if winner else Ended(None, "deadlock")
    operations.act(match, lambda state: [ended])
    match.refresh_from_db()


def players_of(match):
    return [seat.player for seat in match.seats.all()]


def table_of(tournament):
    """`(place, name, points, wins, played)` for each entrant."""
    return [(place, entrant.player.name, *entrant.score) for place, entrant in standings.of(tournament)]
