"""A tournament's standings, as stored."""

from typing import NamedTuple

from games.tournaments import points
from games.tournaments.models import Entrant, Tournament


class Standing(NamedTuple):
    place: int
    entrant: Entrant


def of(tournament: Tournament) -> list[Standing]:
    """The first first. Whoever was removed has no place, though their opponents keep their points."""
    placed = tournament.entrants.exclude(status=Entrant.Status.REMOVED).select_related("player").order_by("pk")
    entrants = {entrant.pk: entrant for entrant in placed}
    places = points.places({pk: entrant.score for pk, entrant in entrants.items()})
    return [Standing(place, entrants[pk]) for pk, place in places.items()]
