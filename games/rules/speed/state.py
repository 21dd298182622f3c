"""The whole board, and how each event changes it."""

from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import Card, Cards, Pair, Seat, put
from games.engine.events import Event, Started
from games.engine.game import Options, Phase
from games.engine.moves import TAKEN_IN_AFTER
from games.rules.speed import events as ev
from games.rules.speed.fit import any_fits

COUNTDOWN = 3_000
BEATEN_WITHIN = TAKEN_IN_AFTER
# Not only those within that time: a player whose server has stalled may be any number of cards behind.
COVERS_KEPT = 40
MISPLAY_LOCK = 750

# Five places. A card keeps its place until it is played, so nothing shifts under a finger.
Hand: TypeAlias = tuple[Card | None, ...]


class Cover(NamedTuple):
    """A top card that was covered."""

    pile: int
    card: Card
    at: int
    beat: tuple[Seat, ...] = ()


class Board(Struct, frozen=True):
    options: Options
    hands: Pair[Hand]
    reserves: Pair[Cards]
    sides: Pair[Cards]
    centre: Pair[Cards]
    started: bool = False
    go_at: int | None = None
    """When the running 3-2-1 ends."""
    acted_at: Pair[int] = (0, 0)
    topped_at: Pair[int] = (0, 0)
    """When each centre pile got its top card."""
    covers: tuple[Cover, ...] = ()
    """The latest first."""
    locked_until: Pair[int] = (0, 0)
    stuck: Pair[bool] = (False, False)
    """Who can neither play nor draw. Kept, because every clock and view asks."""
    hinted: bool = False
    reshuffles: int = 0

    @property
    def tops(self) -> Pair[Card]:
        return self.centre[0][0], self.centre[1][0]

    @property
    def moved_at(self) -> int:
        return max(*self.acted_at, *self.topped_at)

    def held(self, seat: Seat) -> Cards:
        return tuple(card for card in self.hands[seat] if card)

    def can_play(self, seat: Seat) -> bool:
        return self.started and any(any_fits(self.hands[seat], top, self.options["doubles"]) for top in self.tops)

    def can_draw(self, seat: Seat) -> bool:
        return bool(self.reserves[seat]) and None in self.hands[seat]


def begin(options: Options, dealt: ev.Dealt, at: int) -> Board:
    return Board(options, dealt.hands, dealt.reserves, dealt.sides, dealt.centre, go_at=at + COUNTDOWN)


def phase(board: Board) -> Phase:
    return "playing" if board.go_at is None else "countdown"


def restart_clocks(board: Board, at: int) -> Board:
    return replace(board, go_at=at + COUNTDOWN, hinted=False)


def evolve(board: Board, event: Event, at: int) -> Board:
    match event:
        case ev.Played():
            hand = tuple([None if card in event.cards else card for card in board.hands[event.seat]])
            board = replace(
                board,
                hands=put(board.hands, event.seat, hand),
                centre=put(board.centre, event.pile, event.cards[::-1] + board.centre[event.pile]),
                acted_at=put(board.acted_at, event.seat, at),
                topped_at=put(board.topped_at, event.pile, at),
                covers=_covering(board, (event.pile,), at),
            )
        case ev.Drew():
            drawn = iter(event.cards)
            hand = tuple([card or next(drawn, None) for card in board.hands[event.seat]])
            board = replace(
                board,
                hands=put(board.hands, event.seat, hand),
                reserves=put(board.reserves, event.seat, board.reserves[event.seat][len(event.cards) :]),
                acted_at=put(board.acted_at, event.seat, at),
            )
        case ev.Flipped(cards=(left, right)):
            centre = ((left, *board.centre[0]), (right, *board.centre[1]))
            board = _new_tops(board, centre, (board.sides[0][1:], board.sides[1][1:]), at)
        case ev.Reshuffled():
            board = replace(_new_tops(board, event.centre, event.sides, at), reshuffles=board.reshuffles + 1)
        case Started():
            board = replace(board, started=True, acted_at=(at, at), topped_at=(at, at))
        case ev.Restarted():
            return replace(board, go_at=None, acted_at=(at, at), topped_at=(at, at))
        case ev.Misplayed():
            return replace(
                board, locked_until=put(board.locked_until, event.seat, at + max(MISPLAY_LOCK - event.waited, 0))
            )
        case ev.Beaten():
            covers = (c._replace(beat=(*c.beat, event.seat)) if c.card == event.onto else c for c in board.covers)
            return replace(board, covers=tuple(covers))
        case ev.Hinted():
            return replace(board, hinted=True)
        case _:
            return board
    # A card that moves ends any 3-2-1, also in an imported record that has no `restarted`.
    return replace(board, stuck=(_is_stuck(board, 0), _is_stuck(board, 1)), hinted=False, go_at=None)


def _new_tops(board: Board, centre: Pair[Cards], sides: Pair[Cards], at: int) -> Board:
    return replace(board, centre=centre, sides=sides, topped_at=(at, at), covers=_covering(board, (0, 1), at))


def _covering(board: Board, piles: tuple[int, ...], at: int) -> tuple[Cover, ...]:
    fresh = [Cover(pile, board.centre[pile][0], at) for pile in piles]
    return (*fresh, *board.covers)[:COVERS_KEPT]


def _is_stuck(board: Board, seat: Seat) -> bool:
    hand, doubles, (left, right) = board.hands[seat], board.options["doubles"], board.tops
    return not (board.can_draw(seat) or any_fits(hand, left, doubles) or any_fits(hand, right, doubles))
