"""The bots of one owner share one account's limits, so that making more of them gains nothing.

The checks belong in the transaction that they admit to. A bot with no owner is held by its own limits alone.
"""

from collections import Counter
from datetime import timedelta

from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts import limits
from games.accounts.models import Player, lock_players
from games.api import owners
from games.matches import seating
from games.matches.models import LIVE, Match, Seat
from games.tournaments import services
from games.tournaments.models import Tournament
from games.tournaments.refusals import Refused

TABLES_A_MINUTE = 60


def keeps_pace(bot: Player) -> bool:
    owner_id = owners.answerable_id(bot)
    return owner_id == bot.pk or limits.allow("bots-tables", owner_id, TABLES_A_MINUTE, 60)


def admit(bot: Player, *, correspondence: bool, to_wait: bool = False, host_id: int | None = None) -> None:
    """As `seating.admit`. Raises CannotSit."""
    if (owner_id := owners.answerable_id(bot)) == bot.pk:
        return
    lock_players(owner_id, bot.pk, host_id)
    at, bots = seating.corresponding_at if correspondence else seating.live_at, list(owners.bots_of(owner_id))
    if sum(at(one, Match.Status.RUNNING).count() for one in bots) >= seating.MAX_UNFINISHED or (
        to_wait and sum(at(one, Match.Status.OPEN).count() for one in bots) >= seating.MAX_OPEN
    ):
        raise seating.CannotSit("too_many", correspondence)


def admit_tournament(bot: Player) -> None:
    """Raises Refused."""
    if (owner_id := owners.answerable_id(bot)) == bot.pk:
        return
    lock_players(owner_id, bot.pk)
    organised = Tournament.objects.filter(organiser__ownership__owner=owner_id)
    if organised.filter(state__in=Tournament.UNFINISHED).count() >= services.MAX_UNFINISHED:
        raise Refused("too_many_unfinished")
    if organised.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= services.MAX_A_DAY:
        raise Refused("too_many_today")


def full() -> list[int]:
    """The owners whose bots can begin no more live matches, and such bots that have no owner."""
    running = Match.objects.filter(LIVE, status=Match.Status.RUNNING)
    seats = Seat.objects.filter(match__in=running.values("pk"), is_bot=True).exclude(player=None)
    counts = Counter(seats.values_list(Coalesce("player__ownership__owner", "player"), flat=True))
    return [pk for pk, count in counts.items() if count >= seating.MAX_UNFINISHED]
