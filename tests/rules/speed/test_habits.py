from statistics import median

import pytest

from games.engine.events import Paused, Pinged
from games.rules.speed.habits import Habit, Habits, Loss
from games.rules.speed.moves import Draw
from games.rules.speed.progress import Past, Progress, progress
from tests.rules.speed import modelled, recount
from tests.support.table import speed


def warmed_up(hand, reserve="", **options):
    """Seat 0 has made two plays of a second each, and holds this hand against a six and a ten."""
    table = speed(hands=(f"6H TH {hand}", "3D"), reserves=(reserve, ""), centre=("7D", "9D"), timed=False, **options)
    for pile, card in enumerate(["6H", "TH"]):
        table.wait(1_000)
        table.play(0, card, pile)
    return table


def costs(table):
    return [(habit.kind, habit.ms, habit.times) for habit in table.review().habits[0].found]


def slow_to_draw(interrupt=lambda table: None):
    table = speed(hands=("6H TH KS KH KD", "3D"), reserves=("7S KC JS QS", ""), centre=("7D", "9D"), timed=False)
    for pile, card, wait in [(0, "6H", 500), (1, "TH", 500), (None, None, 4_000), (0, "7S", 500)]:
        table.wait(wait)
        table.play(0, card, pile) if card else table.send(0, Draw())
    table.wait(1_000)
    interrupt(table)
    table.wait(2_000)
    table.send(0, Draw())
    return table


def outage(table):
    table.write(Pinged(0, 0))
    table.now += 20_000
    table.write(Paused())
    table.wait(63_000)


@pytest.mark.parametrize("interrupt", [lambda table: None, outage])
def test_late_draws_cost_what_they_took_beyond_a_prompt_one(interrupt):
    own = slow_to_draw(interrupt).review().habits[0]
    prompt = round(own.pace * 0.8)
    assert 500 <= own.pace < 600
    assert own.found == (Habit("draw", 7_000 - 2 * prompt, 2, (Loss(5, 4_000 - prompt), Loss(7, 3_000 - prompt))),)


def test_lag_is_no_part_of_a_habit():
    plain, lagged = slow_to_draw(), slow_to_draw(lambda table: table.write(Pinged(0, 300)))
    assert costs(plain)[0][1] - costs(lagged)[0][1] == 300


@pytest.mark.parametrize(("batches", "kinds"), [(True, ["runs"]), (False, [])])
def test_runs_are_split_only_where_they_could_go_whole(batches, kinds):
    table = warmed_up("JS QS 2S", batches=batches)
    for card in ("JS", "QS"):
        table.wait(1_300)
        table.play(0, card, pile=1)
    assert [kind for kind, *_ in costs(table)] == kinds
    assert ("runs" in table.review().habits[0].judged) == batches


@pytest.mark.parametrize(("ms", "named"), [(9_000, True), (90_000, False)])
def test_one_slow_play_with_an_ace_is_named_unless_the_player_was_away(ms, named):
    table = speed(hands=("6H KH AS 9C", "9S"), centre=("7D", "QD"), timed=False)
    for wait, card, pile in [(1_000, "KH", 1), (1_000, "6H", 0), (ms, "AS", 1)]:
        table.wait(wait)
        table.play(0, card, pile)
    assert costs(table) == ([("ace", ms - table.review().habits[0].pace, 1)] if named else [])


def test_a_record_without_times_has_its_split_runs_counted():
    table = speed(hands=("5H 6H 7H KH", "QS"), centre=("4D", "2D"))
    for card in ("5H", "6H", "7H"):
        table.play(0, card)
    assert table.review().habits[0] == Habits((Habit("runs", 0, 2, (Loss(4, 0), Loss(5, 0))),), (), None, 3)


@pytest.mark.parametrize("planted", modelled.HABITS)
def test_a_planted_habit_is_named_first_with_about_the_time_that_it_cost(planted):
    matches = [modelled.play(key, (planted,)) for key in range(40)]
    costly = [(table.review().habits[0].found, lost) for table, lost in matches if lost >= 3_000]
    ratios = [found[0].ms / lost for found, lost in costly if found and found[0].kind == planted]
    assert len(ratios) >= 0.75 * len(costly) > 10
    assert 0.85 < median(ratios) < 1.15


def test_a_player_without_a_habit_is_told_of_none():
    reviews = [modelled.play(key)[0].review() for key in range(50)]
    assert [habits.found for review in reviews for habits in review.habits if habits.found] == []


def test_all_habits_together_cost_no_more_than_the_time_with_a_move_to_make():
    every_habit = [modelled.play(key, ("draw", "left_pile", "ace", "runs", "misplays"))[0] for key in range(30)]
    several = 0
    for review in (match.review() for match in [*every_habit, *recount.matches(64)]):
        for habits, figures in zip(review.habits, review.figures, strict=True):
            assert sum(habit.ms for habit in habits.found) <= figures.hesitating
            several += len(habits.found) >= 3
    assert several > 5


def test_time_that_two_habits_could_claim_is_counted_once():
    table = speed(hands=("8H 8S 4H 9C 9S", "QD"), centre=("7D", "5D"), timed=False, doubles=False)
    for wait, card, pile in [(500, "4H", 1), (500, "8H", 0)]:
        table.wait(wait)
        table.play(0, card, pile)
    for card in ("9C", "8S"):
        table.wait(1_000)
        table.play(0, "9S", pile=1)
        table.wait(1_000)
        table.play(0, card)
    assert 3_000 < sum(ms for _, ms, _ in costs(table)) <= 4_000


def match(*found, judged=("draw", "runs"), pace=1_000, laid=20):
    return Habits(tuple(Habit(kind, ms, 3, ()) for kind, ms in found), judged, pace, laid)


def test_earlier_costs_are_scaled_to_as_many_cards():
    earlier = [match(("draw", 3_000), laid=10), match(("draw", 4_000), pace=2_000), match(pace=1_200)]
    assert progress(match(("draw", 2_000)), earlier) == Progress(3, 1_200, (Past("draw", 3, 2, 5_000),), ())


def test_a_habit_is_gone_only_if_this_match_could_have_shown_it():
    earlier = [match(("draw", 3_000))] * 2
    assert progress(match(), earlier).gone == (Past("draw", 2, 2, 3_000),)
    assert progress(match(judged=("runs",)), earlier).gone == ()
    assert progress(match(), earlier + [match()] * 3).gone == ()
    assert progress(match(laid=4), earlier) is None


def test_a_habit_is_new_only_against_matches_that_could_have_shown_it():
    now = match(("draw", 2_000))
    assert progress(now, [match(laid=4), match(pace=None)]) is None
    assert progress(now, [match(judged=("runs",))]).found == ()
    assert progress(now, [match()] * 10 + [match(("draw", 9_000))]).found == (Past("draw", 10, 0, 0),)
