import pytest

from tests.support.matches import make_match, play


@pytest.fixture
def finish(ada, bob):
    """A match between ada and bob, played to its end."""

    def finish(game="speed", seed=5, host=ada, opponent=bob, levels=("hard", "medium"), **terms):
        match = make_match(host, opponent, game, seed=seed, **terms)
        play(match, levels=levels)
        return match

    return finish
