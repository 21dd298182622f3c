from collections import Counter
from itertools import permutations

import pytest

from games.engine.cards import deck
from games.engine.events import Ended
from games.rules.dash.compare import compare, finish


@pytest.mark.parametrize(("jokers", "ties"), [(False, 900), (True, 1_110)])
def test_the_count_over_all_pairs(jokers, ties):
    assert Counter(compare(*pair).winner for pair in permutations(deck(jokers), 2)) == {0: 876, 1: 876, None: ties}


@pytest.mark.parametrize(
    ("winner", "loser", "why"),
    [
        ("JS", "AS", "face_over_ace"),
        ("KH", "AS", "face_over_ace"),
        ("2H", "KH", "suited_number"),
        ("TH", "JH", "suited_number"),
        ("AS", "TH", "ace_over_number"),
        ("AS", "2S", "ace_over_number"),
        ("2S", "8H", "slips_past"),
        ("3S", "9H", "slips_past"),
        ("3S", "TS", "slips_past"),
        ("7H", "2S", "higher"),
        ("8H", "4S", "higher"),
        ("3H", "2S", "higher"),
        ("TH", "9S", "higher"),
    ],
)
def test_who_wins(winner, loser, why):
    assert (compare(winner, loser), compare(loser, winner)) == ((0, why), (1, why))


@pytest.mark.parametrize(
    ("one", "other", "why"),
    [
        ("X1", "AS", "joker"),
        ("X1", "KS", "joker"),
        ("X1", "X2", "joker"),
        ("KS", "JS", "two_faces"),
        ("KS", "9H", "unsuited_number"),
        ("AS", "AH", "two_aces"),
        ("7S", "7H", "equal"),
    ],
)
def test_what_ties(one, other, why):
    assert compare(one, other) == compare(other, one) == (None, why)


@pytest.mark.parametrize(
    ("last_cards", "target", "result"),
    [
        (("KH", "KS"), "5H", Ended(0, "matched")),
        (("9H", "JH"), "5H", Ended(1, "matched")),
        (("KH", "JH"), "QH", Ended(None, "crash")),
        (("AH", "KS"), "5H", Ended(None, "brakes")),
        (("KH", "X2"), "X1", Ended(None, "brakes")),
    ],
)
def test_the_finish(last_cards, target, result):
    assert finish(last_cards, target) == result
