"""A rematch is offered by opening a table for the other player, so the offer lasts exactly as that table does."""

from collections import Counter
from typing import NamedTuple

from django.db import transaction

from games.accounts.models import Player, lock_players
from games.lifecycle.start import start_match
from games.lobby import notifications, services
from games.lobby.models import Rematch
from games.matches.models import Match, Seat
from games.rules import GAMES


class Score(NamedTuple):
    """By the seats of the match asked about."""

    wins: tuple[int, int]
    draws: int

    @property
    def played(self) -> int:
        return sum(self.wins) + self.draws


def after(previous: Match) -> Match | None:
    """The latest offer, whatever became of it."""
    rematch = Rematch.objects.filter(previous=last_played(previous)).select_related("match").order_by("pk").last()
    return rematch.match if rematch else None


def last_played(match: Match) -> str:
    """A rematch that fell through stands for the match before it, so that both pages show one and the same offer."""
    own = _own(match) if fell_through(match) else None
    return own.previous_id if own else match.id


def fell_through(match: Match) -> bool:
    """Withdrawn, declined, or abandoned before the deal: it may be offered again."""
    # A replay that was taken down had a deal all the same.
    return may_have_fallen_through(match) and not match.events.filter(type="dealt").exists()


def may_have_fallen_through(match: Match) -> bool:
    return match.status == Match.Status.ENDED and not match.has_replay


@transaction.atomic
def ask(previous: Match, player: Player) -> Match:
    """Offer a rematch, or accept the one on offer. Raises CannotSit or Refused."""
    other = previous.seats.select_related("player").exclude(player=player).get()
    lock_players(player.pk, other.player_id)
    if (match := after(previous)) and not fell_through(match):
        if match.status == Match.Status.OPEN:
            services.join(match, player)
        return match
    game, options, listed = GAMES[previous.game], previous.options, previous.listed
    if other.player:
        match = services.open_for(
            player, game, options, listed=listed, rated=previous.asked_rated, invited=other.player
        )
    else:
        match = start_match(game, options, player, other.level or other.label, listed=listed)
    rematch = Rematch.objects.create(previous_id=last_played(previous), match=match, first_id=_first_id(previous))
    if match.status != Match.Status.OPEN:
        notifications.tell_spectators(rematch)
    return match


def score(match: Match) -> Score:
    """Over the run of rematches that this match belongs to, as far as this match."""
    run = [match.id]
    if own := _own(match):
        earlier = Rematch.objects.filter(first=own.first_id, pk__lt=own.pk)
        run += [own.first_id, *earlier.values_list("match", flat=True)]
    seats = Seat.objects.filter(match__in=run).values_list(
        "player", "number", "match__winner", "match__status", "match__voided", "match__reason"
    )
    wins: Counter[int | None] = Counter()
    draws = 0
    for player_id, number, winner, status, voided, reason in seats:
        if status == Match.Status.ENDED and not voided and reason not in ("abandoned", "stopped"):
            wins[player_id] += number == winner
            draws += winner is None and number == 0
    # A built-in bot has no player, and a run has at most one. An open table's second seat is its invited player's.
    sitters = [*(seat.player_id for seat in match.seats.all()), match.invited_id]
    return Score((wins[sitters[0]], wins[sitters[1]]), draws)


def sides(match: Match) -> tuple[int, int]:
    """This match's seats, in the order in which their players sat when the run began. Whoever offers gets seat 0."""
    own = _own(match)
    if own and Seat.objects.get(match=own.first_id, number=0).player_id != match.seats.all()[0].player_id:
        return (1, 0)
    return (0, 1)


def _first_id(match: Match) -> str:
    own = _own(match)
    return own.first_id if own else match.id


def _own(match: Match) -> Rematch | None:
    """Read once for each object."""
    return getattr(match, "rematch_of", None)
