import json
from datetime import timedelta

import pytest
from django.utils import timezone

from games.accounts.personal_data import delete_account, gather
from games.engine.events import Ended, Entry, Paused, Resumed, Started
from games.lifecycle import operations
from games.matches import log
from games.matches.models import Match, Unalterable
from games.ratings.models import RatingChange, Result, Standing
from games.ratings.results import restore, void
from games.ratings.skill import rating_of
from games.rules.speed.events import Restarted
from tests.support.matches import make_match, make_player, play


def figures(player, game="speed"):
    standing = Standing.objects.get(player=player, game=game)
    return standing.rating, standing.rated_matches, (standing.wins, standing.losses, standing.draws)


@pytest.mark.parametrize("winner", [0, 1])
def test_a_rated_match_moves_both_ratings_in_that_game_only(finish, ada, bob, winner):
    finish(bob, ada, winner)
    won, lost = (bob, ada) if winner == 0 else (ada, bob)
    assert (figures(won), figures(lost)) == ((1581, 1, (1, 0, 0)), (1419, 1, (0, 1, 0)))
    assert rating_of(won, "speed") == 1581
    assert rating_of(won, "dash") == 1500
    assert sorted(RatingChange.objects.values_list("points", "rating")) == [(-81, 1419), (81, 1581)]


@pytest.mark.parametrize(("game", "reason"), [("dash", "crash"), ("dash", "brakes"), ("speed", "deadlock")])
def test_a_draw_brings_the_ratings_closer(finish, ada, bob, game, reason):
    finish(ada, bob, game=game, seed=5)
    finish(ada, bob, None, reason, game=game, seed=5)
    assert 1419 < rating_of(bob, game) < rating_of(ada, game) < 1581
    assert figures(ada, game)[1:] == (2, (1, 0, 1))


@pytest.mark.parametrize("reason", ["abandoned", "stopped"])
def test_a_match_without_a_result_counts_for_nothing(finish, ada, bob, reason):
    finish(ada, bob, None, reason)
    assert figures(ada) == figures(bob) == (1500, 0, (0, 0, 0))


def test_a_match_that_ends_before_the_deal_leaves_no_trace(ada, bob):
    operations.resign(make_match(ada, bob, rated=True), ada.pk)
    operations.cancel(make_match(ada, rated=True))
    assert not Result.objects.exists()
    assert not RatingChange.objects.exists()


def test_only_timed_matches_between_people_are_rated(finish, ada, bob):
    finish(ada, bob, rated=False)
    finish(ada, bob, options={"timed": False})
    finish(ada, "hard")
    finish(ada, make_player("Guest7", kind="guest"))
    finish(ada, make_player("robo", kind="bot"))
    assert figures(ada) == (1500, 0, (5, 0, 0))


