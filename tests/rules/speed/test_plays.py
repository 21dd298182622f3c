import pytest

from games.engine.cards import RANKS, deck
from games.engine.events import Ended
from games.engine.moves import Delay, Refusal, Resign, SayReady
from games.engine.verify import verify
from games.rules.speed.events import Beaten, Drew, Misplayed, Played
from games.rules.speed.fit import fits, longest_run
from games.rules.speed.moves import Draw, Play
from games.rules.speed.play import decide
from tests.support.table import Table, cards, speed


def ranks_that_fit(top, doubles=True):
    return "".join(rank for rank in RANKS if fits(rank + "D", top, doubles))


@pytest.mark.parametrize(("top", "ranks"), [("QS", "JQK"), ("8H", "789"), ("AS", "A2K"), ("KC", "AQK"), ("2C", "A23")])
def test_a_card_fits_its_own_rank_and_the_next_either_way(top, ranks):
    assert ranks_that_fit(top) == ranks
    assert ranks_that_fit(top, doubles=False) == ranks.replace(top[0], "")


@pytest.mark.parametrize("doubles", [True, False])
def test_a_joker_fits_anything_and_anything_fits_it(doubles):
    assert all(fits("X1", card, doubles) and fits(card, "X2", doubles) for card in deck(jokers=True))


def test_either_player_may_use_either_pile():
    table = speed(hands=("JH 7H 2H", "TS 6S 2S"), centre=("QD", "8D"))
    for seat, card, pile in [(0, "JH", 0), (0, "7H", 1), (1, "TS", 0), (1, "6S", 1)]:
        assert table.play(seat, card, pile) == [Played(pile, (card,), seat=seat)]
    assert table.board.centre == (cards("TS JH QD"), cards("6S 7H 8D"))


def test_without_doubles_an_equal_rank_is_a_misplay():
    assert speed(hands=("QH 2H", "7S"), centre=("QD", "8D"), doubles=False).play(0, "QH").error == "misplay"


def test_a_batch_may_turn_back():
    table = speed(hands=("5H 6H 5S KH", "9S"), centre=("4D", "9D"))
    table.play(0, "5H 6H 5S")
    assert table.board.centre[0] == cards("5S 6H 5H 4D")
    assert table.board.hands[0] == (None, None, None, "KH", None)


def test_a_batch_is_all_or_nothing():
    table = speed(hands=("5H 6H 8S", "9S"), centre=("4D", "9D"))
    assert table.play(0, "5H 6H 8S").error == "misplay"
    assert (table.board.tops[0], table.view(0).hand_sizes[0]) == ("4D", 3)


def test_one_at_a_time_refuses_a_batch_without_a_lock():
    table = speed(hands=("5H 6H KH", "9S"), centre=("4D", "9D"), batches=False)
    assert table.play(0, "5H 6H") == Refusal("illegal", "one_at_a_time")
    assert table.play(0, "5H") == [Played(0, ("5H",), seat=0)]


def test_one_draw_refills_the_hand_in_its_gaps():
    table = speed(hands=("KH 5H QH 6H JH", "9S"), reserves=("AC 2C 3C", ""), centre=("4D", "9D"))
    assert table.send(0, Draw()) == Refusal("illegal", "hand_full")
    table.play(0, "5H 6H")
    assert table.send(0, Draw()) == [Drew(cards("AC 2C"), seat=0)]
    assert (table.board.hands[0], table.board.reserves[0]) == (cards("KH AC QH 2C JH"), ("3C",))


def test_a_draw_goes_as_far_as_the_reserve():
    table = speed(hands=("KH", "9S"), reserves=("AC 2C", ""), centre=("4D", "9D"))
    assert table.send(0, Draw()) == [Drew(cards("AC 2C"), seat=0)]
    assert table.send(0, Draw()) == Refusal("illegal", "reserve_empty")


def test_auto_draw_refills_after_every_play():
    table = speed(hands=("KH 5H QH 6H JH", "9S"), reserves=("AC", ""), centre=("4D", "9D"), auto_draw=True)
    assert table.play(0, "5H") == [Played(0, ("5H",), seat=0), Drew(("AC",), seat=0)]
    assert table.play(0, "6H") == [Played(0, ("6H",), seat=0)]


@pytest.mark.parametrize("last", ["5H", "X1"])
def test_the_last_card_wins(last):
    table = speed(hands=("9S", last), centre=("4D", "9D"), jokers=True)
    assert table.play(1, last)[-1] == Ended(1, "out_of_cards")
    assert table.play(0, "9S", pile=1) == Refusal("not_now", "ended")


