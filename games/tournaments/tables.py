"""What a table shows of the tournament that its match is part of."""

from typing import NamedTuple

from django.http import HttpRequest

from games.matches.models import Match
from games.tournaments import standings
from games.tournaments.models import Entrant, Tournament


class Part(NamedTuple):
    tournament: Tournament | None
    """None for a viewer who is not to learn of it."""
    entrant: Entrant | None = None
    place: int | None = None


def part_of(match: Match, request: HttpRequest) -> Part:
    """Whoever has the address of an unlisted tournament can join it, so a link to one match does not give that away."""
    tournament = Tournament.objects.get(pk=match.tournament)
    entrant = tournament.entrants.filter(player=request.user.pk).first()
    knows_of_it = tournament.listed or entrant or tournament.organiser_id == request.user.pk
    if not request.user.is_staff and (tournament.taken_down or not knows_of_it):
        return Part(None)
    return Part(tournament, entrant, standings.place_of(entrant) if entrant and entrant.played else None)
