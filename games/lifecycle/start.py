"""The one way in which a match begins, and the one place that decides whether it is rated."""

from collections.abc import Mapping
from datetime import datetime
from typing import TypeAlias

import msgspec
from django.db import IntegrityError, transaction
from django.utils import timezone

from games import hooks
from games.accounts.models import Block, Player, lock_players
from games.engine import codec
from games.engine.events import Seated
from games.engine.game import AnyGame
from games.engine.openings import Opening
from games.lifecycle import operations
from games.matches import seating
from games.matches.models import Match, Seat
from games.matches.seating import CannotSit
from games.ratings import daily_limit

# A player, or a built-in bot's level by name or number.
Occupant: TypeAlias = Player | str | int


@transaction.atomic
def start_match(
    game: AnyGame,
    options: Mapping[str, object],
    host: Occupant,
    opponent: Occupant | None = None,
    *,
    listed: bool = True,
    rated: bool = False,
    invited: Player | None = None,
    host_seat: int = 0,
    opening: Opening | None = None,
    private_until: datetime | None = None,
    tournament: str = "",
    has_chat: bool = True,
) -> Match:
    """Without an opponent it stays open until `take_seat`. Raises CannotSit, or ValueError for bad terms.

    With an opening, the cards may be known, so the match is never rated. A private one is never listed.
    """
    chosen = game.options(options)
    correspondence = "correspondence" in chosen
    if correspondence and tournament:
        raise ValueError("a tournament cannot be played by correspondence")
    lock_players(*(occupant.pk for occupant in (host, opponent) if isinstance(occupant, Player)))
    if isinstance(host, Player):
        seating.admit(host, correspondence=correspondence, to_wait=not opponent)
        if invited and invited.pk in Block.estranged_from(host.pk):
            raise CannotSit("blocked")
    match = Match(
        game=game.name,
        rules=game.version,
        options=chosen,
        correspondence=correspondence,
        listed=listed and not private_until,
        rated=rated and not opening,
        invited=invited,
        host_seat=host_seat,
        private_until=private_until,
        tournament=tournament,
        has_chat=has_chat,
    )
    if opening:
        match.origin = msgspec.to_builtins(opening.origin)
        match.opening = [codec.event_to_dict(event) for event in opening.events]
    _decide_rated(match, host, invited)
    match.save(force_insert=True)
    _seat(match, host_seat, host)
    hooks.call(hooks.MATCH_OPENED, match)
    if opponent:
        take_seat(match, opponent)
    return match


@transaction.atomic
def take_seat(match: Match, occupant: Occupant) -> None:
    """Raises CannotSit. Of two people who reach for the seat together, the database lets one have it."""
    host = match.host
    # The host too, so that two matches cannot both be a pair's last rated one of the day.
    lock_players(host.player_id, occupant.pk if isinstance(occupant, Player) else None)
    if isinstance(occupant, Player):
        seating.admit(occupant, correspondence=match.correspondence)
        if host.player_id == occupant.pk:
            raise CannotSit("own_table")
        if match.invited_id not in (None, occupant.pk):
            raise CannotSit("not_invited")
        # In a round robin everybody meets everybody.
        if not match.tournament and host.player_id in Block.estranged_from(occupant.pk):
            raise CannotSit("blocked")
    try:
        _seat(match, 1 - host.number, occupant)
    except IntegrityError:
        raise CannotSit("taken") from None
    if not operations.act(match, lambda state: [Seated()]):
        raise CannotSit("taken")
    _decide_rated(match, host.player or host.label, occupant)
    match.status, match.wake_at = Match.Status.RUNNING, timezone.now()
    # In correspondence, the wake time was stored with the event.
    match.save(update_fields=["status", "rated", "casual_reason", *(() if match.correspondence else ("wake_at",))])
    hooks.call(hooks.MATCH_STARTED, match)


def why_casual(host: Occupant, opponent: Occupant | None, *, timed: bool = True) -> str:
    """A `Match.CasualReason`, or nothing if the match can be rated. Pages ask too, to say what it will come to."""
    if not timed:
        return Match.CasualReason.UNTIMED
    people = []
    for occupant in filter(None, (host, opponent)):
        if not isinstance(occupant, Player) or occupant.is_bot:
            return Match.CasualReason.BOT
        if not occupant.is_person:
            return Match.CasualReason.GUEST
        people.append(occupant.pk)
    if len(people) == 2 and daily_limit.reached(*people):
        return Match.CasualReason.DAILY_LIMIT
    return ""


def _decide_rated(match: Match, host: Occupant, opponent: Occupant | None) -> None:
    """A match that was offered as casual stays so, even if the reason has gone since."""
    if match.rated:
        match.casual_reason = why_casual(host, opponent, timed=match.options["timed"])
        match.rated = not match.casual_reason


def _seat(match: Match, number: int, occupant: Occupant) -> None:
    if isinstance(occupant, Player):
        Seat.objects.create(
            match=match, number=number, player=occupant, is_bot=occupant.is_bot, corresponding=match.correspondence
        )
    else:
        level = match.rulebook.level(occupant)
        Seat.objects.create(match=match, number=number, label=match.rulebook.levels[level], level=level, is_bot=True)
