"""The replay that the front page offers: the best of the latest few, judged without folding any of them."""

from functools import lru_cache

from games.engine.events import PlayerEvent
from games.engine.verify import CUT_SHORT
from games.matches.models import Event, Match
from games.replays.archive import public
from games.replays.records import with_seats
from games.rules import GAMES

CANDIDATES = 8
# More than an ordinary match has, so that an endless one costs no more.
EVENTS_COUNTED = 300
OWN_MOVES = {
    event.__struct_config__.tag
    for game in GAMES.values()
    for event in game.rules.events
    if issubclass(event, PlayerEvent)
}
# Beside closeness, which runs from 0 to 1.
FOR_A_WINNER = 0.3
FOR_EACH_PERSON = 0.15


def featured_replay() -> Match | None:
    latest = with_seats(public().order_by("-ended_at")[:CANDIDATES])
    fit = [match for match in latest if _may_be_featured(match)]
    return max(fit, key=_appeal, default=None)


def _appeal(match: Match) -> float:
    people = sum(not seat.is_bot for seat in match.seats.all())
    return _closeness(match.pk) + FOR_A_WINNER * (match.winner is not None) + FOR_EACH_PERSON * people


@lru_cache(maxsize=4 * CANDIDATES)
def _closeness(match_id: str) -> float:
    """In a close match both move as many cards. An ended match never changes, so it is counted once."""
    moves = Event.objects.filter(match=match_id, seq__lte=EVENTS_COUNTED, type__in=OWN_MOVES)
    moved = [0, 0]
    for fields in moves.values_list("data", flat=True):
        moved[fields["seat"]] += len(fields["cards"]) if "cards" in fields else 1
    return min(moved) / max(*moved, 1)


def _may_be_featured(match: Match) -> bool:
    """Played here from its own deal to the last card, by players in good standing."""
    if match.imported or match.origin or match.is_private or match.voided or match.reason in CUT_SHORT:
        return False
    players = [seat.player for seat in match.seats.all() if seat.player]
    return all(player.is_active and not player.is_suspended for player in players)
