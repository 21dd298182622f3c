"""What a finished match shows about each player's speed. Plain data; times are in milliseconds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any, Literal, NamedTuple

from games.engine import game
from games.engine.cards import SEATS, Card, Cards, Pair, Seat, without
from games.engine.events import Paused, PlayerEvent, TookOver
from games.engine.game import Reaction, Step
from games.rules.speed.events import Beaten, Drew, Misplayed, Played, Reshuffled
from games.rules.speed.fit import any_fits, fits, longest_run
from games.rules.speed.habits import Habits, habits
from games.rules.speed.play_time import Tick, ticks
from games.rules.speed.progress import Progress, progress
from games.rules.speed.state import Board

# A play that was open for less than this was taken away rather than missed.
MISSED_AFTER = 1_000
# Only the deck limits the plays of a match, but nothing limits the refused ones. This many of a kind are kept a seat.
MOST_REFUSALS = 20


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
    """The most cards laid on one pile, together or one by one, with no draw, refill or other card between."""
    misplays: int


class Review(game.Review, frozen=True):
    cards_left: tuple[Point, ...]
    """At the deal, at each play and at the end."""
    figures: Pair[Figures]
    moments: tuple[Moment, ...]
    has_more_refusals: bool
    """Whether some misplays or clashes are left out of the moments."""
    habits: Pair[Habits]

    @property
    def weightiest_first(self) -> list[Moment]:
        kinds = ("missed", "longer_run", "misplay", "clash")
        return sorted(self.moments, key=lambda it: (kinds.index(it.kind), -(it.ms or len(it.cards))))

    def progress(self, seat: Seat, earlier: Iterable[tuple["Review", Seat]]) -> Progress | None:
        """Against the same player's seats in earlier matches, the latest first."""
        return progress(self.habits[seat], (review.habits[then] for review, then in earlier))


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

    def count(self, tick: Tick) -> None:
        before, after, start, end = tick
        seat, (seq, at, event) = self.seat, after.entry
        if before.board.stuck[seat]:
            self.stuck += end - start
        else:
            self.hesitating += end - start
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
            case Drew() if event.seat == seat:
                self.run_top = None
            case Reshuffled():
                self.run_top = None
            case Misplayed() if event.seat == seat:
                self.misplays += 1
        # Only going from no play to a play starts a reaction: the rest of a run was planned, not reacted to.
        if not after.board.can_play(seat):
            self.open_since = None
        elif not before.board.can_play(seat):
            self.open_since = at

    def figures(self) -> Figures:
        times = [reaction.ms for reaction in self.reactions]
        middle = round(median(times)) if times else None
        return Figures(middle, min(times, default=None), self.stuck, self.hesitating, self.longest_run, self.misplays)


def review(steps: Sequence[Step[Board]]) -> Review:
    steps = _own(steps)
    played = list(ticks(steps))
    first, second = _tallies(played)
    marked = [step for step in steps[1:] if isinstance(step.entry.event, Played) or step.phase == "ended"]
    refusals = list(_refusals(played))
    kept = list(_first_few(refusals))
    moments = [*_missed(played), *_longer_runs(played), *kept]
    return Review(
        reactions=(tuple(first.reactions), tuple(second.reactions)),
        cards_left=tuple(_point(step) for step in [*steps[:1], *marked]),
        figures=(first.figures(), second.figures()),
        moments=tuple(sorted(moments, key=lambda moment: moment.seq)),
        has_more_refusals=len(kept) < len(refusals),
        habits=(habits(played, 0), habits(played, 1)),
    )


def reactions(steps: Sequence[Step[Board]]) -> Pair[tuple[Reaction, ...]]:
    first, second = _tallies(ticks(_own(steps)))
    return tuple(first.reactions), tuple(second.reactions)


def _own(steps: Sequence[Step[Board]]) -> Sequence[Step[Board]]:
    """Moves that were copied from another match took no time, and were not these players'."""
    return steps[next((place for place, step in enumerate(steps) if isinstance(step.entry.event, TookOver)), 0) :]


def _tallies(played: Iterable[Tick]) -> Pair[_Tally]:
    first, second = _Tally(0), _Tally(1)
    for tick in played:
        first.count(tick)
        second.count(tick)
    return first, second


def _missed(played: Sequence[Tick]) -> Iterator[Moment]:
    # When each card came into a hand or onto a pile. What was dealt has been there since play time began.
    arrived: Counter[Card] = Counter()
    for before, after, _, now in played:
        board, doubles, (seq, at, event) = before.board, before.board.options["doubles"], after.entry
        if isinstance(event, Played):
            top, other = board.tops[event.pile], 1 - event.seat
            fitted = [card for card in board.held(other) if fits(card, top, doubles)]
            if fitted and not any_fits(fitted, event.cards[-1], doubles):
                card = min(fitted, key=arrived.__getitem__)
                if (ms := now - max(arrived[card], arrived[top]) - before.lags[other]) >= MISSED_AFTER:
                    yield Moment(seq, at, "missed", other, event.pile, top, (card,), ms)
        for card in _arriving(after):
            arrived[card] = now


def _arriving(step: Step[Board]) -> Cards:
    event = step.entry.event
    if isinstance(event, Played | Drew):
        return event.cards
    return step.board.tops if event.moves_cards else ()


def _longer_runs(played: Sequence[Tick]) -> Iterator[Moment]:
    for before, after, _, _ in played:
        board, doubles, (seq, at, event) = before.board, before.board.options["doubles"], after.entry
        if isinstance(event, Played) and not event.auto:
            hand, top = board.held(event.seat), board.tops[event.pile]
            best = longest_run(hand, top, doubles)
            still_there = longest_run(without(hand, event.cards), event.cards[-1], doubles)
            if len(best) > len(event.cards) + len(still_there):
                yield Moment(seq, at, "longer_run", event.seat, event.pile, top, best)


def _refusals(played: Sequence[Tick]) -> Iterator[Moment]:
    covered_at: dict[tuple[int, Card], int] = {}
    for before, after, _, _ in played:
        seq, at, event = after.entry
        match event:
            case Beaten(seat, pile, cards, onto, late_by):
                yield Moment(seq, at, "clash", seat, pile, onto, cards, late_by, covered_at.get((pile, onto)))
            case Misplayed(seat, pile, cards):
                yield Moment(seq, at, "misplay", seat, pile, before.board.tops[pile], cards)
        # The last event that finds a card on top is the one that covers it.
        covered_at |= dict.fromkeys(enumerate(before.board.tops), seq)


def _first_few(refusals: Iterable[Moment]) -> Iterator[Moment]:
    seen: Counter[tuple[str, Seat]] = Counter()
    for moment in refusals:
        seen[moment.kind, moment.seat] += 1
        if seen[moment.kind, moment.seat] <= MOST_REFUSALS:
            yield moment


def _point(step: Step[Board]) -> Point:
    first, second = (len(step.board.held(seat)) + len(step.board.reserves[seat]) for seat in SEATS)
    return Point(step.entry.seq, step.entry.at, (first, second))


def api_review(review: Review) -> dict[str, Any]:
    missed = [moment for moment in review.moments if moment.kind == "missed"]
    return {"missed": [{"seq": moment.seq, "seat": moment.seat, "ms": moment.ms} for moment in missed]}
