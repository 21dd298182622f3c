"""What a finished match shows about each player's speed. Plain data; times are in milliseconds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any, Literal, NamedTuple

from games.engine import game
from games.engine.cards import SEATS, Card, Cards, Pair, Seat, without
from games.engine.events import Entry, Paused, PlayerEvent
from games.engine.game import Reaction, Step
from games.rules.speed.events import Beaten, Drew, Misplayed, Played
from games.rules.speed.fit import any_fits, fits, longest_run
from games.rules.speed.state import Board

# A play that was open for less than this was taken away rather than missed.
MISSED_AFTER = 1_000


class Point(NamedTuple):
    seq: int
    at: int
    left: Pair[int]
    """Cards in hand and reserve."""


class Moment(NamedTuple):
    seq: int
    at: int
    kind: Literal["missed", "longer_run", "clash", "misplay"]
    seat: Seat
    pile: int
    onto: Card
    cards: Cards
    """The card that was missed, the run that was there, or the cards that were refused."""
    ms: int | None = None
    """How long the missed play was open, or by how much the clash was lost."""
    covered_at: int | None = None
    """In a clash, the event that covered the card aimed at."""

    @property
    def position(self) -> int:
        """The step that shows what the player faced."""
        return (self.covered_at or self.seq) - 1


class Figures(NamedTuple):
    median_reaction: int | None
    best_reaction: int | None
    stuck: int
    """Time with nothing to play or draw."""
    hesitating: int
    """Time with a move to make."""
    longest_run: int
    """The most cards laid on one pile, together or one by one, without a draw or anybody's other card between."""
    misplays: int


class Review(game.Review, frozen=True):
    cards_left: tuple[Point, ...]
    """At the deal, at each play and at the end."""
    figures: Pair[Figures]
    moments: tuple[Moment, ...]


@dataclass
class _Tally:
    """One seat's figures, as the match goes by."""

    seat: Seat
    reactions: list[Reaction] = field(default_factory=list)
    open_since: int | None = None
    stuck: int = 0
    hesitating: int = 0
    run: int = 0
    run_top: Card | None = None
    longest_run: int = 0
    misplays: int = 0

    def count(self, before: Step[Board], after: Step[Board]) -> None:
        seat, (seq, at, event) = self.seat, after.entry
        # A pause is logged once the server is back, so the time before it belongs to the outage.
        if before.phase == "playing" and not isinstance(event, Paused):
            if before.board.stuck[seat]:
                self.stuck += at - before.entry.at
            else:
                self.hesitating += at - before.entry.at
        match event:
            case Paused():
                self.open_since = None
            case PlayerEvent(auto=True) if event.seat == seat:
                self.open_since = self.run_top = None
            case Played() if event.seat == seat:
                if self.open_since is not None:
                    self.reactions.append(Reaction(seq, max(at - self.open_since - before.lags[seat], 0)))
                self.run = len(event.cards) + (self.run if before.board.tops[event.pile] == self.run_top else 0)
                self.longest_run = max(self.longest_run, self.run)
                self.open_since, self.run_top = None, event.cards[-1]
            case Drew() if event.seat == seat and not before.board.options["auto_draw"]:
                self.run_top = None
            case Misplayed() if event.seat == seat:
                self.misplays += 1
        # Only going from no play to a play starts a reaction: the rest of a run was planned, not reacted to.
        if not _can_play(after.board, seat):
            self.open_since = None
        elif not _can_play(before.board, seat):
            self.open_since = at

    def figures(self) -> Figures:
        times = [reaction.ms for reaction in self.reactions]
        middle = round(median(times)) if times else None
        return Figures(middle, min(times, default=None), self.stuck, self.hesitating, self.longest_run, self.misplays)


def review(steps: Sequence[Step[Board]]) -> Review:
    first, second = _Tally(0), _Tally(1)
    points = [_point(step) for step in steps[:1]]
    moments: list[Moment] = []
    covered_at: dict[tuple[int, Card], int] = {}
    for before, after in pairwise(steps):
        entry = after.entry
        if isinstance(entry.event, Played) or after.phase == "ended":
            points.append(_point(after))
        first.count(before, after)
        second.count(before, after)
        moments += _moments(before, entry, covered_at)
        # The last event that finds a card on top is the one that covers it.
        covered_at |= dict.fromkeys(enumerate(before.board.tops), entry.seq)
    return Review(
        reactions=(tuple(first.reactions), tuple(second.reactions)),
        cards_left=tuple(points),
        figures=(first.figures(), second.figures()),
        moments=tuple(moments),
    )


def _moments(before: Step[Board], entry: Entry, covered_at: Mapping[tuple[int, Card], int]) -> Iterator[Moment]:
    board, doubles, (seq, at, event) = before.board, before.board.options["doubles"], entry
    match event:
        case Beaten(seat, pile, cards, onto, late_by):
            yield Moment(seq, at, "clash", seat, pile, onto, cards, late_by, covered_at.get((pile, onto)))
        case Misplayed():
            yield Moment(seq, at, "misplay", event.seat, event.pile, board.tops[event.pile], event.cards)
        case Played(pile=pile, cards=cards, seat=seat):
            top, other = board.tops[pile], 1 - seat
            open_for = at - max(board.topped_at[pile], board.acted_at[other]) - before.lags[other]
            fitted = [card for card in _hand(board, other) if fits(card, top, doubles)]
            if fitted and open_for >= MISSED_AFTER and not any_fits(fitted, cards[-1], doubles):
                yield Moment(seq, at, "missed", other, pile, top, (fitted[0],), open_for)
            best = longest_run(_hand(board, seat), top, doubles)
            still_there = longest_run(without(_hand(board, seat), cards), cards[-1], doubles)
            if len(best) > len(cards) + len(still_there) and not event.auto:
                yield Moment(seq, at, "longer_run", seat, pile, top, best)


def _point(step: Step[Board]) -> Point:
    first, second = (len(_hand(step.board, seat)) + len(step.board.reserves[seat]) for seat in SEATS)
    return Point(step.entry.seq, step.entry.at, (first, second))


def _hand(board: Board, seat: Seat) -> Cards:
    return tuple(card for card in board.hands[seat] if card)


def _can_play(board: Board, seat: Seat) -> bool:
    return board.started and any(any_fits(board.hands[seat], top, board.options["doubles"]) for top in board.tops)


def api_review(review: Review) -> dict[str, Any]:
    missed = [moment for moment in review.moments if moment.kind == "missed"]
    return {"missed": [{"seq": moment.seq, "seat": moment.seat, "ms": moment.ms} for moment in missed]}
