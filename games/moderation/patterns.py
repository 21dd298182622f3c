"""Play that deserves a look. The thresholds were set on tests/bench/signals.py; docs/moderation.md has its figures."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple, TypedDict

from games.engine import review
from games.engine.cards import SEATS, Pair
from games.engine.events import Ended, Entry, PlayerEvent
from games.engine.game import AnyGame, Options
from games.moderation.models import Sample, Signal

# Each pattern is looked for in a player's latest matches.
WINDOW = 20
ENOUGH_REACTIONS = 40
QUICK_MS = 250
# The narrowest band that holds half of the reactions, as a share of their median. Quartiles would not do: a quick
# opponent interrupts enough of a program's plays to move them.
EVEN_SPREAD = 0.08
TIMEOUTS = 7
GIFTS, GIFTS_SHARE = 8, 0.8
# A loser who made fewer than this share of the winner's moves in a race was hardly playing.
IDLE_SHARE = 0.2
# Giving up is ordinary once the opponent has made this many moves, and more than the loser.
UNDER_WAY = 5
# A card or two, and the draws that follow them.
A_FEW_MOVES = 4
# After so many moves of the winner's, a slow beginner may resign with only a few of their own.
FAR_AHEAD = 15
# By so many must a run of wins that newcomers handed over outnumber their real matches: from two accounts, and more.
LEAD_OF_TWO, LEAD_OF_SEVERAL = 6, 4


class Figures(TypedDict, total=False):
    """Stored with a signal, and put into words by admin/case.html."""

    count: int
    of: int
    reactions: int
    median: int
    low: int
    high: int


class Finding(NamedTuple):
    figures: Figures
    samples: Sequence[Sample]
    beneficiary_id: int | None = None


def measure(game: AnyGame, options: Options, entries: Sequence[Entry]) -> Pair[Sample]:
    """Each seat's side of a finished match, not yet saved."""
    ended = entries[-1].event
    assert isinstance(ended, Ended)
    reactions = review.reactions(game, options, entries)
    movers = [event.seat for _, _, event in entries if isinstance(event, PlayerEvent) and not event.auto]
    forfeited = ended.reason in ("resigned", "timeout")

    def sample(seat: int) -> Sample:
        lost = ended.winner == 1 - seat
        own, theirs = movers.count(seat), movers.count(1 - seat)
        idled = game.real_time and own < IDLE_SHARE * theirs
        left_early = forfeited and (theirs < UNDER_WAY or own >= theirs)
        outclassed = ended.reason == "resigned" and own >= FAR_AHEAD
        they_left_early = forfeited and (theirs >= own or (theirs <= A_FEW_MOVES and not outclassed))
        they_sat_still = game.real_time and theirs <= A_FEW_MOVES / 2
        return Sample(
            reactions=[reaction.ms for reaction in reactions[seat]],
            timed_out=lost and ended.reason == "timeout",
            gave_away=lost and (idled or left_early),
            was_handed=ended.winner == seat and (they_left_early or they_sat_still),
        )

    return sample(SEATS[0]), sample(SEATS[1])


def _quick(samples: Sequence[Sample]) -> Finding | None:
    raced, times = _reactions(samples)
    if len(times) >= ENOUGH_REACTIONS and median(times) < QUICK_MS:
        return Finding({"median": round(median(times)), "reactions": len(times)}, raced)
    return None


def _even(samples: Sequence[Sample]) -> Finding | None:
    raced, times = _reactions(samples)
    if len(times) < ENOUGH_REACTIONS:
        return None
    times.sort()
    low, high = min(zip(times, times[len(times) // 2 :], strict=False), key=lambda band: band[1] - band[0])
    if high - low < EVEN_SPREAD * median(times):
        return Finding({"low": low, "high": high, "reactions": len(times)}, raced)
    return None


def _timeouts(samples: Sequence[Sample]) -> Finding | None:
    lost = [sample for sample in samples if sample.timed_out]
    return Finding({"count": len(lost), "of": len(samples)}, lost) if len(lost) >= TIMEOUTS else None


def _feeding(samples: Sequence[Sample]) -> Finding | None:
    if not samples or not (opponent_id := samples[0].rated_against_id):
        return None
    met = [sample for sample in samples if sample.rated_against_id == opponent_id]
    gifts = [sample for sample in met if sample.gave_away]
    if len(gifts) >= max(GIFTS, GIFTS_SHARE * len(met)):
        return Finding({"count": len(gifts), "of": len(met)}, gifts, opponent_id)
    return None


def fed_by_newcomers(samples: Sequence[Sample]) -> Finding | None:
    """Given only the player's rated matches against new accounts, newest first."""
    lead, feeders = 0, set()
    for sample in samples:
        lead += 1 if sample.was_handed else -1
        feeders |= {sample.rated_against_id} if sample.was_handed else set()
        if len(feeders) > 1 and lead >= (LEAD_OF_TWO if len(feeders) == 2 else LEAD_OF_SEVERAL):
            handed = [each for each in samples if each.was_handed]
            return Finding({"count": len(handed), "of": len(samples)}, handed)
    return None


def _reactions(samples: Sequence[Sample]) -> tuple[list[Sample], list[int]]:
    raced = [sample for sample in samples if sample.reactions]
    return raced, [ms for sample in raced for ms in sample.reactions]


# Each is given the samples newest first.
PATTERNS: dict[str, Callable[[Sequence[Sample]], Finding | None]] = {
    Signal.Kind.QUICK: _quick,
    Signal.Kind.EVEN: _even,
    Signal.Kind.TIMEOUTS: _timeouts,
    Signal.Kind.FEEDING: _feeding,
}
