import pytest

from games.engine.cards import deck
from games.engine.events import Ended, Started
from games.engine.moves import Refusal
from games.engine.shuffle import shuffled
from games.rules.dash.events import EdgeTaken, Revealed, TargetReplaced
from games.rules.dash.moves import SetStrip, TakeEdge
from tests.support.table import SEED, Table, cards, dash

TURN = 2_000
TIES = ". . . . . . . . . ."


@pytest.mark.parametrize("jokers", [False, True])
def test_the_deal_takes_cards_from_the_front(jokers):
    board = Table("dash", jokers=jokers).deal().board
    stack = shuffled(SEED, ("0c", "1c"), 0, deck(jokers))
    assert (board.hands, board.target, board.pile) == ((stack[:15], stack[15:30]), stack[30], stack[31:])


def test_the_target_turns_once_both_strips_are_laid():
    table = Table("dash").deal()
    first, second = table.board.hands
    table.send(1, SetStrip(second[:10]))
    assert (table.wait(5_000), table.view(1).target, table.view(1).hands) == ([], None, (None, second[10:]))
    assert table.view(0).strips == ((), (None,) * 10)
    assert table.send(1, SetStrip(second[:10])) == Refusal("not_now", "strip_laid")
    table.send(0, SetStrip(first[5:]))
    assert (table.wait(0), table.view(None).target) == ([Started()], table.board.target)


def test_a_strip_is_ten_different_cards_of_ones_own():
    table = Table("dash").deal()
    mine, theirs = table.board.hands
    for strip in (mine[:9], mine[:11], mine[:9] + mine[:1], ()):
        assert table.send(0, SetStrip(strip)) == Refusal("illegal", "ten_cards")
    assert table.send(0, SetStrip(mine[:9] + theirs[:1])) == Refusal("illegal", "not_in_hand")


@pytest.fixture
def won():
    """Seat 0's Ace has just won turn 1."""
    table = dash(strips=("AS . . . . . . . . KS", TIES))
    assert table.after(TURN) == [Revealed(1, ("AS", "4H"), 0)]
    return table


def test_the_winner_takes_exactly_one_edge_before_the_next_turn(won):
    not_now = Refusal("not_now", "not_your_edge")
    assert won.wait(10_000) == []
    assert won.send(1, TakeEdge(1, "draw")) == won.send(0, TakeEdge(2, "draw")) == not_now
    assert won.send(0, TakeEdge(1, "draw")) == [EdgeTaken("draw", card="6C", seat=0)]
    assert won.send(0, TakeEdge(1, "draw")) == not_now
    assert (won.board.hands[0], won.board.pile) == (cards("2S 3S 6C"), cards("7D 8H 9S"))
    assert won.after(TURN) == [Revealed(2, ("5S", "5H"), None)]


def test_a_tie_gives_no_edge():
    table = dash(strips=(TIES, TIES))
    table.wait(TURN)
    assert {table.send(seat, TakeEdge(1, "draw")).error for seat in (0, 1)} == {"not_now"}


def test_from_hand_into_a_face_down_slot_shows_only_the_slot(won):
    won.send(0, TakeEdge(1, "from_hand", slot=10, card="3S"))
    assert (won.view(0).strips[0][9], won.view(0).hands[0]) == ("3S", cards("2S KS"))
    public = won.game.visibility.api_view(won.view(1))
    assert public["strips"][0] == ("AS", *[None] * 9)
    assert public["edges"] == [{"turn": 1, "seat": 0, "kind": "from_hand", "slots": (10,)}]


def test_facing_belongs_to_the_place_and_earlier_turns_keep_their_results(won):
    won.send(0, TakeEdge(1, "in_strip", slots=(2, 1)))
    assert won.view(1).strips[0][:2] == ("5S", None)
    assert won.wait(TURN) == [Revealed(2, ("AS", "5H"), 0)]
    assert won.view(1).reveals[0] == Revealed(1, ("AS", "4H"), 0)


def test_the_target_is_switched_with_a_hand_card(won):
    won.send(0, TakeEdge(1, "target", card="2S"))
    assert (won.view(None).target, won.board.hands[0]) == ("2S", cards("5C 3S"))


@pytest.mark.parametrize(
    ("edge", "refusal"),
    [
        (TakeEdge(1, "in_strip", slots=(3, 3)), Refusal("illegal", "same_slot")),
        (TakeEdge(1, "target", card="KS"), Refusal("illegal", "not_in_hand")),
        (TakeEdge(1, "from_hand", slot=2, card="2H"), Refusal("illegal", "not_in_hand")),
        (TakeEdge(1, "from_hand", card="2S"), Refusal("malformed")),
        (TakeEdge(1, "in_strip"), Refusal("malformed")),
        (TakeEdge(1, "target"), Refusal("malformed")),
    ],
)
def test_a_refused_edge_is_not_spent(won, edge, refusal):
    assert (won.send(0, edge), won.board.edge_seat) == (refusal, 0)


def test_turn_ten_only_decides_the_race():
    table = dash(strips=(". . . . . . . . . AS", ". . . . . . . . . QC"))
    assert table.wait(10 * TURN)[-2:] == [Revealed(10, ("AS", "QC"), None), Ended(1, "matched")]


def test_a_joker_replaces_the_target_and_the_old_one_goes_under_the_pile():
    table = dash(strips=("X1 . . . . . . . . .", TIES), jokers=True)
    assert table.wait(TURN) == [Revealed(1, ("X1", "4H"), None), TargetReplaced("6C")]
    assert (table.board.target, table.board.pile) == ("6C", cards("7D 8H 9S 5C"))


def test_two_jokers_do_so_twice():
    table = dash(strips=("X1 . . . . . . . . .", "X2 . . . . . . . . ."), jokers=True)
    assert table.wait(TURN)[1:] == [TargetReplaced("6C"), TargetReplaced("7D")]
    assert table.board.pile == cards("8H 9S 5C 6C")


def test_a_joker_hidden_and_revealed_again_does_so_again():
    table = dash(strips=("X1 AS . . . . . . . .", TIES), jokers=True)
    table.wait(2 * TURN)
    table.send(0, TakeEdge(2, "in_strip", slots=(1, 3)))
    assert table.wait(TURN) == [Revealed(3, ("X1", "6H"), None), TargetReplaced("7D")]


def test_a_joker_turned_up_by_a_switch_replaces_nothing():
    table = dash(strips=("AS X1 . . . . . . . .", TIES), jokers=True)
    table.wait(TURN)
    table.send(0, TakeEdge(1, "in_strip", slots=(1, 2)))
    table.wait(TURN)
    assert (table.view(1).strips[0][0], table.board.target) == ("X1", "5C")


def test_a_joker_in_slot_ten_replaces_nothing():
    table = dash(strips=(". . . . . . . . . X1", ". . . . . . . . . QC"), pile="7D", jokers=True)
    assert table.wait(10 * TURN)[-2:] == [Revealed(10, ("X1", "QC"), None), Ended(1, "matched")]


def test_a_joker_stays_as_the_target_and_matches_nobody():
    table = dash(strips=("X1 . . . . . . . . KC", TIES), pile="X2 7C", jokers=True)
    assert (table.wait(10 * TURN)[-1], table.board.target) == (Ended(None, "brakes"), "X2")
