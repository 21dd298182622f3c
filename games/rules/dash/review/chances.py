"""Each player's chance to win, given both players' cards but not the order of the pile."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine.cards import SEATS, Cards, Pair, put, without
from games.engine.game import Step
from games.rules.dash.events import TargetReplaced
from games.rules.dash.moves import TakeEdge
from games.rules.dash.search.bits import BIT, SUIT, Bits, bits, columns
from games.rules.dash.search.edges import position_after
from games.rules.dash.search.knowledge import knowledge_of, shown_suit
from games.rules.dash.search.rollouts import Finishes, Races, play_out
from games.rules.dash.search.strips import mixed_strips
from games.rules.dash.search.urn import Urn
from games.rules.dash.state import Board
from games.rules.dash.view import view

SAMPLES = 1_000
# The quick rules are too sure of themselves, as the engine may take another edge. For an edge on each turn, how
# often the race still ends as they say, in 100. Smoothed from `python -m tests.bench.dash trust`.
TRUST = (100, 92, 92, 91, 89, 87, 85, 85, 85, 96)
# Otherwise it is anybody's race, and each seat wins this many in 100, without jokers and with them.
USUAL_WINS = {False: 45, True: 31}
# The share of a deal's advantage under the quick rules that shows in real races. The `calibration` benchmark checks it.
DEAL_TRUST = 0.8


class Chance(NamedTuple):
    seq: int
    win: Pair[float]

    @property
    def percent(self) -> Pair[int]:
        return round(100 * self.win[0]), round(100 * self.win[1])


def chances_along(race: Sequence[Step[Board]], best: Mapping[int, TakeEdge]) -> tuple[Chance, ...]:
    """`race` is the card events from `started` on. `best` has the engine's edge, by the seq after which one is due."""
    return tuple(Chance(seq, _win_chances(ends, race[0].board.options["jokers"])) for seq, ends in finishes(race, best))


def finishes(race: Sequence[Step[Board]], best: Mapping[int, TakeEdge]) -> Iterator[tuple[int, Finishes]]:
    for step, following in zip_longest(race, race[1:]):
        joker_due = following is not None and isinstance(following.entry.event, TargetReplaced)
        yield step.entry.seq, _play_on(step.board, best.get(step.entry.seq), joker_due)


def deal_score(dealt: Board) -> float:
    """Seat 0's, if both lay and play these hands well, with this Target."""
    hands: list[Cards] = [tuple(sorted(hand)) for hand in dealt.hands]
    rng = Random(repr(hands))
    strips = np.stack([columns(islice(mixed_strips(hands[seat], rng), SAMPLES)) for seat in SEATS], axis=1)
    kept = _for_every_sample(*map(bits, hands)) ^ np.bitwise_or.reduce(strips)
    pile = Urn((hands, dealt.target), SAMPLES).pile(sorted(dealt.pile), 0)
    races = Races(0, strips, kept, np.zeros_like(kept), _for_every_sample(BIT[dealt.target])[0], pile, (True, True))
    advantage = int(play_out(races).points.sum()) / SAMPLES / 2 - 0.5
    return round(0.5 + DEAL_TRUST * advantage, 3)


def trusted(ends: Finishes) -> NDArray[np.int64]:
    """For each race, how often it really ends as the quick rules say, in 10,000."""
    kept = np.full(len(ends.points), 10_000, np.int64)
    for turn, taken in enumerate(ends.edges):
        kept[taken] = kept[taken] * TRUST[turn] // 100
    return kept


def _win_chances(ends: Finishes, jokers: bool) -> Pair[float]:
    kept = trusted(ends)
    lost = int((10_000 - kept).sum()) * USUAL_WINS[jokers] / 100
    first, second = ((int(kept[ends.points == points].sum()) + lost) / 10_000 / len(kept) for points in (2, 0))
    return round(first, 3), round(second, 3)


def _play_on(board: Board, edge: TakeEdge | None, joker_due: bool) -> Finishes:
    hands, strips, target = board.hands, board.strips, board.target
    shown = (shown_suit(board.edges, 0), shown_suit(board.edges, 1))
    if edge and (seat := board.edge_seat) is not None:
        after = position_after(knowledge_of(view(board, seat), seat), edge)
        hands, strips = put(hands, seat, after.hand), put(strips, seat, after.strip)
        target, shown = after.target or target, put(shown, seat, after.shown_suit)
    # What has been seen lies at the bottom.
    unseen = sorted(without(board.pile, board.seen))
    pile = Urn((strips, target, unseen, board.turn), SAMPLES).pile(unseen, board.turn)
    races = Races(
        turn=board.turn,
        strips=columns(strips)[:, :, None].repeat(SAMPLES, 2),
        hands=_for_every_sample(*map(bits, hands)),
        shown_suits=_for_every_sample(*(SUIT.get(suit, 0) for suit in shown)),
        target=pile[board.turn].copy() if joker_due else _for_every_sample(BIT[target])[0],
        pile=pile,
        guards=(True, True),
    )
    if edge and edge.kind == "draw":
        races.hands[board.edge_seat] |= pile[board.turn]
    return play_out(races)


def _for_every_sample(*sets: int) -> Bits:
    return np.array(sets, np.uint64)[:, None].repeat(SAMPLES, 1)
