"""Who is in the middle of a live match. One with no clock that a player has walked away from does not count."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from games.live.regions import room
from games.matches.models import LIVE, Event, Match, Seat
from games.push import presence


class Playing(NamedTuple):
    player_id: int
    match_id: str
    against_built_in_bot: bool


def among(player_ids: Collection[int]) -> list[Playing]:
    """These players' matches that are dealt and timed, or that they have open. Rated ones come first."""
    if not player_ids:
        return []
    seats = Seat.objects.filter(match=OuterRef("pk"))
    theirs = Exists(seats.filter(player__in=player_ids))
    running = Match.objects.filter(LIVE, theirs, status=Match.Status.RUNNING).annotate(
        dealt=Exists(Event.objects.filter(match=OuterRef("pk"), type="dealt")), alone=Exists(seats.filter(player=None))
    )
    rows = running.order_by("-rated").values_list("pk", "options", "dealt", "alone", "seats__player", "seats__number")
    return [
        Playing(player_id, match_id, alone)
        for match_id, options, dealt, alone, player_id, number in rows
        if player_id in player_ids
        and ((dealt and options.get("timed")) or presence.members(room(match_id))[str(number)])
    ]


def against_somebody(*player_ids: int) -> str | None:
    """A match in which an opponent would be left waiting."""
    return next((found.match_id for found in among(player_ids) if not found.against_built_in_bot), None)


def host_is_busy(match: Match, host: Seat) -> bool:
    """Playing a built-in bot is how one waits for a friend, so it shuts out only strangers."""
    if host.is_bot or host.player_id is None or match.correspondence:
        return False
    return bool(among([host.player_id]) if match.open_to_all else against_somebody(host.player_id))
