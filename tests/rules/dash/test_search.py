import os
import subprocess
import sys
from collections import Counter
from itertools import islice
from random import Random

import numpy as np
import pytest

from games.engine.bots import next_plan
from games.engine.cards import deck
from games.engine.game import Search
from games.rules.dash.compare import is_face
from games.rules.dash.moves import SetStrip, TakeEdge
from games.rules.dash.search.beliefs import slot_weights
from games.rules.dash.search.bits import BIT, bits
from games.rules.dash.search.knowledge import Knowledge, knowledge_of
from games.rules.dash.search.samples import sample
from games.rules.dash.search.strips import is_in_mixture, mixed_strips, suggested_strip
from tests.bench.dash import mixture
from tests.bench.dash.plans import Plan
from tests.bench.dash.races import DASH, HARD, Level, Tally, points, race
from tests.support.table import SEED, Table, cards, dash


def at_random(view, rng):
    if view.strips[view.viewer]:
        return rng.choice(DASH.visibility.legal(view, view.viewer)[: rng.choice((6, 200))])
    return SetStrip(tuple(rng.sample(view.hands[view.viewer], 10)))


def edges_due(count, jokers):
    for number in range(count):
        for step in race((at_random, at_random), number, jokers):
            if (seat := step.board.edge_seat) is not None:
                yield step.board, seat, knowledge_of(DASH.visibility.view(step.board, seat), seat)


def edge_of_hard(table, seat=0):
    search = next_plan(table.state, seat, "hard", SEED).move
    assert isinstance(search, Search)
    return search.run()


@pytest.mark.parametrize("jokers", [False, True])
def test_all_that_a_seat_works_out_about_hidden_cards_is_true(jokers):
    followed = Counter()
    for board, seat, known in edges_due(400, jokers):
        strip, hand = board.strips[1 - seat], board.hands[1 - seat]
        assert all(card in (None, real) for card, real in zip(known.their_strip, strip, strict=True))
        assert set(known.held) <= {*hand, *(strip[slot - 1] for slot in known.switched)}
        assert set(known.buried) == board.seen & set(board.pile)
        assert not board.seen & set(known.unseen)
        followed.update(slots=any(known.their_strip[known.turn :]), held=bool(known.held), buried=bool(known.buried))
    assert min(followed["slots"], followed["held"]) > 100
    assert bool(followed["buried"]) == jokers


def test_a_sample_holds_no_card_twice_and_none_that_is_known_to_be_elsewhere():
    for _, _, known in edges_due(25, jokers=True):
        samples = sample(known, 40, "test")
        places = np.vstack([samples.strip, samples.pile[known.turn :], samples.hand, samples.target])
        every = np.bitwise_or.reduce(places)
        assert (np.bitwise_count(places[:-2]) == 1).all()
        assert (np.bitwise_count(every) == np.bitwise_count(places).sum(axis=0)).all()
        assert not (every & bits(known.hand + known.strip + known.buried)).any()
        assert all((row == BIT[card]).all() for row, card in zip(samples.strip, known.their_strip, strict=True) if card)


def share_believed(face_up, slot, fits):
    shown = cards(face_up)
    known = Knowledge(False, (), turn=len(shown), their_strip=(*shown, *[None] * (10 - len(shown))))
    weights = slot_weights(known, slot)
    return sum(weight for card, weight in weights.items() if fits(card)) / sum(weights.values())


def test_the_suit_that_a_strip_never_shows_is_believed_to_be_kept_for_its_last_card():
    assert share_believed("2S 3D 4C 5S 6D 7C", 10, lambda card: card[1] == "H") > 0.6
    assert share_believed("2S 3D 4C 5H", 10, lambda card: card[1] == "H") == pytest.approx(0.25)


def test_who_has_spent_faces_early_is_not_believed_to_be_saving_them():
    spent, saved = (share_believed(face_up, 9, is_face) for face_up in ("JS QD KC 5H 9H", "2S 6D TC 5H 9H"))
    assert 3 * spent < saved


