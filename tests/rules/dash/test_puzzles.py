import msgspec
import pytest

from games.engine.cards import deck
from games.engine.moves import Refusal
from games.engine.scene import legal_moves
from games.rules import find_game, puzzles
from games.rules.dash.moves import TakeEdge
from games.rules.dash.puzzles.aims import aim_of
from games.rules.dash.puzzles.finding import prove
from games.rules.dash.search.knowledge import Knowledge
from tests.bench.daily import DASH, board_of, exact_score, known_in
from tests.support.daily import stored_puzzle

STRIP = "2C 3C 4C 5C 6C 7C 8C 9C TC"
THEIRS = "2D 3D 4D 5D 6D 7D 2H 3H 4S"


def last_edge(hand, last, target):
    """The opponent has just turned the Target to spades, and has shown few of them."""
    return Knowledge(
        jokers=False,
        hand=tuple(hand.split()),
        strip=(*STRIP.split(), last),
        target=target,
        turn=9,
        their_strip=(*THEIRS.split(), None),
        suit_weights=(24, 1, 1, 1),
        shown_suits=("", "S"),
    )


def right_in(outcomes):
    return {(each.edge.kind, each.edge.card) for each in outcomes if each.right}


def test_cards_of_equal_use_are_all_right():
    outcomes = prove(last_edge("5H 9H 8S 9S 8D", "KH", "6S"))
    assert right_in(outcomes) == {("target", "5H"), ("target", "9H")}


def test_a_crash_is_better_than_a_loss():
    assert right_in(prove(last_edge("JS 8S 9S 7S 5S", "KH", "6S"))) == {("from_hand", "JS")}


@pytest.mark.parametrize(
    "known",
    [last_edge("2S 8S 9S 7S 5S", "KH", "6S"), last_edge("JS 8D 9S 7S 5S", "KH", "6S"), last_edge("8S 8D", "KS", "6S")],
    ids=["nothing helps", "a crash does as well as brakes", "doing nothing is best"],
)
def test_a_position_with_no_one_best_choice_is_no_puzzle(known):
    assert prove(known) is None


def test_a_reason_can_be_ruled_out():
    assert prove(last_edge("5H 9H 8S 9S 8D", "KH", "6S"), unless={"turns_target"}) is None


def test_the_last_edges_figures_agree_with_counting_every_card():
    known = last_edge("5H 9H JS 9S 8D", "KH", "6S")
    for outcome in prove(known):
        assert outcome.score == pytest.approx(exact_score(known, outcome.edge), abs=0.015)
        assert sum(outcome.percents) == 100


@pytest.mark.parametrize("key", ["a", "b", "c"])
def test_a_puzzle_is_a_real_position_with_one_choice_well_ahead(key):
    puzzle = puzzles.find_puzzle(key)
    board, edges = board_of(puzzle), [outcome.edge for outcome in puzzle.outcomes]
    cards = (*board.hands[0], *board.hands[1], *board.strips[0], *board.strips[1], board.target, *board.pile)
    assert sorted(cards) == sorted(deck(jokers=False))
    assert set(edges) == set(legal_moves(puzzle.scene(find_game)))
    assert not any(isinstance(DASH.rules.decide(board, puzzle.seat, edge, 0), Refusal) for edge in edges)
    right, wrong = ([each for each in puzzle.outcomes if each.right == wanted] for wanted in (True, False))
    assert min(each.score for each in right) - max(each.score for each in wrong) >= 0.1
    assert len({aim_of(known_in(puzzle), each.edge) for each in right}) == 1
    assert msgspec.json.decode(msgspec.json.encode(puzzle), type=puzzles.Puzzle) == puzzle


def test_the_same_key_gives_the_same_puzzle():
    assert puzzles.find_puzzle("a") == puzzles.find_puzzle("a")


def test_the_solution_shows_any_answer_once_and_the_best_first():
    puzzle = stored_puzzle()
    view = puzzle.scene(find_game).view
    for own in puzzle.outcomes:
        choices, graded = puzzles.solution(puzzle, view, own)
        assert [choice.outcome for choice in choices if choice.is_own] == [own]
        assert [choice.outcome.right for choice in choices] == [True] + [False] * (len(choices) - 1)
        assert graded.best == (own.edge if own.right else TakeEdge(8, "from_hand", slot=9, card="KH"))
