import pytest

from games.engine.events import Ended
from games.lifecycle import operations
from tests.support.matches import is_dealt, played_match


@pytest.fixture
def beat(db):
    """`beat(ada, 3, ms=41_200)` is a match that ada has won against level 3 in that time."""

    def beat(player, level, game="speed", ms=None, winner=0, **terms):
        match = played_match(player, level, game, until=is_dealt, **terms)
        operations.act(match, lambda state: [Ended(winner, "out_of_cards" if game == "speed" else "matched")])
        if ms:
            match.results.exclude(winning_ms=None).update(winning_ms=ms)
        match.refresh_from_db()
        return match

    return beat
