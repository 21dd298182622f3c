"""A tournament's standings, as stored."""

from typing import Any, NamedTuple

from django.db.models import Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from games.tournaments import points
from games.tournaments.models import Entrant, Tournament


class Placing(NamedTuple):
    place: int
    entrant: Entrant


def of(tournament: Tournament) -> list[Placing]:
    """The first first. Whoever was removed has no place, though their opponents keep their points."""
    placed = tournament.entrants.exclude(status=Entrant.Status.REMOVED).select_related("player").order_by("pk")
    entrants = {entrant.pk: entrant for entrant in placed}
    places = points.places({pk: entrant.score for pk, entrant in entrants.items()})
    return [Placing(place, entrants[pk]) for pk, place in places.items()]


def place_of(entrant: Entrant) -> int | None:
    placed = Entrant.objects.filter(pk=entrant.pk).exclude(status=Entrant.Status.REMOVED)
    place: int | None = with_places(placed).values_list("place", flat=True).first()
    return place


def with_places(entries: QuerySet[Entrant]) -> QuerySet[Any]:
    """Adds `place` and `players`, as `of` gives them, without reading the whole standings."""
    placed = Entrant.objects.filter(tournament=OuterRef("tournament")).exclude(status=Entrant.Status.REMOVED)
    ahead = placed.filter(Q(points__gt=OuterRef("points")) | Q(points=OuterRef("points"), wins__gt=OuterRef("wins")))
    return entries.select_related("tournament").annotate(place=_count(ahead) + 1, players=_count(placed))


def _count(entrants: QuerySet[Entrant]) -> Subquery:
    return Subquery(entrants.values(count=Func("pk", function="COUNT", output_field=IntegerField())))
