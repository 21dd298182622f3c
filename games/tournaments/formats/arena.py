"""Whoever is free meets a free player near them in the standings."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import TypeAlias

from games.tournaments.formats.base import Candidate, Couple, Field

# In seconds. Two who have just met are free at the same moment, so without a wait they would meet all evening.
# It is about the length of a match: a shorter one brings more repeats, and no less waiting.
PATIENCE = 60

Suits: TypeAlias = Callable[[Candidate, Candidate], bool]
Met: TypeAlias = tuple[Candidate, Candidate]


def pair(field: Field) -> list[Couple]:
    def may_meet(one: Candidate, other: Candidate) -> bool:
        return frozenset((one.id, other.id)) not in field.blocks

    def is_new(one: Candidate, other: Candidate) -> bool:
        return one.last_opponent != other.id and other.last_opponent != one.id and may_meet(one, other)

    # Those who may not turn up meet one another, and so keep nobody waiting.
    met = _match_up([one for one in field.free if one.is_here], is_new)
    met += _match_up([one for one in field.free if not one.is_here], is_new)
    for suits in (is_new, may_meet):
        others_will_come = field.busy or met
        met += _match_up(
            [one for one in _left(field.free, met) if one.waited >= PATIENCE or not others_will_come], suits
        )
    return [(one.id, other.id) for one, other in met]


def _match_up(free: Sequence[Candidate], suits: Suits) -> list[Met]:
    """The longest wait chooses first, so the odd one out is never the same for long."""
    ranking = _Ranking(free)
    met = []
    for one in sorted(free, key=lambda one: -one.waited):
        if one in ranking and (other := next((near for near in ranking.around(one) if suits(one, near)), None)):
            ranking.remove(one)
            ranking.remove(other)
            met.append((one, other))
    _make_room(free, met, suits)
    return met


def _make_room(free: Sequence[Candidate], met: list[Met], suits: Suits) -> None:
    """Two who are left over because they do not suit each other split the nearest couple that suits them both."""
    left = _left(free, met)
    ranking, places = _Ranking(free), {one: index for index, couple in enumerate(met) for one in couple}
    for one, other in zip(left[::2], left[1::2], strict=False):
        # Each step passes somebody who does not suit one of the two, so all walks together are as long as the blocks.
        for first in filter(places.__contains__, ranking.around(one)):
            index = places[first]
            second = met[index][met[index][0] == first]
            if suits(one, first) and suits(other, second):
                met[index] = (first, one)
                met.append((second, other))
                places |= {one: index, second: len(met) - 1, other: len(met) - 1}
                break


def _left(free: Sequence[Candidate], met: Sequence[Met]) -> list[Candidate]:
    taken = {one.id for couple in met for one in couple}
    return [one for one in free if one.id not in taken]


class _Ranking:
    """The standings as a linked list, so that those who are paired are never walked past."""

    def __init__(self, free: Sequence[Candidate]) -> None:
        ranked = sorted(free, key=lambda one: (-one.points, -one.wins, one.id))
        self._above = dict(zip(ranked, [None, *ranked], strict=False))
        self._below = dict(zip_longest(ranked, ranked[1:]))

    def __contains__(self, one: Candidate) -> bool:
        return one in self._above

    def around(self, one: Candidate) -> Iterator[Candidate]:
        """Everybody else, the nearest in points first."""
        above, below = self._above[one], self._below[one]
        while above or below:
            if above and (not below or above.points - one.points <= one.points - below.points):
                yield above
                above = self._above[above]
            elif below:
                yield below
                below = self._below[below]

    def remove(self, one: Candidate) -> None:
        above, below = self._above.pop(one), self._below.pop(one)
        if above:
            self._below[above] = below
        if below:
            self._above[below] = above
