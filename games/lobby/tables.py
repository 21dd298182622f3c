"""Opening, joining and turning down tables, in such a way that doing it twice is doing it once."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.accounts.models import Block, Player
from games.engine.game import AnyGame
from games.live.regions import room
from games.lobby.models import Decline
from games.matches import seating
from games.matches.models import Event, Match, Seat
from games.push import presence

STALE_AFTER = timedelta(minutes=5)
# Having been turned down this often by one player, a host has to leave them alone for a while.
DECLINES = 5
DECLINES_WITHIN = timedelta(minutes=10)


class Refused(Exception):
    """The lobby's own reasons, beside those of `CannotSit`. lobby/refusal.txt has a sentence for each."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


def awaiting(player: Player) -> QuerySet[Match]:
    """Both seats are taken, and this player has yet to say ready."""
    matches = Match.objects.filter(status=Match.Status.RUNNING)
    unready = matches.none()
    for number in (0, 1):
        sits = Seat.objects.filter(match=OuterRef("pk"), player=player, number=number)
        ready = Event.objects.filter(match=OuterRef("pk"), type="ready", data__seat=number)
        unready |= matches.filter(Exists(sits), ~Exists(ready))
    return unready


def barred(path: str = "") -> Q:
    """Players who may not play now."""
    return Q(**{f"{path}suspended_until__gt": timezone.now()}) | Q(**{f"{path}is_active": False})


def hold(*player_ids: int | None) -> None:
    """Lock these players until the transaction ends. In id order, so that two such calls cannot deadlock."""
    ids = list(filter(None, player_ids))
    list(Player.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk").values_list("pk"))


@transaction.atomic
def offer(
    host: Player,
    game: AnyGame,
    options: Mapping[str, bool],
    *,
    listed: bool,
    rated: bool,
    invited: Player | None = None,
) -> Match:
    """A new open table, or the host's own if they have one on these terms. Raises CannotSit."""
    hold(host.pk)
    options = game.options(options)
    rated = rated and options["timed"] and host.is_person and (invited is None or invited.is_person)
    for match in seating.sitting_at(host, Match.Status.OPEN).filter(
        game=game.name, listed=listed, rated=rated, rematch_of=None
    ):
        if (match.options, match.invited_id) == (options, invited and invited.pk):
            return match
    if invited:
        clear_way(host, invited)
    make_room(host)
    return seating.open_table(game, options, host, listed=listed, rated=rated, invited=invited)


def may_invite(host: Player, rival: Player) -> bool:
    able = rival.is_active and not rival.is_suspended
    return able and rival != host and rival.pk not in Block.estranged_from(host.pk)


def clear_way(host: Player, rival: Player) -> None:
    """Before an invitation, which replaces the host's earlier one to that player. Raises Refused."""
    if not may_invite(host, rival):
        raise Refused("blocked")
    lately = Decline.objects.filter(host=host, at__gt=timezone.now() - DECLINES_WITHIN)
    if sum(invited == rival.pk for invited in lately.values_list("match__invited", flat=True)) >= DECLINES:
        raise Refused("pestering")
    for match in seating.sitting_at(host, Match.Status.OPEN):
        if match.invited_id == rival.pk:
            cancel(match)


@transaction.atomic
def face_bot(host: Player, game: AnyGame, options: Mapping[str, bool], level: str) -> Match:
    """A new match, or one like it that still waits for the host to say ready. Raises CannotSit."""
    hold(host.pk)
    against = Seat.objects.filter(match=OuterRef("pk"), label=level)
    for match in awaiting(host).filter(Exists(against), game=game.name):
        if match.options == game.options(options):
            return match
    return seating.open_table(game, options, host, level)


@transaction.atomic
def join(match: Match, player: Player) -> None:
    """Raises CannotSit, unless the player already has a seat there."""
    host_id = match.seats.get(number=0).player_id
    hold(player.pk, host_id)
    if match.seats.filter(player=player).exists():
        return
    if host_id and Player.objects.filter(barred(), pk=host_id).exists():
        raise seating.CannotSit("taken")
    seating.take_seat(match, player)


@transaction.atomic
def cancel(match: Match, *, declined: bool = False) -> bool:
    """False if somebody sat down first, or it was cancelled already."""
    host_id = match.seats.get(number=0).player_id
    hold(host_id)
    cancelled = seating.cancel(match)
    if cancelled and declined and host_id:
        Decline.objects.create(match=match, host_id=host_id)
    return cancelled


def make_room(host: Player) -> None:
    """A host at the limit of open tables gives up the oldest that they have walked away from."""
    own = list(seating.sitting_at(host, Match.Status.OPEN).order_by("-listed", "created_at"))
    if len(own) >= seating.MAX_OPEN:
        for match in own:
            if match.created_at < timezone.now() - STALE_AFTER and not presence.members(room(match.id))["0"]:
                cancel(match)
                return
