"""Judges a tournament of programs that always turn up, from its matches' event logs. It uses none of the site's code.

Times are seconds on the system clock.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

# For the server to notice something and act on it, on a busy machine.
GRACE = 8
# Two processes' readings of one moment.
SKEW = 0.05
# The site does not tell a shorter outage from a busy moment.
NOTICED = 3
# An outage is counted from the last round of pairing before it to the first one after.
ROUNDS_AN_OUTAGE = 2


class Played(NamedTuple):
    id: str
    names: list[str]
    created_at: float
    events: list[dict]

    @property
    def began(self):
        return self.created_at + self.events[0]["at"] / 1000

    @property
    def ended(self):
        return self.created_at + self.events[-1]["at"] / 1000


class Wait(NamedTuple):
    name: str
    since: float
    until: float
    before: Played | None
    after: Played | None

    def has_just_met(self, other):
        return bool(self.before) and other.name in self.before.names


@dataclass
class Evidence:
    matches: list[Played]
    # What the test did and saw.
    format: str
    names: list[str]
    seconds: float
    outages: list[tuple[float, float]]
    results_shown: list[tuple[str, dict]]
    # What the site claims. The standings are `{name: [points, wins, played]}`, and `ends_at` is an arena's.
    standings: dict[str, list[int]]
    starts_at: float
    ends_at: float | None

    def uptime(self, since, until):
        return until - since - sum(max(min(until, up) - max(since, down), 0) for down, up in self.outages)

    def waits(self):
        """Before each of a player's matches, and after the last."""
        end = self.ends_at or max(match.ended for match in self.matches)
        for name in self.names:
            own = sorted((match for match in self.matches if name in match.names), key=lambda match: match.began)
            for before, after in zip([None, *own], [*own, None], strict=True):
                since = before.ended if before else self.starts_at
                yield Wait(name, since, after.began if after else max(since, end), before, after)

    def waits_that_overlap(self):
        waiting = []
        for wait in sorted(self.waits(), key=lambda wait: wait.since):
            waiting = [earlier for earlier in waiting if earlier.until > wait.since]
            yield from ((earlier, wait) for earlier in waiting)
            waiting.append(wait)


def faults(evidence):
    """For each check that fails, what it found."""
    checks = (paired_twice, left_out, wrong_pairs, wrong_points, forfeits, wrong_length)
    return {check.__name__: found for check in checks if (found := list(check(evidence)))}


def paired_twice(evidence):
    for wait in evidence.waits():
        if wait.before and wait.until < wait.since - SKEW:
            yield f"{wait.name} was in {wait.before.id} and {wait.after.id} at once"


def left_out(evidence):
    met_at = {frozenset(match.names): match.began for match in evidence.matches}
    seated = [wait for wait in evidence.waits() if wait.after]
    for earlier, later in evidence.waits_that_overlap():
        if evidence.format == "arena":
            could_meet = not earlier.has_just_met(later) and not later.has_just_met(earlier)
            was_passed_over = later.after and later.since > earlier.since + 1
            if was_passed_over and evidence.uptime(later.until, earlier.until) > GRACE:
                yield f"{earlier.name} was passed over for {later.after.id}"
        else:
            could_meet = met_at.get(frozenset((earlier.name, later.name)), float("inf")) > later.since
        until = min(earlier.until, later.until)
        if could_meet and evidence.uptime(later.since, until) > GRACE:
            # At a large start they queue behind others, who have waited as long.
            ahead = (wait.until for wait in seated if wait.since <= later.since and wait.until < until)
            if evidence.uptime(since := max([later.since, *ahead]), until) > GRACE:
                yield f"{earlier.name} and {later.name} were both left waiting from {since:.1f}"


def wrong_pairs(evidence):
    if evidence.format == "round_robin":
        met = Counter(frozenset(match.names) for match in evidence.matches)
        for pair in combinations(evidence.names, 2):
            if (times := met[frozenset(pair)]) != 1:
                yield f"{pair} met {times} times"


def wrong_points(evidence):
    points, wins, played = Counter(), Counter(), Counter()
    endings = {match.id: match.events[-1] for match in evidence.matches}
    for match in evidence.matches:
        played.update(match.names)
        if (winner := endings[match.id].get("winner")) is not None:
            points[match.names[winner]] += 2
            wins[match.names[winner]] += 1
        elif endings[match.id].get("reason") in ("crash", "brakes", "deadlock"):
            points.update(match.names)
    for name in evidence.names:
        if (claimed := evidence.standings.get(name)) != (earned := [points[name], wins[name], played[name]]):
            yield f"{name} earned {earned} and has {claimed}"
    for match_id, result in evidence.results_shown:
        if not result.items() <= endings.get(match_id, {}).items():
            yield f"{match_id} was shown to end with {result}"


def forfeits(evidence):
    for match in evidence.matches:
        if (reason := match.events[-1].get("reason", "unfinished")) in ("abandoned", "timeout", "unfinished"):
            yield f"{match.id}: {reason}"


def wrong_length(evidence):
    """That pairing went on until `ends_at` is for `left_out` to show."""
    if evidence.format == "arena":
        added = evidence.ends_at - evidence.starts_at - evidence.seconds
        lengths = [up - down for down, up in evidence.outages if down < evidence.ends_at]
        owed = sum(length for length in lengths if length > NOTICED)
        if not owed - ROUNDS_AN_OUTAGE <= added <= sum(lengths) + ROUNDS_AN_OUTAGE * len(lengths) + GRACE:
            yield f"{added:.1f} s were added for outages of {sum(lengths):.1f} s"
        for match in evidence.matches:
            if match.began > evidence.ends_at + GRACE:
                yield f"{match.id} began after the end"
