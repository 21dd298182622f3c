import math
from random import Random

import pytest

from games.tournaments.formats import arena
from tests.bench.arena_cost import FIELDS


class CountedSet(set):
    looks = 0

    def __contains__(self, item):
        self.looks += 1
        return super().__contains__(item)


@pytest.mark.parametrize("make", FIELDS)
def test_the_couples_that_an_arena_considers_grow_no_faster_than_n_log_n(make):
    def considered(size):
        field = make(size, Random(size))
        blocks = CountedSet(field.blocks)
        arena.pair(field._replace(blocks=blocks))
        return blocks.looks / (size * math.log(size))

    assert 0 < considered(2_000) <= considered(125)