def test_an_empty_hand_does_not_win_while_the_reserve_lasts():
    table = speed(hands=("5H", "9S"), reserves=("AC", ""), centre=("4D", "9D"))
    table.play(0, "5H")
    assert table.state.result is None


def test_a_play_stands_if_it_fits_the_pile_as_it_is_now():
    table = speed(hands=("5H KH", "4S 9S"), centre=("4D", "9D"))
    table.play(0, "5H")
    assert table.play(1, "4S", onto="4D") == [Played(0, ("4S",), seat=1)]


@pytest.fixture
def covered():
    """Seat 0 has just laid a 5 on the 4 that seat 1's 3 would have fitted."""
    table = speed(hands=("5H 9H KH", "3S 9S QS"), reserves=("", "AC"), centre=("4D", "9D"))
    table.play(0, "5H")
    return table


def test_a_beaten_play_costs_nothing(covered):
    covered.wait(2_000)
    assert covered.play(1, "3S", onto="4D") == Refusal("beaten", "", 2_000, (Beaten(1, 0, ("3S",), "4D", 2_000),))
    assert "3S" in covered.board.hands[1]
    assert covered.play(1, "9S", pile=1) == [Played(1, ("9S",), seat=1)]


def test_being_beaten_again_is_not_logged_again(covered):
    covered.play(1, "3S", onto="4D")
    assert covered.play(1, "3S", onto="4D") == Refusal("beaten", late_by=0)


def test_a_play_is_still_beaten_after_a_second_cover():
    table = speed(hands=("5H 6H KH", "3S"), centre=("4D", "9D"))
    table.play(0, "5H")
    table.wait(300)
    table.play(0, "6H")
    assert table.play(1, "3S", onto="4D").late_by == 300


@pytest.mark.parametrize(
    ("wait", "card", "pile", "onto"),
    [(2_001, "3S", 0, "4D"), (0, "QS", 0, "4D"), (0, "3S", 0, "2C"), (0, "3S", 1, "4D")],
    ids=["covered too long ago", "never fitted", "never on top", "the other pile"],
)
def test_any_other_play_that_does_not_fit_is_a_misplay(covered, wait, card, pile, onto):
    covered.wait(wait)
    assert covered.play(1, card, pile, onto) == Refusal("misplay", events=(Misplayed(1, pile, (card,)),))


def test_a_misplay_locks_that_players_plays_but_not_draws(covered):
    covered.play(1, "QS")
    assert covered.send(1, Draw()) == [Drew(("AC",), seat=1)]
    assert covered.play(0, "9H", pile=1) == [Played(1, ("9H",), seat=0)]
    covered.wait(749)
    assert covered.play(1, "9S", pile=1) == Refusal("locked")
    covered.wait(1)
    assert covered.play(1, "9S", pile=1) == [Played(1, ("9S",), seat=1)]


@pytest.mark.parametrize("named", ["5H", "3S", "9H 9H"], ids=["already played", "the opponent's", "twice"])
def test_a_card_not_in_hand_is_refused_without_a_lock(covered, named):
    assert covered.play(0, named, pile=1) == Refusal("illegal", "not_in_hand")
    assert covered.play(0, "9H", pile=1) == [Played(1, ("9H",), seat=0)]


def test_refused_plays_are_private(covered):
    misplayed = covered.play(1, "QS").events[0]
    assert [covered.game.visibility.redact(misplayed, viewer) for viewer in (0, 1, None)] == [None, misplayed, None]
    assert [covered.view(viewer).locked_until[1] for viewer in (0, 1, None)] == [0, 750, 0]


def test_the_longest_run_need_not_start_with_the_first_card_that_fits():
    assert longest_run(cards("6H 7H KH 5H 8H"), "6D", doubles=True) == cards("5H 6H 7H 8H")
    assert longest_run(cards("6H KH"), "6D", doubles=False) == ()


def test_a_record_keeps_what_a_stalled_server_wrote():
    table = Table("speed", seed=f"{5:064x}")
    table.send(0, SayReady("")), table.send(1, SayReady(""))
    table.wait(3_000)
    table.play(0, "QH")
    taken_in = table.board
    table.wait(5_000)
    table.play(1, "6C", pile=1)
    late = Play(0, ("AH",), "KH")
    beaten = decide(table.board, 1, late, table.now, Delay(4_900, None))
    misplay = decide(table.board, 1, late, table.now, Delay(300, taken_in))
    assert (beaten.late_by, misplay.events) == (100, (Misplayed(1, 0, ("AH",), waited=300),))
    table.write(*beaten.events, *misplay.events)
    assert table.board.locked_until[1] == table.now + 450
    table.send(0, Resign())
    assert list(verify(table.record()).entries) == table.log
