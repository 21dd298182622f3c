"""What the lobby lists. No query walks through finished matches, or through all that wait in correspondence."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.utils import timezone

from games.accounts.models import Block, Player
from games.live.regions import SPECTATOR, room
from games.lobby import hosts, pairing, playing, services, urgency
from games.lobby.models import Seeker
from games.matches import seating
from games.matches.models import CORRESPONDENCE, LIVE, Match, Seat
from games.push import pages, presence
from games.ratings.models import Standing

CORRESPONDENCE_LISTED = 100


class Row(NamedTuple):
    match: Match
    seats: list[Seat]
    watching: int
    standing: Standing | None = None
    """The host's, if they have a rating in this game."""


def open_tables(*, guests: bool = True) -> dict[str, int | None]:
    """Live ones that anybody may join, with their hosts: oldest first, but all firsts before anybody's second."""
    now = timezone.now()
    opened: Counter[int | None] = Counter()
    turns = {}
    joinable = _joinable(guests=guests).filter(LIVE)
    # Who is invited is sifted afterwards: asked for that, SQLite would go by the index that holds every past match.
    offered = [table for table in hosts.hosted(joinable) if table.listed and table.invited_id is None]
    people = {table.host_id for table in offered if table.host_id and not table.is_bot}
    busy = {found.player_id for found in playing.among(people)}
    for table in offered:
        if table.attended(now) and table.host_id not in busy:
            opened[table.host_id] += 1
            turns[table] = opened[table.host_id]
    return {table.match_id: table.host_id for table in sorted(turns, key=turns.__getitem__)}


def correspondence_tables(*, guests: bool = True) -> dict[str, int | None]:
    """The newest that anybody may join, with their hosts, who need not be online."""
    offered = _by_correspondence(_joinable(guests=guests))
    host = Seat.objects.filter(match=OuterRef("pk")).values("player")[:1]
    return dict(offered.values_list("pk", Subquery(host))[:CORRESPONDENCE_LISTED])


def reserved_ids(player: Player, *, guests: bool = True) -> list[str]:
    reserved = hosts.hosted(_joinable(guests=guests).filter(invited=player))
    estranged = Block.estranged_from(player.pk) if reserved else set()
    return [table.match_id for table in reserved if table.host_id not in estranged]


def running_ids() -> list[str]:
    """Live matches: those with both players at the table first, then the newest."""
    running = Match.objects.filter(LIVE, status=Match.Status.RUNNING, listed=True).order_by("-created_at", "pk")
    return sorted(running.values_list("pk", flat=True), key=_empty_chairs)


def own_ids(player: Player) -> list[str]:
    """The player's matches and open tables, and challenges to them."""
    own = seating.sitting_at(player, Match.Status.OPEN, Match.Status.RUNNING)
    return urgency.most_urgent_first(own, player.pk, reserved_ids(player))


def rows(match_ids: Sequence[str]) -> list[Row]:
    """One query, however many there are."""
    if not match_ids:
        return []
    found: dict[str, Row] = {}
    for seat in Seat.objects.filter(match__in=list(match_ids)).select_related(
        "match__invited", "match__rematch_of", "player"
    ):
        watching = presence.members(room(seat.match_id))[SPECTATOR]
        found.setdefault(seat.match_id, Row(seat.match, [], watching)).seats.append(seat)
    return [found[match_id] for match_id in match_ids if match_id in found]


def rows_with_ratings(match_ids: Sequence[str]) -> list[Row]:
    if not (plain := rows(match_ids)):
        return []
    rated = Standing.objects.filter(player__in=[row.seats[0].player_id for row in plain], rated_matches__gt=0)
    standings: dict[tuple[int | None, str], Standing] = {(found.player_id, found.game): found for found in rated}
    return [row._replace(standing=standings.get((row.seats[0].player_id, row.match.game))) for row in plain]


def online() -> set[str]:
    """Each player's id and each visitor's name, however many tabs they have."""
    return set(presence.members(pages.SITE))


def seeking() -> dict[int, str]:
    """Who waits for a quick pairing, and in which game."""
    if not (present := pairing.present()):
        return {}
    return dict(Seeker.objects.filter(player__in=present, match=None).values_list("player", "game"))


def outline() -> object:
    """Quick to read, and different once a table has opened, filled or ended, or anybody has come or gone."""
    unfinished = Match.objects.filter(LIVE, status__in=(Match.Status.OPEN, Match.Status.RUNNING))
    live = {pk: (status, presence.members(room(pk))) for pk, status in unfinished.values_list("pk", "status")}
    slow = _by_correspondence(Match.objects.all()).values_list("pk")[:CORRESPONDENCE_LISTED]
    return live, list(slow), online(), seeking()


def _joinable(*, guests: bool = True) -> QuerySet[Match]:
    shut_out = Q() if guests else Q(player__kind=Player.Kind.GUEST)
    barred = Seat.objects.filter(services.barred("player__") | shut_out, match=OuterRef("pk"))
    return Match.objects.filter(~Exists(barred))


def _by_correspondence(matches: QuerySet[Match]) -> QuerySet[Match]:
    offered = matches.filter(CORRESPONDENCE, status=Match.Status.OPEN, invited=None, listed=Value(True))
    return offered.order_by("-created_at")


def _empty_chairs(match_id: str) -> int:
    present = presence.members(room(match_id))
    return (not present["0"]) + (not present["1"])
