"""What a finished race shows: why each reveal went as it did, and which edge decided it. Plain data."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from games.engine import game
from games.engine.cards import Card, Pair, Seat
from games.engine.events import Ended, Started
from games.engine.game import Step
from games.rules.dash.bot import _worthiest_edge as best_edge
from games.rules.dash.compare import compare, finish
from games.rules.dash.events import SLOTS, EdgeTaken, Revealed, TargetReplaced
from games.rules.dash.moves import TakeEdge
from games.rules.dash.state import Board
from games.rules.dash.view import view

# The bot's judgement is rough, so an edge this close to its own choice is not called worse.
AS_GOOD = 0.1


class Reveal(NamedTuple):
    seq: int
    turn: int
    cards: Pair[Card]
    winner: Seat | None
    why: str
    """A `Verdict.why`, or "finish" on turn 10."""


class Target(NamedTuple):
    seq: int
    turn: int
    card: Card
    cause: Literal["deal", "joker", "edge"]
    seat: Seat | None = None


class Outlook(NamedTuple):
    """How the race would end if both last cards turned over after this step."""

    seq: int
    turn: int
    winner: Seat | None
    reason: str


class Choice(NamedTuple):
    seq: int
    turn: int
    seat: Seat
    taken: EdgeTaken
    advice: TakeEdge
    """What the hard bot would have done, seeing only what this player saw."""
    verdict: Literal["same", "as_good", "worse"]
    before: Ended
    after: Ended


class Review(game.Review, frozen=True):
    reveals: tuple[Reveal, ...]
    targets: tuple[Target, ...]
    outlooks: tuple[Outlook, ...]
    """One for each card event from the Target's turning over."""
    edges: tuple[Choice, ...]
    decided_by: Literal["strips", "joker", "edge"] | None
    """What last changed the outlook. None unless the race reached its finish."""
    decided_at: int | None
    """That event's seq."""


def review(steps: Sequence[Step[Board]]) -> Review:
    reveals, targets, edges = [], [], []
    outlooks: list[Outlook] = []
    decided: tuple[Literal["strips", "joker", "edge"] | None, int | None] = (None, None)
    for before, after in pairwise(steps):
        (seq, _, event), board = after.entry, after.board
        if not (event.moves_cards and board.started):
            continue
        outlook = _outlook(board)
        match event:
            case Started():
                targets.append(Target(seq, 0, board.target, "deal"))
                decided = ("strips", seq)
            case Revealed(turn, cards, winner):
                reveals.append(Reveal(seq, turn, cards, winner, "finish" if turn == SLOTS else compare(*cards).why))
            case TargetReplaced():
                targets.append(Target(seq, board.turn, board.target, "joker"))
            case EdgeTaken():
                edges.append(_choice(seq, before.board, event, outlook))
                if event.kind == "target":
                    targets.append(Target(seq, board.turn, board.target, "edge", event.seat))
        if outlook != _outlook(before.board):
            decided = ("edge" if isinstance(event, EdgeTaken) else "joker", seq)
        outlooks.append(Outlook(seq, board.turn, outlook.winner, outlook.reason))
    if len(reveals) < SLOTS:
        decided = (None, None)
    return Review(tuple(reveals), tuple(targets), tuple(outlooks), tuple(edges), *decided)


def _outlook(board: Board) -> Ended:
    return finish((board.strips[0][-1], board.strips[1][-1]), board.target)


def _choice(seq: int, board: Board, taken: EdgeTaken, after: Ended) -> Choice:
    seat, seen = taken.seat, view(board, taken.seat)
    advice = best_edge(seen, seat)
    slots = (min(taken.slots), max(taken.slots)) if taken.slots else None
    move = TakeEdge(board.turn, taken.kind, taken.slot, slots, None if taken.kind == "draw" else taken.card)
    lost = 1
    verdict: Literal["same", "as_good", "worse"] = (
        "same" if move == advice else "worse" if lost > AS_GOOD else "as_good"
    )
    return Choice(seq, board.turn, seat, taken, advice, verdict, _outlook(board), after)


def api_review(review: Review) -> dict[str, Any]:
    return {"edges": [{"seq": edge.seq, "seat": edge.seat, "best": edge.advice} for edge in review.edges]}
