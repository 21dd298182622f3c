"""Opening, joining and turning down tables, in such a way that doing it twice is doing it once."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from games.accounts.models import Block, Player, lock_players
from games.configuration.models import SiteSettings
from games.engine.game import AnyGame
from games.lifecycle import operations
from games.lifecycle.start import start_match, take_seat
from games.live.regions import room
from games.lobby import aborts, playing, withdrawals
from games.lobby.models import Decline, Withdrawal
from games.matches import seating
from games.matches.models import Event, Match, Seat
from games.push import presence

STALE_AFTER = timedelta(minutes=5)
# Having been turned down this often by one player, a host has to leave them alone for a while.
DECLINES = 5
DECLINES_WITHIN = timedelta(minutes=10)


class Refused(Exception):
    """The lobby's own reasons, beside those of `CannotSit`. lobby/refusal.txt has a sentence for each."""

    def __init__(self, cause: str, until: datetime | None = None) -> None:
        self.cause, self.until = cause, until


def awaiting(player: Player) -> QuerySet[Match]:
    """Live matches in which both seats are taken, and this player has yet to say ready."""
    return seating.live_at(player, Match.Status.RUNNING).filter(_unready(player))


def _unready(player: Player) -> Q:
    unready = Q()
    for number in (0, 1):
        sits = Seat.objects.filter(match=OuterRef("pk"), player=player, number=number)
        ready = Event.objects.filter(match=OuterRef("pk"), type="ready", data__seat=number)
        unready |= Q(Exists(sits), ~Exists(ready))
    return unready


def barred(path: str = "") -> Q:
    """Players who may not play now."""
    return Q(**{f"{path}suspended_until__gt": timezone.now()}) | Q(**{f"{path}is_active": False})


def is_shut_out(player: Player | None) -> bool:
    """A guest from before guests were turned off, with whom no new match may begin."""
    return player is not None and player.is_guest and not SiteSettings.load().allows_guests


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
    """A new open table, or the host's own on these terms, or the opponent's, accepted. Raises CannotSit or Refused."""
    lock_players(host.pk, invited.pk if invited else None)
    options = game.options(options)

    def alike(match: Match) -> bool:
        return (match.game, match.options, match.listed, match.asked_rated) == (game.name, options, listed, rated)

    if listed and not invited:
        check_cooldown(host)
    for match in seating.sitting_at(host, Match.Status.OPEN).filter(rematch_of=None, origin__isnull=True):
        if alike(match) and match.invited_id == (invited and invited.pk):
            return match
    if invited:
        if "correspondence" in options:
            both_free, filled = True, seating.corresponding_at(host, Match.Status.RUNNING).filter(_unready(host))
        else:
            both_free, filled = not playing.against_somebody(host.pk, invited.pk), awaiting(host)
        against = Exists(Seat.objects.filter(match=OuterRef("pk"), player=invited))
        # Those that have filled as well, or the second half of a double click would send a new challenge.
        for match in (*seating.reserved_offers(invited, host), *filled.filter(against)):
            if alike(match) and match.invited_id == host.pk and (match.status == Match.Status.RUNNING or both_free):
                join(match, host)
                return match
    return open_for(host, game, options, listed=listed, rated=rated, invited=invited)


def open_for(
    host: Player, game: AnyGame, options: Mapping[str, bool], *, listed: bool, rated: bool, invited: Player | None
) -> Match:
    """The caller has locked both players. Raises CannotSit or Refused."""
    correspondence = bool(options.get("correspondence"))
    if invited:
        _clear_way(host, invited, correspondence)
    if not correspondence:
        make_room(host)
    return start_match(game, options, host, listed=listed, rated=rated, invited=invited)


def check_cooldown(player: Player) -> None:
    """Before a listed table or pairing. Raises Refused."""
    if ends := aborts.cooldown_ends(player.pk):
        raise Refused("cooldown", ends)


def may_invite(host: Player, opponent: Player) -> bool:
    able = opponent.is_active and not opponent.is_suspended and not is_shut_out(opponent)
    return able and opponent != host and opponent.pk not in Block.estranged_from(host.pk)


def _clear_way(host: Player, opponent: Player, correspondence: bool) -> None:
    """Two players have at most one live reserved offer and one by correspondence, so the new replaces the old."""
    if not may_invite(host, opponent):
        raise Refused("blocked")
    lately = Decline.objects.filter(host=host, at__gt=timezone.now() - DECLINES_WITHIN)
    if sum(invited == opponent.pk for invited in lately.values_list("match__invited", flat=True)) >= DECLINES:
        raise Refused("pestering")
    reserved = Match.objects.filter(invited__in=(host, opponent), status=Match.Status.OPEN)
    for match in reserved.annotate(host_id=F("seats__player")):
        if match.correspondence == correspondence and {match.host_id, match.invited_id} == {host.pk, opponent.pk}:
            if match.host_id == host.pk:
                cancel(match)
            else:
                withdrawals.withdraw(match, Withdrawal.Cause.COUNTERED)


@transaction.atomic
def face_bot(
    host: Player, game: AnyGame, options: Mapping[str, bool], level: str | int, *, listed: bool = False
) -> Match:
    """A new match, or one like it that still waits for the host to say ready. Raises CannotSit."""
    lock_players(host.pk)
    against = Seat.objects.filter(match=OuterRef("pk"), level=game.level(level))
    for match in awaiting(host).filter(Exists(against), game=game.name, listed=listed, origin__isnull=True):
        if match.options == game.options(options):
            withdrawals.after_seating(match)
            return match
    return start_match(game, options, host, level, listed=listed)


@transaction.atomic
def join(match: Match, player: Player) -> None:
    """Raises CannotSit, or for a person Refused, unless the player already has a seat there."""
    host = match.host
    lock_players(player.pk, host.player_id)
    if match.seats.filter(player=player).exists():
        return
    if host.player_id and Player.objects.filter(barred(), pk=host.player_id).exists():
        raise seating.CannotSit("taken")
    if is_shut_out(host.player):
        raise seating.CannotSit("taken") if player.is_bot else Refused("guest_host")
    if not player.is_bot:
        match.refresh_from_db(fields=["status"])
        check_seat(match, player)
    take_seat(match, player)


def check_seat(match: Match, player: Player | None) -> None:
    """The lobby's own objections to a player or a visitor sitting down here. Raises Refused."""
    if match.status != Match.Status.OPEN:
        raise Refused("closed" if match.status == Match.Status.ENDED else "taken")
    if match.invited_id not in (None, player and player.pk):
        raise Refused("not_invited")
    host = match.host
    if player and match.open_to_all and not host.is_bot:
        check_cooldown(player)
    if playing.host_is_busy(match, host):
        raise Refused("host_busy")


@transaction.atomic
def cancel(match: Match, *, declined: bool = False) -> bool:
    """False if somebody sat down first, or it was cancelled already."""
    host_id = match.host.player_id
    lock_players(host_id)
    cancelled = operations.cancel(match)
    if cancelled and declined and host_id:
        Decline.objects.create(match=match, host_id=host_id)
    return cancelled


def make_room(host: Player) -> None:
    """A host at the limit of live open tables gives up the oldest that they have walked away from."""
    own = list(seating.live_at(host, Match.Status.OPEN).order_by("-listed", "created_at"))
    if len(own) >= seating.MAX_OPEN:
        for match in own:
            present = presence.members(room(match.id))[str(match.host_seat)]
            if match.created_at < timezone.now() - STALE_AFTER and not present:
                cancel(match)
                return