def test_a_rating_settles_after_about_ten_even_matches(finish, ada, bob, eve):
    for number in range(14):
        finish(ada, (bob, eve)[number // 2 % 2], number % 2)
    marks = list(RatingChange.objects.filter(standing__player=ada).order_by("id").values_list("provisional", flat=True))
    assert marks[:8] == [True] * 8
    assert marks[-2:] == [False] * 2


def test_a_pair_gets_ten_rated_matches_a_day_counting_both_games_and_those_still_running(finish, ada, bob, eve):
    finish(ada, bob, rated=False)
    finish(ada, bob, None, "abandoned")
    assert all(finish(ada, bob).rated for _ in range(5))
    assert all(make_match(bob, ada, game="dash", rated=True).rated for _ in range(5))
    eleventh = finish(ada, bob)
    assert not eleventh.rated
    assert not eleventh.rating_changes.exists()
    assert make_match(ada, eve, rated=True).rated

    Match.objects.filter(status="ended").update(ended_at=timezone.now() - timedelta(days=1))
    assert make_match(ada, bob, rated=True).rated


def test_the_ledger_cannot_be_rewritten(finish, ada, bob):
    finish(ada, bob)
    with pytest.raises(Unalterable):
        RatingChange.objects.update(points=0)
    with pytest.raises(Unalterable):
        RatingChange.objects.first().delete()


def test_voiding_refunds_once_through_new_rows_and_keeps_later_matches(finish, ada, bob, eve):
    match = finish(ada, bob, reason="out_of_cards")
    gained_later = finish(ada, eve).results.get(player=ada).points
    assert (void(match), void(match)) == (True, False)
    assert Match.objects.get(pk=match.pk).voided
    assert figures(ada) == (1500 + gained_later, 1, (1, 0, 0))
    assert figures(bob) == (1500, 0, (0, 0, 0))
    assert Standing.objects.get(player=bob, game="speed").uncertainty == pytest.approx(250)
    assert list(match.rating_changes.order_by("id").values_list("points", flat=True)) == [81, -81, -81, 81]
    assert set(match.results.values_list("outcome", "points", "winning_ms")) == {("none", None, None)}


def test_a_casual_match_can_be_voided_and_a_running_one_cannot(finish, dealt, ada, bob):
    assert void(finish(ada, "easy"))
    assert figures(ada) == (1500, 0, (0, 0, 0))
    assert not void(dealt(ada, bob))


def everything():
    standings = Standing.objects.order_by("id").values()
    rounded = [{**each, "uncertainty": round(each["uncertainty"], 9)} for each in standings]
    return rounded, list(Result.objects.order_by("id").values()), list(Match.objects.order_by("id").values())


@pytest.mark.parametrize("rated", [True, False])
def test_voids_and_restores_undo_each_other_however_often(finish, ada, bob, eve, rated):
    match = make_match(bob, ada, rated=rated, seed=5)
    play(match)
    assert match.results.get(outcome="win").winning_ms
    finish(ada, eve)
    counted = everything()
    assert not restore(match)
    void(match)
    struck = everything()
    assert struck != counted
    for _ in range(2):
        assert (restore(match), restore(match), match.voided) == (True, False, False)
        assert everything() == counted
        assert void(match)
        assert everything() == struck
    assert match.rating_changes.count() == 12 * rated


@pytest.mark.parametrize(("winner", "reason"), [(None, "deadlock"), (None, "stopped"), (1, "timeout")])
def test_a_restore_brings_back_any_kind_of_result(finish, ada, bob, winner, reason):
    matches = [finish(ada, other, winner, reason) for other in (bob, "easy")]
    counted = everything()
    assert all(map(void, matches))
    assert all(map(restore, matches))
    assert everything() == counted


def test_a_restore_keeps_what_was_played_during_the_void(finish, ada, bob, eve):
    match = finish(ada, bob)
    void(match)
    finish(ada, eve)
    restore(match)
    assert figures(ada) == (1500 + 81 + 81, 2, (2, 0, 0))
    assert figures(bob) == (1419, 1, (0, 1, 0))


def test_a_winning_time_runs_from_the_start_to_the_last_card(ada, bob):
    match = make_match(ada, bob, seed=5)
    play(match)
    times = {entry.event.type: entry.at for entry in log.read(match.id, match.rulebook)}
    assert match.results.get(outcome="win").winning_ms == times["ended"] - times["started"]
    assert match.results.get(outcome="loss").winning_ms is None


def test_a_winning_time_leaves_out_an_outage_and_the_countdown_after_it(dealt, ada, bob):
    match = dealt(ada, bob, seed=5)
    state = play(match, until=lambda state: state.at > 12_000)
    began = next(entry.at for entry in log.read(match.id, match.rulebook) if entry.event == Started())
    rest = [(100_000, Paused()), (130_000, Resumed()), (133_000, Restarted()), (135_000, Ended(0, "out_of_cards"))]
    operations.append(
        match.id, [Entry(seq, state.at + at, event) for seq, (at, event) in enumerate(rest, state.seq + 1)]
    )
    assert match.results.get(player=ada).winning_ms == state.at - began + 2_000


@pytest.mark.parametrize(("game", "reason"), [("speed", "resigned"), ("speed", "timeout"), ("dash", "matched")])
def test_only_a_race_won_with_the_cards_has_a_winning_time(finish, ada, bob, game, reason):
    assert finish(ada, bob, reason=reason, game=game).results.get(player=ada).winning_ms is None


def test_deleting_an_account_in_mid_match_does_not_rob_the_opponent(dealt, ada, bob):
    dealt(ada, bob)
    delete_account(ada)
    assert figures(bob) == (1581, 1, (1, 0, 0))


def test_a_players_data_has_their_own_ratings_and_ledger(finish, ada, bob):
    match = finish(ada, bob)
    data = json.loads(gather(bob))
    assert [(row["game"], row["rating"]) for row in data["ratings"]] == [("speed", 1419)]
    assert [(row["match"], row["points"]) for row in data["rating_changes"]] == [(match.id, -81)]
