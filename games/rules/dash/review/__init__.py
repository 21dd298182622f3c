"""What a finished race shows: the chances, the choices, and what decided it. docs/reviews.md explains each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from games.engine import game
from games.engine.cards import SEATS, Card, Pair, Seat, put
from games.engine.events import Ended
from games.engine.game import Step
from games.rules.dash.compare import compare, finish
from games.rules.dash.events import SLOTS, EdgeTaken, Revealed, TargetReplaced
from games.rules.dash.moves import TakeEdge
from games.rules.dash.review.chances import Chance, chances_along, deal_score
from games.rules.dash.review.grades import EdgeGrade, StripGrade, grade_edge, grade_strip
from games.rules.dash.search.edges import best_edge
from games.rules.dash.search.knowledge import before_laying, knowledge_of
from games.rules.dash.state import Board
from games.rules.dash.view import view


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


class Choice(NamedTuple):
    seq: int
    turn: int
    seat: Seat
    taken: EdgeTaken
    graded: EdgeGrade
    before: Ended
    """How the race would have ended if both last cards had turned over then."""
    after: Ended


class Ledger(NamedTuple):
    """How one seat got from an even 50 to its result, in hundredths of the score."""

    deal: int
    own_choices: int
    their_choices: int
    hidden_cards: int
    """What nobody could know: how the strips met, and what was drawn."""
    result: int

    @property
    def play(self) -> int:
        return self.own_choices + self.their_choices


class Review(game.Review, frozen=True):
    strips: Pair[StripGrade | None]
    chances: tuple[Chance, ...]
    """One for each card event from the Target's turning over."""
    reveals: tuple[Reveal, ...]
    targets: tuple[Target, ...]
    edges: tuple[Choice, ...]
    ledgers: tuple[Ledger, ...]
    """One a seat, if the Target turned."""
    outlook: Ended | None
    """What the last cards and the Target said when the race ended."""
    decided_by: Literal["strips", "joker", "edge"] | None
    """What last changed the outlook. None unless the race reached its finish."""
    decided_at: int | None
    """That event's seq."""


def review(steps: Sequence[Step[Board]]) -> Review:
    dealt = steps[0].board
    moves = [step for step in steps if step.entry.event.moves_cards]
    race = [step for step in moves if step.board.started]
    known = {step.entry.seq: knowledge_of(view(step.board, seat), seat) for step, seat in _edges_due(race)}
    best = {seq: best_edge(knowledge) for seq, knowledge in known.items()}

    strips: Pair[StripGrade | None] = (None, None)
    for seat in SEATS:
        if laid := next((step.board.strips[seat] for step in moves if step.board.strips[seat]), None):
            strips = put(strips, seat, grade_strip(before_laying(dealt.hands[seat], dealt.options["jokers"]), laid))

    reveals, edges = [], []
    targets = [Target(step.entry.seq, 0, step.board.target, "deal") for step in race[:1]]
    decided: tuple[Literal["strips", "joker", "edge"], int] = ("strips", race[0].entry.seq if race else 0)
    for before, after in pairwise(race):
        (seq, _, event), board = after.entry, after.board
        match event:
            case Revealed(turn, cards, winner):
                reveals.append(Reveal(seq, turn, cards, winner, "finish" if turn == SLOTS else compare(*cards).why))
            case TargetReplaced():
                targets.append(Target(seq, board.turn, board.target, "joker"))
            case EdgeTaken():
                graded = grade_edge(known[before.entry.seq], best[before.entry.seq], as_move(event, board.turn))
                edges.append(Choice(seq, board.turn, event.seat, event, graded, _outlook(before), _outlook(after)))
                if event.kind == "target":
                    targets.append(Target(seq, board.turn, board.target, "edge", event.seat))
        if _outlook(after) != _outlook(before):
            decided = ("edge" if isinstance(event, EdgeTaken) else "joker", seq)

    odds = chances_along(race, best)
    return Review(
        strips,
        odds,
        tuple(reveals),
        tuple(targets),
        tuple(edges),
        _ledgers(dealt, strips, edges, odds[-1]) if race else (),
        _outlook(race[-1]) if race else None,
        *(decided if len(reveals) == SLOTS else (None, None)),
    )


def api_review(review: Review) -> dict[str, Any]:
    return {
        "chances": [chance._asdict() for chance in review.chances],
        "edges": [
            {"seq": edge.seq, "seat": edge.seat, "best": edge.graded.best, **_verdict(edge.graded)}
            for edge in review.edges
        ],
        "strips": [strip and {"best": strip.best, **_verdict(strip)} for strip in review.strips],
    }


def as_move(taken: EdgeTaken, turn: int) -> TakeEdge:
    """As the engine spells it."""
    slots = (min(taken.slots), max(taken.slots)) if taken.slots else None
    return TakeEdge(turn, taken.kind, taken.slot, slots, None if taken.kind == "draw" else taken.card)


def _verdict(graded: EdgeGrade | StripGrade) -> dict[str, Any]:
    return {"cost": graded.cost, "grade": graded.grade}


def _edges_due(race: Sequence[Step[Board]]) -> Iterator[tuple[Step[Board], Seat]]:
    return ((step, step.board.edge_seat) for step in race if step.board.edge_seat is not None)


def _outlook(step: Step[Board]) -> Ended:
    return finish((step.board.strips[0][-1], step.board.strips[1][-1]), step.board.target)


def _ledgers(dealt: Board, strips: Pair[StripGrade | None], edges: Sequence[Choice], last: Chance) -> Pair[Ledger]:
    """The costs are rounded one by one, as the page shows them, so that they add up."""
    graded = [*enumerate(strips), *((edge.seat, edge.graded) for edge in edges)]
    first, second = (sum(one.points for who, one in graded if one and who == seat) for seat in SEATS)
    deal, result = round(100 * deal_score(dealt)) - 50, round(50 * (1 + last.win[0] - last.win[1]))
    hidden = result - 50 - deal + first - second
    return Ledger(deal, -first, second, hidden, result), Ledger(-deal, -second, first, -hidden, 100 - result)
