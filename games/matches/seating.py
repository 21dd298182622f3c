"""Opening a table and taking its seats. The lobby and the bot API both come through here."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.accounts.models import Block, Player, lock_players
from games.engine.events import ABANDONED, Seated
from games.engine.game import AnyGame
from games.matches import log
from games.matches.models import Match, Seat
from games.matches.signals import match_seated

MAX_OPEN = 10
MAX_UNFINISHED = 50

Cause: TypeAlias = Literal["suspended", "too_many", "taken", "own_table", "not_invited", "blocked"]
# A player, or a built-in bot's level.
Occupant: TypeAlias = Player | str


class CannotSit(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


@transaction.atomic
def open_table(
    game: AnyGame,
    options: Mapping[str, object],
    host: Occupant,
    opponent: Occupant | None = None,
    *,
    listed: bool = True,
    rated: bool = False,
    invited: Player | None = None,
) -> Match:
    """Raises CannotSit, or ValueError for a bad option. A match that cannot be rated is made casual."""
    chosen = game.options(options)
    lock_players(*(occupant.pk for occupant in (host, opponent) if isinstance(occupant, Player)))
    _admit(host)
    if isinstance(host, Player):
        if not opponent and sitting_at(host, Match.Status.OPEN).count() >= MAX_OPEN:
            raise CannotSit("too_many")
        if invited and invited.pk in Block.estranged_from(host.pk):
            raise CannotSit("blocked")
    match = Match.objects.create(
        game=game.name, rules=game.version, options=chosen, listed=listed, rated=rated, invited=invited
    )
    if not chosen["timed"]:
        match.make_casual(Match.CasualReason.UNTIMED)
    for occupant in filter(None, (host, invited)):
        _make_casual_unless_registered(match, occupant)
    _seat(match, 0, host)
    if opponent:
        take_seat(match, opponent)
    return match


@transaction.atomic
def take_seat(match: Match, occupant: Occupant) -> None:
    """Raises CannotSit. Of two people who reach for the seat together, the database lets one have it."""
    lock_players(occupant.pk if isinstance(occupant, Player) else None)
    _admit(occupant)
    if isinstance(occupant, Player):
        host_id = match.seats.get(number=0).player_id
        if host_id == occupant.pk:
            raise CannotSit("own_table")
        if match.invited_id not in (None, occupant.pk):
            raise CannotSit("not_invited")
        if host_id in Block.estranged_from(occupant.pk):
            raise CannotSit("blocked")
    try:
        _seat(match, 1, occupant)
    except IntegrityError:
        raise CannotSit("taken") from None
    if not log.act(match, lambda state: [Seated()]):
        raise CannotSit("taken")
    match.status, match.wake_at = Match.Status.RUNNING, timezone.now()
    match.save(update_fields=["status", "wake_at"])
    _make_casual_unless_registered(match, occupant)
    match_seated.send(Match, match=match)


def sitting_at(player: Player, *statuses: str) -> QuerySet[Match]:
    """Found through the few unfinished matches. A join would walk through every seat that the player ever had."""
    return Match.objects.filter(Exists(Seat.objects.filter(match=OuterRef("pk"), player=player)), status__in=statuses)


def cancel(match: Match) -> bool:
    """False if somebody sat down first."""
    return log.act(match, lambda state: [] if state.seated else [ABANDONED])


def cancel_between(one: Player, other: Player) -> None:
    """Every challenge and rematch offer from either to the other. The caller has locked both."""
    for host, invited in ((one, other), (other, one)):
        for match in invitations(host, invited):
            cancel(match)


def invitations(host: Player, invited: Player) -> list[Match]:
    # Sifted here: asked for who is invited, SQLite would go by the index that holds every past match.
    return [match for match in sitting_at(host, Match.Status.OPEN) if match.invited_id == invited.pk]


def _admit(occupant: Occupant) -> None:
    if not isinstance(occupant, Player):
        return
    occupant.refresh_from_db(fields=["suspended_until", "is_active"])
    if occupant.is_suspended or not occupant.is_active:
        raise CannotSit("suspended")
    if sitting_at(occupant, Match.Status.RUNNING).count() >= MAX_UNFINISHED:
        raise CannotSit("too_many")


def _seat(match: Match, number: int, occupant: Occupant) -> None:
    if isinstance(occupant, Player):
        Seat.objects.create(match=match, number=number, player=occupant, is_bot=occupant.is_bot)
    else:
        Seat.objects.create(match=match, number=number, label=occupant, is_bot=True)


def _make_casual_unless_registered(match: Match, occupant: Occupant) -> None:
    if not isinstance(occupant, Player) or occupant.is_bot:
        match.make_casual(Match.CasualReason.BOT)
    elif not occupant.is_person:
        match.make_casual(Match.CasualReason.GUEST)
