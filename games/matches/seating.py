"""Who sits where, and who may sit down."""

from typing import Literal, TypeAlias

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.accounts.models import Player
from games.matches.models import LIVE, Match, Seat

# Live matches and correspondence each have their own count, so that neither crowds out the other.
MAX_OPEN = 10
MAX_UNFINISHED = 50

Cause: TypeAlias = Literal["suspended", "too_many", "taken", "own_table", "not_invited", "blocked"]


class CannotSit(Exception):
    def __init__(self, cause: Cause, correspondence: bool = False) -> None:
        self.cause, self.correspondence = cause, correspondence


def admit(player: Player, *, correspondence: bool = False, to_wait: bool = False) -> None:
    """Raises CannotSit unless the player may begin another match now, or with `to_wait`, open another table."""
    player.refresh_from_db(fields=["suspended_until", "is_active"])
    if player.is_suspended or not player.is_active:
        raise CannotSit("suspended")
    own = corresponding_at if correspondence else live_at
    if own(player, Match.Status.RUNNING).count() >= MAX_UNFINISHED or (
        to_wait and own(player, Match.Status.OPEN).count() >= MAX_OPEN
    ):
        raise CannotSit("too_many", correspondence)


def may_sit(player: Player) -> bool:
    try:
        admit(player)
    except CannotSit:
        return False
    return True


def sitting_at(player: Player | int, *statuses: str) -> QuerySet[Match]:
    """The player's open or running matches, of both kinds. Filter it by no indexed column, or SQLite goes by that."""
    live, slow = live_at(player, *statuses), corresponding_at(player, *statuses)
    return Match.objects.filter(Q(pk__in=live.values("pk")) | Q(pk__in=slow.values("pk")))


def live_at(player: Player | int, *statuses: str) -> QuerySet[Match]:
    """Found through the few unfinished ones. A join would walk through every seat that the player ever had."""
    sits = Exists(Seat.objects.filter(match=OuterRef("pk"), player=player))
    return Match.objects.filter(LIVE, sits, status__in=statuses)


def corresponding_at(player: Player | int, *statuses: str) -> QuerySet[Match]:
    """Found through the player's seats. The status is ruled out, not asked for, which keeps SQLite off its index."""
    seats = Seat.objects.filter(player=player, corresponding=True)
    return Match.objects.filter(pk__in=seats.values("match")).exclude(status__in=sorted({*Match.Status} - {*statuses}))


def reserved_offers(host: Player, invited: Player) -> list[Match]:
    # Sifted here: asked for who is invited, SQLite would go by the index that holds every past match.
    return [match for match in sitting_at(host, Match.Status.OPEN) if match.invited_id == invited.pk]
