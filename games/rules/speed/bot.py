"""The built-in bots. Each possible move has a time at which the bot notices it, and the first one noticed is made."""

from random import Random
from typing import NamedTuple

from games.engine.cards import Seat
from games.engine.game import Plan, RandomFor
from games.rules.speed.fit import longest_run
from games.rules.speed.moves import Play
from games.rules.speed.view import View, legal


class Pace(NamedTuple):
    """Times are medians, in milliseconds."""

    level: int
    notice: int
    draw: int
    overlooks: float
    """The share of plays that it sees only on a second look."""
    batch: int
    """The most cards it lays at once."""


PACES = {
    "level 1": Pace(level=1, notice=4_600, draw=4_050, overlooks=0.34, batch=1),
    "easy": Pace(level=2, notice=3_600, draw=3_200, overlooks=0.3, batch=1),
    "level 3": Pace(level=3, notice=3_000, draw=2_650, overlooks=0.26, batch=1),
    "level 4": Pace(level=4, notice=2_480, draw=2_200, overlooks=0.22, batch=1),
    "level 5": Pace(level=5, notice=2_100, draw=1_870, overlooks=0.18, batch=2),
    "medium": Pace(level=6, notice=1_700, draw=1_500, overlooks=0.15, batch=2),
    "level 7": Pace(level=7, notice=1_350, draw=1_150, overlooks=0.11, batch=3),
    "level 8": Pace(level=8, notice=1_070, draw=860, overlooks=0.08, batch=4),
    "hard": Pace(level=9, notice=850, draw=650, overlooks=0.05, batch=5),
    "level 10": Pace(level=10, notice=660, draw=500, overlooks=0.03, batch=5),
}
SPREAD = 0.25
SECOND_LOOK = 2.0
# Going on with one's own run takes less looking, and so does each further card of a batch.
OWN_RUN = 0.7
PER_EXTRA_CARD = 0.3
# No person is quicker, and any slower and the clock would move for the bot.
QUICKEST, SLOWEST = 300, 8_000


def plan(level: str, view: View, seat: Seat, random_for: RandomFor) -> Plan | None:
    pace, acted_at = PACES[level], view.acted_at[seat]
    noticed = []
    for move in legal(view, seat):
        if isinstance(move, Play):
            # Only this pile counts, so an opponent busy elsewhere does not make the bot start looking again.
            topped_at = view.topped_at[move.pile]
            since = max(acted_at, topped_at)
            rng = random_for(f"{since}:{move.cards[0]}:{move.onto}")
            usual = pace.notice * (SECOND_LOOK if rng.random() < pace.overlooks else 1)
            if topped_at == acted_at and view.centre_sizes[move.pile] > 1:
                usual *= OWN_RUN
            noticed.append(Plan(max(since + _delay(usual, rng), view.locked_until[seat]), move))
        else:
            noticed.append(Plan(acted_at + _delay(pace.draw, random_for(f"{acted_at}:draw")), move))
    first = min(noticed, key=lambda option: option.at, default=None)
    if first and isinstance(first.move, Play) and first.move.onto and pace.batch > 1 and view.options["batches"]:
        in_hand = tuple(card for card in view.hands[seat] or () if card)
        run = longest_run(in_hand, first.move.onto, view.options["doubles"])[: pace.batch]
        picking = round((len(run) - 1) * pace.notice * PER_EXTRA_CARD)
        return Plan(first.at + picking, Play(first.move.pile, run, first.move.onto))
    return first


def _delay(usual: float, rng: Random) -> int:
    """Like people's reaction times: bunched around the usual, with a tail of slow ones."""
    return min(max(round(usual * rng.lognormvariate(0, SPREAD)), QUICKEST), SLOWEST)
