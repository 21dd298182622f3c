from games.engine.events import Paused, Pinged
from games.engine.moves import Resign
from games.rules.speed.moves import Draw
from games.rules.speed.review import Figures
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