def test_hard_moves_the_target_away_from_an_opponent_who_chose_it():
    table = dash(strips=(". . . . . . . . AS KS", ". . . . . . . AH . QH"), hands=("JH 2S", "2H"))
    table.wait(16_000)
    table.send(1, TakeEdge(8, "target", card="2H"))
    table.wait(2_000)
    assert edge_of_hard(table) == TakeEdge(9, "target", card="2S")


def test_hard_crashes_rather_than_lose_to_a_last_card_that_it_has_seen():
    table = dash(strips=(". . . . . . . . AS 2D", "QC . . . . . . AH . 3D"), hands=("JC", "2H"))
    table.wait(2_000)
    table.send(0, TakeEdge(1, "draw"))
    table.wait(14_000)
    table.send(1, TakeEdge(8, "in_strip", slots=(1, 10)))
    table.wait(2_000)
    assert knowledge_of(table.view(0), 0).their_strip[-1] == "QC"
    assert edge_of_hard(table) == TakeEdge(9, "from_hand", slot=10, card="JC")


def test_hard_meets_an_ace_that_it_saw_hidden_with_a_face():
    table = dash(strips=(". . . . . . . AS . KC", "AH . . . . . . . . QH"), hands=("JD 2C", "2H"))
    table.wait(2_000)
    table.send(1, TakeEdge(1, "in_strip", slots=(1, 9)))
    table.wait(14_000)
    assert edge_of_hard(table) == TakeEdge(8, "from_hand", slot=9, card="JD")


def test_two_processes_agree_on_its_moves():
    def races(hash_seed):
        code = (
            "from tests.bench.dash.races import *; print([s.entry for n in 'ab' for s in race((HARD, HARD), n, True)])"
        )
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True).stdout

    assert (first := races("1")) == races("2")
    assert "EdgeTaken" in first


@pytest.mark.parametrize("jokers", [False, True])
def test_no_kind_of_card_can_be_counted_on_in_a_late_slot(jokers):
    rng = Random(0)
    hands = [tuple(rng.sample(deck(jokers), 15)) for _ in range(400)]
    strips = [suggested_strip(hand, jokers) for hand in hands]
    for hand, strip in zip(hands, strips, strict=True):
        assert len(set(strip) & set(hand)) == 10
        assert is_face(strip[-1]) == any(map(is_face, hand))
        assert is_in_mixture(hand, strip, jokers)
        assert not is_in_mixture(hand, strip[::-1], jokers)
    for slot in (7, 8, 9):
        kinds = Counter("face" if is_face(strip[slot - 1]) else strip[slot - 1][0] for strip in strips)
        assert 120 < kinds["face"] < 220
        assert 25 < kinds["A"] < 100


@pytest.mark.parametrize(
    "hand",
    [
        "X1 X2 2H 3H 4H 5H 6H 7H 8H 9H TH AH 2S 3S 4S",
        "JS QS KS JH QH KH JD QD KD JC QC KC AS AH AD",
        "AS 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS X1 X2",
    ],
)
def test_an_odd_hand_makes_strips_too(hand):
    for strip in islice(mixed_strips(cards(hand), True, Random(0)), 30):
        assert len(set(strip) & set(cards(hand))) == 10


def test_the_table_suggests_a_strip_of_the_engines():
    table = Table("dash").deal()
    suggestion = dict(table.scene(0).regions()["choices"][1])["suggestion"]
    assert is_in_mixture(table.board.hands[0], suggestion, jokers=False)


@pytest.mark.slow
@pytest.mark.parametrize("jokers", [False, True])
def test_hard_beats_level_4_and_simple_plans(jokers):
    """Together, since a share of 100 races is good only to 10 points. The benchmark measures each."""
    opponents = [Level("level 4"), Plan("AFH"), Plan("FFA"), Plan("HHMF", 3, 5), Plan("LMF", 2)]
    made = [points(HARD, opponent, "test", number, jokers) for number, opponent in enumerate(opponents * 80)]
    assert Tally(made).share > 0.55


@pytest.mark.slow
def test_the_mixture_is_derived_as_shares_of_the_kinds_that_are_left():
    shares = mixture.derive(jokers=False, rounds=4)
    assert all(97 <= sum(row) <= 103 for rows in shares.values() for row in rows)
    assert [row[:2] for row in shares[""]] == [[0, 0]] * 6
    assert any(row[0] for row in shares["FFA"])
