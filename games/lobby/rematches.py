"""A rematch is offered by opening a table for the other player, so the offer lasts exactly as that table does."""

from collections import Counter
from typing import NamedTuple

from django.db import transaction

from games.accounts.models import Player
from games.lobby import tables
from games.lobby.models import Rematch
from games.matches import seating
from games.matches.models import Match, Seat


class Score(NamedTuple):
    """By the seats of the match asked about."""

    wins: tuple[int, int]
    draws: int

    @property
    def played(self) -> int:
        return sum(self.wins) + self.draws


def after(previous: Match) -> Match | None:
    """The latest offer, whatever became of it."""
    rematch = Rematch.objects.filter(previous=previous).select_related("match").first()
    return rematch.match if rematch else None


def fell_through(match: Match) -> bool:
    """Withdrawn, declined, or abandoned before the deal: it may be offered again."""
    return match.status == Match.Status.ENDED and not match.events.filter(type="dealt").exists()


@transaction.atomic
def ask(previous: Match, player: Player) -> Match:
    """Offer a rematch, or accept the one on offer. Raises CannotSit or Refused."""
    other = previous.seats.select_related("player").exclude(player=player).get()
    tables.hold(player.pk, other.player_id)
    if (match := after(previous)) and not fell_through(match):
        if match.status == Match.Status.OPEN:
            tables.join(match, player)
        return match
    if other.player:
        tables.clear_way(player, other.player)
    tables.make_room(player)
    match = seating.open_table(
        previous.rulebook,
        previous.options,
        player,
        None if other.player else other.label,
        listed=previous.listed,
        rated=previous.rated,
        invited=other.player,
    )
    Rematch(previous=previous, match=match, first_id=_first_id(previous)).save()
    return match


def score(match: Match) -> Score:
    """Over the run of rematches that this match belongs to, as far as this match."""
    first_id = _first_id(match)
    followed = dict(Rematch.objects.filter(first=first_id).values_list("previous", "match"))
    run = [first_id]
    while run[-1] != match.id and run[-1] in followed:
        run.append(followed[run[-1]])
    counted = Seat.objects.filter(match__in=run, match__status=Match.Status.ENDED, match__voided=False)
    results = counted.exclude(match__reason__in=("abandoned", "stopped"))
    wins: Counter[int | None] = Counter()
    draws = 0
    for player_id, number, winner in results.values_list("player", "number", "match__winner"):
        wins[player_id] += number == winner
        draws += winner is None and number == 0
    # A built-in bot has no player, and a run has at most one. An open table's second seat is its invited player's.
    sitters = [*match.seats.values_list("player", flat=True), match.invited_id]
    return Score((wins[sitters[0]], wins[sitters[1]]), draws)


def _first_id(match: Match) -> str:
    return Rematch.objects.filter(match=match).values_list("first", flat=True).first() or match.id
