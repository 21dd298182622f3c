import os
import subprocess
import sys
from collections import Counter
from itertools import islice
from random import Random

import numpy as np
import pytest

from games.engine.bots import next_plan
from games.engine.cards import SUITS, deck
from games.engine.game import Search
from games.rules.dash.compare import is_face
from games.rules.dash.moves import SetStrip, TakeEdge
from games.rules.dash.search.beliefs import BY_SLOT, slot_weights
from games.rules.dash.search.bits import BIT, bits
from games.rules.dash.search.choosing import shortfall
from games.rules.dash.search.edges import best_edge, position_after
from games.rules.dash.search.knowledge import Knowledge, knowledge_of
from games.rules.dash.search.samples import sample
from games.rules.dash.search.strips import MIXED_SLOTS, Layout, is_in_mixture, mixed_strips, suggested_strip
from tests.bench.dash import beliefs, mixture
from tests.bench.dash.plans import Plan
from tests.bench.dash.races import DASH, HARD, Hasty, Level, Tally, points, race
from tests.bench.dash.rivals import Rivals
from tests.support.table import SEED, Table, cards, dash


def at_random(view, rng):
    if view.strips[view.viewer]:
        return rng.choice(DASH.visibility.legal(view, view.viewer)[: rng.choice((6, 200))])
    return SetStrip(tuple(rng.sample(view.hands[view.viewer], 10)))


def edges_due(count, jokers, player=at_random):
    for number in range(count):
        for step in race((player, player), number, jokers):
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


def test_a_late_switch_of_the_target_outweighs_the_bluffs_before_it():
    table = dash(strips=(". . . . . . . . . KC", "AH AD . . AC . . . . QH"), hands=("2C", "2H 3S 4S"))
    for turn, card in ((1, "3S"), (2, "4S"), (5, "2H")):
        while table.board.edge_seat != 1:
            table.wait(500)
        table.send(1, TakeEdge(turn, "target", card=card))
    assert dict(zip(SUITS, knowledge_of(table.view(0), 0).suit_weights, strict=True)) == {
        "S": 1,
        "H": 15,
        "D": 1,
        "C": 1,
    }


def test_it_rearranges_its_late_slots_only_for_a_clear_gain(monkeypatch):
    def gains():
        for known in positions:
            draw, best = (position_after(known, edge) for edge in (TakeEdge(known.turn, "draw"), best_edge(known)))
            if best.strip[known.turn : 9] != known.strip[known.turn : 9]:
                yield shortfall(known, best, draw, 4_000).cost

    positions = [known for _, _, known in edges_due(12, False, Hasty()) if known.turn > 4]
    assert min(gains()) > 0.03
    monkeypatch.setattr("games.rules.dash.search.edges.REARRANGING", 0)
    assert min(gains()) < 0.03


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
    strips = [suggested_strip(hand) for hand in hands]
    for hand, strip in zip(hands, strips, strict=True):
        assert len(set(strip) & set(hand)) == 10
        assert is_face(strip[-1]) == any(map(is_face, hand))
        assert is_in_mixture(hand, strip)
        assert not is_in_mixture(hand, strip[::-1])
    for slot in (7, 8, 9):
        kinds = Counter("face" if is_face(strip[slot - 1]) else strip[slot - 1][0] for strip in strips)
        assert 120 < kinds["face"] < 220
        assert 25 <= kinds["A"] < 100


@pytest.mark.parametrize(
    "hand",
    [
        "X1 X2 2H 3H 4H 5H 6H 7H 8H 9H TH AH 2S 3S 4S",
        "JS QS KS JH QH KH JD QD KD JC QC KC AS AH AD",
        "AS 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS X1 X2",
    ],
)
def test_an_odd_hand_makes_strips_too(hand):
    for strip in islice(mixed_strips(cards(hand), Random(0)), 30):
        assert len(set(strip) & set(cards(hand))) == 10


def test_the_table_suggests_a_strip_of_the_engines():
    table = Table("dash").deal()
    suggestion = dict(table.scene(0).regions()["choices"][1])["suggestion"]
    assert is_in_mixture(table.board.hands[0], suggestion)


@pytest.mark.slow
@pytest.mark.parametrize("jokers", [False, True])
def test_hard_beats_level_4_and_simple_plans(jokers):
    """Together, since a share of 100 races is good only to 10 points. The benchmark measures each."""
    opponents = [Level("level 4"), Plan("AFH"), Plan("FFA"), Plan("HHMF", 3, 5), Plan("LMF", 2)]
    made = [points(HARD, opponent, "test", number, jokers) for number, opponent in enumerate(opponents * 80)]
    assert Tally(made).share > 0.55


def test_the_fit_pulls_each_weight_along_the_slope_of_a_strips_probability():
    hand, weights = tuple(Random(3).sample(deck(True), 15)), mixture.present_weights()
    strip, nudge = suggested_strip(hand), np.random.default_rng(0).normal(0, 1e-6, weights.shape)

    def log_probability(weights):
        mixture.use(weights)
        odds = {slot: Layout(hand).odds(strip[slot:]) for slot in MIXED_SLOTS}
        return sum(np.log(odds[slot][strip[slot - 1]] / sum(odds[slot].values())) for slot in MIXED_SLOTS)

    rise = log_probability(weights + nudge) - log_probability(weights)
    assert (mixture.leaning(hand, strip) * nudge).sum() == pytest.approx(rise, rel=1e-3)
    assert rise


def test_plans_that_do_well_are_met_most():
    rivals = Rivals(jokers=False)
    rivals.learn([2 * plan.late.endswith("FA") for plan in rivals.draw(2_000)])
    assert all(plan.late.endswith("FA") for plan in rivals.draw(100))


@pytest.mark.slow
def test_the_fits_go_on_from_the_present_figures(monkeypatch):
    monkeypatch.setattr(mixture, "DEALS_A_ROUND", {False: 20})
    assert 0 < abs(mixture.fit(rounds=1) - mixture.present_weights()).max() <= mixture.STEP
    assert beliefs.fit(rounds=1, count=20)[9] == pytest.approx(BY_SLOT[9], abs=4)
