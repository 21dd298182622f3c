from functools import partial

import pytest

from games.engine import referee, shuffle
from games.engine.events import Ended
from games.engine.moves import Refusal
from games.lifecycle import operations
from games.lifecycle.start import take_seat
from games.matches.models import Match
from games.ratings.models import RatingChange, Standing
from games.ratings.results import restore, void
from games.rules.speed.clocks import obvious_move
from tests.support.matches import make_match, make_player, play
from tests.support.races import together

pytestmark = pytest.mark.django_db(transaction=True)


def assert_the_ledger_adds_up():
    for standing in Standing.objects.all():
        rating = 1500
        for change in standing.changes.order_by("id"):
            rating += change.points
            assert change.rating == rating
        assert standing.rating == rating


def last_card(match, state):
    """What seat 0's next move comes to, if that wins."""
    if state.phase != "playing" or state.board.stuck[0]:
        return []
    events = referee.decide(state, 0, obvious_move(state.board, 0), state.at + 1000, shuffle.dealer(match.seed))
    return events if not isinstance(events, Refusal) and isinstance(events[-1], Ended) else []


@pytest.mark.parametrize("attempt", range(3))
def test_a_resignation_together_with_the_last_card_counts_once(ada, bob, attempt):
    match = make_match(ada, bob, rated=True, seed=5, options={"batches": False})
    assert not play(match, until=partial(last_card, match), levels=("medium", "easy")).result
    stored = together(
        partial(operations.act, match, partial(last_card, match)), partial(operations.resign, match, ada.pk)
    )
    assert sorted(stored) == [False, True]
    winner = ada if stored[0] else bob
    assert list(RatingChange.objects.filter(points__gt=0).values_list("standing__player", flat=True)) == [winner.pk]
    assert [standing.played for standing in Standing.objects.filter(game="speed")] == [1, 1]
    assert_the_ledger_adds_up()


def test_matches_that_end_together_lose_no_change_and_do_not_deadlock(dealt, ada, bob, eve):
    pairs = [(ada, bob), (bob, ada), (ada, eve), (eve, bob), (eve, ada), (bob, eve)]
    assert all(together(*(partial(operations.resign, dealt(host, other), host.pk) for host, other in pairs)))
    counts = Standing.objects.filter(game="speed").values_list("rated_matches", "wins", "losses")
    assert list(counts) == [(4, 2, 2)] * 3
    assert RatingChange.objects.count() == 12
    assert_the_ledger_adds_up()


def test_two_moderators_refund_once_while_another_match_ends(finish, dealt, ada, bob):
    match, other = finish(ada, bob), dealt(bob, ada)
    *voided, _ = together(partial(void, match), partial(void, match), partial(operations.resign, other, ada.pk))
    assert sorted(voided) == [False, True]
    assert Standing.objects.filter(player=ada).values_list("wins", "losses").get(game="speed") == (0, 1)
    assert RatingChange.objects.count() == 6
    assert_the_ledger_adds_up()


def test_two_moderators_restore_once_while_another_match_ends(finish, dealt, ada, bob):
    match, other = finish(ada, bob), dealt(bob, ada)
    void(match)
    *restored, _ = together(partial(restore, match), partial(restore, match), partial(operations.resign, other, ada.pk))
    assert sorted(restored) == [False, True]
    assert Standing.objects.filter(player=ada).values_list("wins", "losses").get(game="speed") == (1, 1)
    assert RatingChange.objects.count() == 8
    assert_the_ledger_adds_up()


def test_two_matches_cannot_both_be_a_pairs_tenth():
    ada, bob = make_player("ada"), make_player("bob")
    for _ in range(9):
        make_match(ada, bob, rated=True)
    hers, his = make_match(ada, rated=True, listed=False), make_match(bob, game="dash", rated=True, listed=False)
    together(partial(take_seat, hers, bob), partial(take_seat, his, ada))
    assert Match.objects.filter(status="running").count() == 11
    assert Match.objects.filter(rated=True).count() == 10
