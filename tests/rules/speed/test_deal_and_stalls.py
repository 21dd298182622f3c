import pytest

from games.engine.cards import deck, sizes
from games.engine.events import Ended, Started
from games.engine.moves import Refusal
from games.engine.shuffle import shuffled
from games.rules.speed.deal import redeal
from games.rules.speed.events import Flipped, Reshuffled
from games.rules.speed.moves import Draw
from tests.support.table import SEED, Table, cards, speed


@pytest.mark.parametrize(("jokers", "side"), [(False, 5), (True, 6)])
def test_the_deal_takes_cards_from_the_front(jokers, side):
    board = Table("speed", jokers=jokers).deal().board
    stack = shuffled(SEED, ("0c", "1c"), 0, deck(jokers))
    assert (board.hands, board.reserves) == ((stack[:5], stack[20:25]), (stack[5:20], stack[25:40]))
    assert board.sides[0] + board.centre[0] + board.centre[1] + board.sides[1] == stack[40:]
    assert (sizes(board.sides), sizes(board.centre)) == ((side, side), (1, 1))


def test_nothing_shows_or_moves_until_the_countdown_ends():
    table = Table("speed").deal()
    assert (table.state.phase, table.view(0).hands, table.view(0).tops) == ("countdown", (None, None), (None, None))
    assert table.play(0, table.board.hands[0][0]) == table.send(0, Draw()) == Refusal("not_now", "not_started")
    assert table.after(3_000) == [Started()]
    assert (table.view(0).hands, table.view(0).tops) == ((table.board.hands[0], None), table.board.tops)


def test_a_stall_flips_each_side_pile_onto_its_neighbour_and_again_if_need_be():
    table = speed(hands=("2H", "2S"), centre=("7D", "9D"), sides=("JC 3C KC", "QC 8C TC"))
    assert table.view(None).stall_ends_at == 1_500
    assert table.after(1_500) == [Flipped(("JC", "QC"))]
    assert table.after(1_500) == [Flipped(("3C", "8C"))]
    assert table.board.centre == (cards("3C JC 7D"), cards("8C QC 9D"))
    assert table.wait(60_000) == []


def test_play_has_not_stalled_while_a_player_can_draw():
    table = speed(hands=("2H", "2S"), reserves=("5S", ""), centre=("7D", "9D"), sides=("3C", "8C"))
    assert (table.view(None).stuck, table.wait(4_000)) == ((False, True), [])
    table.send(0, Draw())
    assert table.after(1_500) == [Flipped(("3C", "8C"))]


def test_a_flip_can_beat_a_play():
    table = speed(hands=("2H", "2S"), centre=("X1", "9D"), sides=("7C 3C", "8C TC"))
    table.write(Flipped(("7C", "8C")))
    assert table.play(0, "2H", onto="X1").error == "beaten"


def test_with_the_sides_empty_the_centre_is_reshuffled_by_the_next_shuffle():
    table = speed(hands=("2H", "2S"), centre=("7D 3C 8C JC", "9D TC QC"))
    first, second, *rest = shuffled(SEED, ("", ""), 1, cards("7D 3C 8C JC 9D TC QC"))
    assert table.after(1_500) == [Reshuffled(((first, rest[4]), (second,)), (tuple(rest[:2]), tuple(rest[2:4])))]
    assert table.board.reshuffles == 1


def test_an_even_reshuffle_leaves_one_card_on_each_centre_pile():
    assert redeal(cards("AS 2S 3S 4S 5S 6S")) == Reshuffled((("AS",), ("2S",)), (cards("3S 4S"), cards("5S 6S")))


def test_deadlock_comes_before_a_flip():
    table = speed(hands=("2H", "2S"), centre=("7D 8D", "9D"), sides=("JC", "QC"))
    assert table.after(1_500) == [Ended(None, "deadlock")]


@pytest.mark.parametrize(("doubles", "then"), [(True, Flipped(("JC", "QC"))), (False, Ended(None, "deadlock"))])
def test_a_buried_card_that_fits_prevents_deadlock(doubles, then):
    table = speed(hands=("2H", "5S"), centre=("7D 2D", "9D"), sides=("JC", "QC"), doubles=doubles)
    assert table.after(1_500) == [then]
