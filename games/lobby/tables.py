"""Opening, joining and turning down tables, in such a way that doing it twice is doing it once."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.engine.game import AnyGame
from games.live.regions import room
from games.lobby.models import Decline
from games.matches import seating
from games.matches.models import Event, Match, Seat
from games.push import presence

STALE_AFTER = timedelta(minutes=5)


def seated(player: Player, *statuses: str) -> QuerySet[Match]:
    """Not a join, which would let the database walk through every match that the player has ever had."""
    return Match.objects.filter(Exists(Seat.objects.filter(match=OuterRef("pk"), player=player)), status__in=statuses)


def awaiting(player: Player) -> QuerySet[Match]:
    """Both seats are taken, and this player has yet to say ready."""
    matches = Match.objects.filter(status=Match.Status.RUNNING)
    unready = matches.none()
    for number in (0, 1):
        sits = Seat.objects.filter(match=OuterRef("pk"), player=player, number=number)
        ready = Event.objects.filter(match=OuterRef("pk"), type="ready", data__seat=number)
        unready |= matches.filter(Exists(sits), ~Exists(ready))
    return unready


def hold(*player_ids: int | None) -> None:
    """Lock these players until the transaction ends. In id order, so that two such calls cannot deadlock."""
    list(Player.objects.select_for_update(no_key=True).filter(pk__in=player_ids).order_by("pk").values_list("pk"))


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
    own = seated(host, Match.Status.OPEN).filter(game=game.name, listed=listed, rated=rated, invited=invited)
    for match in own.filter(rematch_of=None):
        if match.options == options:
            return match
    make_room(host)
    return seating.open_table(game, options, host, listed=listed, rated=rated, invited=invited)


@transaction.atomic
def face_bot(host: Player, game: AnyGame, options: Mapping[str, bool], level: str) -> Match:
    """A new match, or one like it that still waits for the host to say ready. Raises CannotSit."""
    hold(host.pk)
    for match in awaiting(host).filter(game=game.name, seats__label=level):
        if match.options == game.options(options):
            return match
    return seating.open_table(game, options, host, level)


@transaction.atomic
def join(match: Match, player: Player) -> None:
    """Raises CannotSit, unless the player already has a seat there."""
    hold(player.pk, match.seats.get(number=0).player_id)
    if not match.seats.filter(player=player).exists():
        seating.take_seat(match, player)


@transaction.atomic
def cancel(match: Match, *, declined: bool = False) -> bool:
    """False if somebody sat down first, or it was cancelled already."""
    hold(match.seats.get(number=0).player_id)
    cancelled = seating.cancel(match)
    if cancelled and declined:
        Decline.objects.create(match=match)
    return cancelled


def make_room(host: Player) -> None:
    """A host at the limit of open tables gives up the oldest that they have walked away from."""
    own = list(seated(host, Match.Status.OPEN).order_by("-listed", "created_at"))
    if len(own) >= seating.MAX_OPEN:
        for match in own:
            if match.created_at < timezone.now() - STALE_AFTER and not presence.members(room(match.id))["0"]:
                cancel(match)
                return
