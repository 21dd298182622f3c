"""What one player keeps doing that costs time, judged against their own pace. docs/reviews.md has the method."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from games.engine.cards import Seat
from games.rules.speed.events import Played
from games.rules.speed.pace import evidence, pace
from games.rules.speed.play_time import Tick
from games.rules.speed.waits import Stretch, Wait, locks, waits

Kind: TypeAlias = Literal["draw", "left_pile", "right_pile", "ace", "runs", "misplays"]
PILES: tuple[Kind, Kind] = ("left_pile", "right_pile")

# Fewer moves of a sort show neither a pace nor a habit. One will do for the Ace: a match has only two or so.
FEWEST = 2
# Some waits are slower than others if they usually take this many times as long, with this much evidence.
SLOWER_BY = 1.75
SURE_AT = 3.0
# Shares of a usual play, as the built-in bots have them: a draw, and one more card in a batch.
DRAWING, PICKING = 0.8, 0.3
# Milliseconds: a shorter loss is not counted, and a habit that cost less is not named.
BLINK = 100
LEAST_COST = 1_500
# After a wait this long the player was away, whatever lay on the table.
AWAY_AFTER = 30_000
MOST_LINKS = 6


class Loss(NamedTuple):
    seq: int
    """The step that shows what the player faced."""
    ms: int


class Habit(NamedTuple):
    kind: Kind
    ms: int
    """The time that it cost, or 0 in a record without times."""
    times: int
    worst: tuple[Loss, ...]
    """In the order of the match."""


class Habits(NamedTuple):
    found: tuple[Habit, ...]
    """The costliest first."""
    judged: tuple[Kind, ...]
    """Those that the match gave enough chances to show."""
    pace: int | None
    """How long a play usually took. None if there were too few, or the record has no times."""
    laid: int
    """Cards."""

    @property
    def leading(self) -> tuple[Habit, ...]:
        """More advice than this is not remembered."""
        return self.found[:3]


def habits(ticks: Sequence[Tick], seat: Seat) -> Habits:
    every = list(waits(ticks, seat))
    plays = [wait.move for wait in every if isinstance(wait.move, Played)]
    laid = sum(len(play.cards) for play in plays)
    every = [wait for wait in every if wait.ms <= AWAY_AFTER]
    batched, splits = laid - len(plays), []
    if plays and ticks[0].before.board.options["batches"]:
        splits = [wait for wait in every if wait.move and wait.move.cards[0] in wait.rest_of_run]
    chances: dict[Kind, bool] = {"runs": len(splits) + batched >= FEWEST, "misplays": True}
    if len(splits) < max(FEWEST, batched):
        splits = []  # Somebody who lays most of their runs whole does not have the habit.
    if not ticks or ticks[-1].end < LEAST_COST:
        worst = tuple(Loss(wait.seq, 0) for wait in splits[:MOST_LINKS])
        return Habits((Habit("runs", 0, len(splits), worst),) if splits else (), (), None, laid)

    # Going on with one's own run takes no search of the table, so it says nothing about piles or pace.
    looks = [wait for wait in every if wait.kind != "misplayed" and not wait.rest_of_run]
    sides = [[wait for wait in looks if (wait.kind, wait.pile) == ("plain", pile)] for pile in (0, 1)]
    ignored = next((pile for pile in (0, 1) if _slower(sides[pile], sides[1 - pile])), None)
    ordinary = sides[0] + sides[1] if ignored is None else sides[1 - ignored]
    if _taken(ordinary) < FEWEST:
        return Habits((), (), None, laid)
    usual = pace(ordinary)
    draws = [wait for wait in every if wait.kind == "draw"]
    links = [[wait for wait in every if wait.kind == link and wait.pile != ignored] for link in ("ace_king", "ace_two")]
    # Some think of the Ace as only high, some as only low, and some miss it either way.
    aces = [wait for link in links if _slower(link, ordinary) for wait in link]
    if not aces and _slower(links[0] + links[1], ordinary):
        aces = links[0] + links[1]
    chances |= dict.fromkeys(PILES, min(map(_taken, sides)) >= FEWEST)
    chances |= {"draw": _taken(draws) >= FEWEST, "ace": any(map(_taken, links))}

    stretches: dict[Kind, list[Stretch]] = {
        "draw": _beyond(round(usual * DRAWING), draws) if _slower(draws, ordinary) else [],
        "ace": _beyond(usual, aces),
        "runs": _beyond(round(usual * PICKING), [wait for wait in splits if wait not in aces]),
        "misplays": list(locks(ticks, seat)),
    }
    if ignored is not None:
        stretches[PILES[ignored]] = _beyond(usual, [wait for wait in looks if wait.pile == ignored])
    costs = (_habit(kind, losses) for kind, losses in _shared_out(stretches).items())
    found = [habit for habit in costs if habit.ms >= LEAST_COST and (habit.times >= FEWEST or habit.kind == "ace")]
    chances |= {habit.kind: True for habit in found}
    judged = tuple(kind for kind in chances if chances[kind])
    return Habits(tuple(sorted(found, key=lambda habit: -habit.ms)), judged, usual, laid)


def _taken(some: Iterable[Wait]) -> int:
    return sum(wait.move is not None for wait in some)


def _slower(some: Sequence[Wait], others: Sequence[Wait]) -> bool:
    if not some or _taken(others) < FEWEST:
        return False
    return pace(some) >= SLOWER_BY * pace(others) and evidence(some, others) >= SURE_AT


def _beyond(allowed: int, slow: Iterable[Wait]) -> list[Stretch]:
    return [Stretch(wait.seq, wait.start + allowed, wait.end) for wait in slow]


def _shared_out(stretches: Mapping[Kind, Sequence[Stretch]]) -> dict[Kind, Counter[int]]:
    """Milliseconds by step. Time that two stretches cover goes to the one that began first, so none counts twice."""
    losses: dict[Kind, Counter[int]] = defaultdict(Counter)
    reached = 0
    claims = sorted((each.start, each.end, each.seq, kind) for kind in stretches for each in stretches[kind])
    for start, end, seq, kind in claims:
        if end > (start := max(start, reached)):
            losses[kind][seq] += end - start
            reached = end
    return losses


def _habit(kind: Kind, losses: Counter[int]) -> Habit:
    counted = [Loss(seq, ms) for seq, ms in losses.most_common() if ms >= BLINK]
    return Habit(kind, sum(loss.ms for loss in counted), len(counted), tuple(sorted(counted[:MOST_LINKS])))
