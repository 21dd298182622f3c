import json

import msgspec
import pytest

from games.engine.events import Paused, Pinged
from games.engine.moves import Resign
from games.engine.record import review_to_json, to_json
from games.rules.speed.events import Misplayed
from games.rules.speed.moves import Draw
from games.rules.speed.review import MOST_REFUSALS, Figures, Review
from tests.rules.speed import recount
from tests.support.table import Table, cards, speed


def reaction_times(table, seat):
    return [reaction.ms for reaction in table.review().reactions[seat]]


def moments(table):
    return [moment[2:8] for moment in table.review().moments]


def test_the_figures_of_a_short_match():
    table = speed(hands=("5H 6H 8H", "7S KS"), centre=("4D", "2D"))
    for wait, seat, card in [(900, 0, "5H"), (200, 0, "6H"), (1_500, 1, "7S"), (500, 0, "8H")]:
        table.wait(wait)
        table.play(seat, card)
    review = table.review()
    assert review.reactions == (((4, 900), (7, 500)), ((6, 1_500),))
    assert review.figures[0] == Figures(700, 500, stuck=1_500, hesitating=1_600, longest_run=2, misplays=0)
    assert review.figures[1] == Figures(1_500, 1_500, stuck=1_600, hesitating=1_500, longest_run=1, misplays=0)
    assert [point.left for point in review.cards_left] == [(3, 2), (2, 2), (1, 2), (1, 1), (0, 1), (0, 1)]


def test_pings_and_holds_are_taken_out():
    table = speed(hands=("5H KH", "9S KS"), centre=("4D", "9D"))
    table.write(Pinged(0, 20), Pinged(1, 200))
    table.wait(1_000)
    table.play(0, "5H")
    table.play(1, "9S", pile=1)
    assert (reaction_times(table, 0), reaction_times(table, 1)) == ([1_000 - 20 - 120], [1_000 - 200])


def test_a_reaction_runs_from_the_draw_that_brought_the_card():
    table = speed(hands=("KH", "9S"), reserves=("5H", ""), centre=("4D", "9D"))
    table.wait(2_000)
    table.send(0, Draw())
    table.wait(600)
    table.play(0, "5H")
    assert reaction_times(table, 0) == [600]


def test_an_automatic_move_is_no_reaction():
    table = speed(hands=("5H 6H 9H", "KS"), centre=("4D", "2D"))
    table.wait(10_050)
    table.play(0, "6H")
    assert (reaction_times(table, 0), table.review().figures[0].longest_run) == ([], 1)


def test_an_outage_counts_for_nothing():
    table = speed(hands=("5H KH", "9S"), centre=("4D", "9D"))
    table.now = 500_000
    table.write(Paused())
    table.wait(63_100)
    table.play(0, "5H")
    assert table.review().figures[0] == Figures(None, None, stuck=0, hesitating=100, longest_run=1, misplays=0)


def test_a_missed_play_a_clash_and_a_misplay_are_marked():
    table = speed(hands=("5H KH", "3S QS"), centre=("4D", "9D"))
    table.wait(1_200)
    table.play(0, "5H")
    table.wait(80)
    table.play(1, "3S", onto="4D")
    table.play(1, "QS")
    assert moments(table) == [
        ("missed", 1, 0, "4D", ("3S",), 1_200),
        ("clash", 1, 0, "4D", ("3S",), 80),
        ("misplay", 1, 0, "5H", ("QS",), None),
    ]
    assert [moment.seq for moment in table.review().moments] == [4, 5, 6]
    assert [moment.position for moment in table.review().moments] == [3, 3, 5]
    assert table.review().figures[1].misplays == 1


def test_a_play_open_for_a_blink_was_not_missed():
    table = speed(hands=("5H KH", "3S"), centre=("4D", "9D"))
    table.wait(400)
    table.play(0, "5H")
    assert moments(table) == []


def missed(table):
    return [(moment.cards[0], moment.ms) for moment in table.review().moments if moment.kind == "missed"]


@pytest.mark.parametrize("meanwhile", [lambda table: table.send(1, Draw()), lambda table: table.play(1, "TS", pile=1)])
def test_a_players_other_moves_do_not_restart_a_missed_play(meanwhile):
    table = speed(hands=("5H KH", "3S TS"), reserves=("", "QS"), centre=("4D", "9D"))
    table.wait(900)
    meanwhile(table)
    table.wait(300)
    table.play(0, "5H")
    assert missed(table) == [("3S", 1_200)]


def test_a_missed_play_runs_from_the_card_that_waited_longest():
    table = speed(hands=("5H KH", "TS QS"), reserves=("", "3S 8C 8D 3C"), centre=("4D", "9D"))
    for move in (lambda: table.send(1, Draw()), lambda: table.play(1, "TS", pile=1), lambda: table.send(1, Draw())):
        table.wait(700)
        move()
    table.wait(100)
    table.play(0, "5H")
    assert table.board.hands[1][0] == "3C"
    assert missed(table) == [("3S", 1_500)]


def test_a_missed_play_goes_on_after_a_pause_less_the_outage_the_countdown_and_the_lag():
    table = speed(hands=("5H KH", "3S"), centre=("4D", "9D"))
    table.wait(800)
    table.write(Pinged(1, 50))
    table.now += 20_000
    table.write(Paused())
    table.wait(63_000 + 600)
    table.play(0, "5H")
    assert missed(table) == [("3S", 800 + 600 - 50)]


def test_missed_plays_and_longest_runs_agree_with_a_recount_from_the_json():
    found = 0
    for record in recount.matches(96):
        review, written = record.review(), json.loads(to_json(record))
        told = json.loads(review_to_json(record.id, record.game, review))["missed"]
        assert told == recount.missed(written)
        assert [figures.longest_run for figures in review.figures] == recount.longest_runs(written)
        assert msgspec.json.decode(msgspec.json.encode(review), type=Review) == review
        found += len(told)
    assert found > 100


@pytest.mark.parametrize(("reserve", "longest"), [("7H 8H 9H", 2), ("", 3)])
def test_an_automatic_refill_ends_a_run(reserve, longest):
    table = speed(hands=("5H 6H 7S KH KS", "QS"), reserves=(reserve, ""), centre=("4D", "2D"), auto_draw=True)
    table.play(0, "5H 6H")
    table.play(0, "7S")
    assert table.review().figures[0].longest_run == longest


def test_endless_misplays_are_all_counted_and_few_are_kept():
    table = speed(hands=("5H KH", "QS"), centre=("4D", "9D"))
    table.write(*[Misplayed(0, 0, ("KH",))] * 500)
    review = table.review()
    assert (review.figures[0].misplays, len(review.moments), review.has_more_refusals) == (500, MOST_REFUSALS, True)


def test_a_longer_run_is_marked_only_when_the_play_spoils_it():
    spoiled, begun = (speed(hands=("3H 5H 6H 7H", "QS"), centre=("4D", "9D")) for _ in range(2))
    spoiled.play(0, "3H")
    begun.play(0, "5H")
    assert (moments(spoiled), moments(begun)) == ([("longer_run", 0, 0, "4D", cards("5H 6H 7H"), None)], [])


def test_a_match_resigned_during_the_countdown():
    table = Table("speed").deal()
    table.send(0, Resign())
    assert [point.left for point in table.review().cards_left] == [(20, 20), (20, 20)]
    assert table.review().figures[0] == Figures(None, None, 0, 0, 0, 0)
