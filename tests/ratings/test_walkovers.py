from math import exp, sqrt

import pytest

from games.engine import clocks, shuffle
from games.engine.events import PlayerEvent
from games.engine.state import fold, stamp
from games.lifecycle import operations
from games.matches import log
from games.ratings.graph import graph_of
from games.ratings.models import Standing
from games.ratings.results import restore, void
from games.rules.speed.events import Misplayed
from tests.support.matches import make_player
from tests.support.pages import seen, words
from tests.support.ratings import ladder, make_a_move

UNTOUCHED = (1500, 250, 0)


def counting_down(state):
    return state.board is not None


def started(state):
    return state.phase == "playing"


def rating(player, game="speed"):
    return Standing.objects.values_list("rating", "uncertainty", "rated_matches").get(player=player, game=game)


def after_a_loss(own, other):
    """Weng and Lin's update for two players, written out, with the figures of docs/ratings.md."""
    variance, other_variance = own[1] ** 2 + 10**2, other[1] ** 2 + 10**2
    spread = sqrt(variance + other_variance + 2 * 110**2)
    chance = 1 / (1 + exp((other[0] - own[0]) / spread))
    left = 1 - variance / spread**2 * chance * (1 - chance)
    return own[0] - round(variance / spread * chance), pytest.approx(sqrt(variance * left)), own[2] + 1


@pytest.mark.parametrize("game", ["speed", "dash"])
@pytest.mark.parametrize("until", [counting_down, started])
@pytest.mark.parametrize("reason", ["resigned", "timeout"])
@pytest.mark.parametrize("winner", [0, 1])
def test_the_loser_pays_as_usual_and_the_winner_gains_nothing(finish, ada, bob, game, until, reason, winner):
    finish(*((bob, ada) if winner else (ada, bob)), winner, reason, game=game, until=until)
    assert rating(ada, game) == UNTOUCHED
    assert rating(bob, game) == after_a_loss(UNTOUCHED, UNTOUCHED)
    assert ladder(f"/leaderboard/?game={game}") == ["bob"]


def test_feeders_move_nobody_up_and_each_pays_by_the_winners_real_rating(finish, ada, bob):
    finish(ada, bob)
    earned, line = rating(ada), graph_of(Standing.objects.get(player=ada, game="speed")).line
    for letter in "abcdefghijkm":
        finish(ada, feeder := make_player(f"feeder{letter}"), until=counting_down)
        assert rating(feeder) == after_a_loss(UNTOUCHED, earned)
    standing = Standing.objects.get(player=ada, game="speed")
    assert (rating(ada), standing.provisional, standing.wins, graph_of(standing).line) == (earned, True, 13, line)


def test_the_winners_moves_do_not_help_and_one_of_the_losers_does(dealt, ada, bob, eve):
    for opponent, mover, expected in ((bob, 0, 1500), (eve, 1, 1581)):
        match = dealt(ada, opponent, seed=5, until=started)
        make_a_move(match, mover)
        operations.resign(match, opponent.pk)
        assert rating(ada)[0] == expected


def test_an_edge_is_a_move(finish, ada, bob):
    assert finish(ada, bob, game="dash", seed=5).reason == "resigned"
    assert (rating(ada, "dash")[0], rating(bob, "dash")[0]) == (1581, 1419)


def test_a_clocks_move_its_refill_and_a_misplay_are_not_ones_own(dealt, ada, bob):
    match = dealt(ada, bob, seed=5, until=started, options={"auto_draw": True})
    make_a_move(match, 1, auto=True)
    operations.act(match, lambda state: [Misplayed(1, 0, state.board.hands[1][:1])])
    operations.resign(match, bob.pk)
    assert list(match.events.order_by("seq").values_list("type", flat=True))[-4:-1] == ["played", "drew", "misplayed"]
    assert rating(ada) == UNTOUCHED


def test_a_player_who_lays_a_strip_and_leaves_it_to_the_clock_has_made_no_move(dealt, ada, bob):
    match = dealt(ada, bob, game="dash", seed=5, until=started)
    state, entries = log.current_state(match), []
    while not state.result:
        now = clocks.next_clock(state).at
        new = stamp(state, clocks.due_events(state, now, shuffle.dealer(match.seed)), now)
        state, entries = fold(state, new), entries + new
    operations.append(match.id, entries)
    assert state.result.reason == "timeout"
    assert any(isinstance(entry.event, PlayerEvent) for entry in entries)
    assert rating((ada, bob)[state.result.winner], "dash") == UNTOUCHED


def test_voids_and_restores_of_a_walkover_are_exact(finish, ada, bob, eve):
    finish(ada, eve)
    earned = rating(ada)
    match = finish(ada, bob, until=counting_down)
    for _ in range(2):
        void(match)
        assert (rating(ada), rating(bob)) == (earned, pytest.approx(UNTOUCHED))
        restore(match)
        assert (rating(ada), rating(bob)) == (earned, after_a_loss(UNTOUCHED, earned))
        assert match.results.values_list("outcome", "points", "is_walkover").get(player=ada) == ("win", 0, True)
    assert words(seen(f"/matches/{match.id}/ratings/", ada)).count("Your rating") == 1


def test_everybody_is_told_why(finish, ada, bob):
    path = f"/matches/{finish(ada, bob, until=counting_down).id}/ratings/"
    assert words(seen(path, ada)).startswith("Your rating 1500? (provisional) ±0")
    assert "You gain no rating, because bob made no move after the start." in words(seen(path, ada))
    assert "ada gains no rating, because you made no move" in words(seen(path, bob))
    assert "ada gains no rating, because bob made no move" in words(seen(path))
    assert "no gain, as the opponent made no move" in seen("/players/ada/")
    assert "no gain" not in seen("/players/bob/")


def test_a_match_that_was_played_or_casual_needs_no_explanation(finish, ada, bob):
    for match in (finish(ada, bob), finish(ada, bob, rated=False, until=counting_down)):
        assert "no move" not in seen(f"/matches/{match.id}/ratings/", ada) + seen("/players/ada/")
