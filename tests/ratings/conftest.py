import pytest

from games.engine.events import Ended
from games.lifecycle import operations
from tests.support.matches import played_match
from tests.support.ratings import both_have_moved


@pytest.fixture
def dealt(db):
    def dealt(host, opponent, rated=True, until=both_have_moved, **terms):
        return played_match(host, opponent, rated=rated, until=until, **terms)

    return dealt


@pytest.fixture
def finish(dealt):
    """`finish(ada, bob)` is a rated match that the host has won, unless the arguments say otherwise."""

    def finish(host, opponent, winner=0, reason="resigned", **terms):
        match = dealt(host, opponent, **terms)
        operations.act(match, lambda state: [Ended(winner, reason)])
        match.refresh_from_db()
        return match

    return finish
