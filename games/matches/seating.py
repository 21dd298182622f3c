"""Who sits where, and who may sit down."""

from typing import Literal, TypeAlias

from django.db.models import Exists, OuterRef, QuerySet

from games.accounts.models import Player
from games.matches.models import Match, Seat

MAX_OPEN = 10
MAX_UNFINISHED = 50

Cause: TypeAlias = Literal["suspended", "too_many", "taken", "own_table", "not_invited", "blocked"]


class CannotSit(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


def admit(player: Player) -> None:
    """Raises CannotSit unless the player may begin another match now."""
    player.refresh_from_db(fields=["suspended_until", "is_active"])
    if player.is_suspended or not player.is_active:
        raise CannotSit("suspended")
    if sitting_at(player, Match.Status.RUNNING).count() >= MAX_UNFINISHED:
        raise CannotSit("too_many")


def sitting_at(player: Player | int, *statuses: str) -> QuerySet[Match]:
    """Found through the few unfinished matches. A join would walk through every seat that the player ever had."""
    return Match.objects.filter(Exists(Seat.objects.filter(match=OuterRef("pk"), player=player)), status__in=statuses)


def invitations(host: Player, invited: Player) -> list[Match]:
    # Sifted here: asked for who is invited, SQLite would go by the index that holds every past match.
    return [match for match in sitting_at(host, Match.Status.OPEN) if match.invited_id == invited.pk]
