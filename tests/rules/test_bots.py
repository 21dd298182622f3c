import pytest

from games.engine.bots import next_plan
from games.engine.game import LEVELS
from games.rules import GAMES
from games.rules.dash.moves import TakeEdge
from games.rules.dash.strip import plain_strip
from tests.bench.bots import STEPS, duel, with_models
from tests.support.table import SEED, cards, dash, speed


@pytest.mark.parametrize(
    ("game", "stronger", "weaker"),
    [
        *((game, *levels) for game in GAMES for levels in [("medium", "easy"), ("hard", "medium")]),
        ("dash", "level 3", "medium"),
        ("dash", "level 4", "level 3"),
    ],
)
def test_each_level_beats_the_one_below(game, stronger, weaker):
    won, lost, _ = duel(GAMES[game], stronger, weaker, 150 if (game, weaker) == ("dash", "easy") else 40)
    assert won >= 0.6 * (won + lost)


def test_most_hard_races_have_a_winner():
    assert duel(GAMES["dash"], "hard", "hard", 60)[2] <= 15


@pytest.mark.slow
@pytest.mark.parametrize(("higher", "lower"), STEPS)
def test_each_step_of_speeds_ladder_is_felt_and_can_be_climbed(higher, lower):
    assert 0.58 <= duel(GAMES["speed"], higher, lower, 300)[0] / 300 <= 0.75


@pytest.mark.parametrize(("level", "least"), [("level 1", 32), ("easy", 21)])
def test_a_newcomer_beats_the_first_levels(level, least):
    assert duel(with_models(GAMES["speed"]), "newcomer", level, 40)[0] >= least


@pytest.mark.parametrize("level", LEVELS)
def test_an_opponent_busy_on_the_other_pile_does_not_put_a_bot_off(level):
    table = speed(hands=("5H 6H 7H KH", "TS KS"), centre=("4D", "JD"))
    plan = next_plan(table.state, 1, level, SEED)
    for card in ("5H", "6H", "7H"):
        table.wait(90)
        table.play(0, card)
        assert next_plan(table.state, 1, level, SEED) == plan


@pytest.mark.parametrize(
    ("level", "batches", "laid"), [("easy", True, 1), ("medium", True, 2), ("hard", True, 4), ("hard", False, 1)]
)
def test_stronger_bots_lay_longer_batches(level, batches, laid):
    table = speed(hands=("8H 5H 7H 6H", "KS"), centre=("4D", "JD"), batches=batches)
    assert next_plan(table.state, 0, level, SEED).move.cards == cards("5H 6H 7H 8H")[:laid]


def test_level_4_moves_the_target_away_from_an_opponent_who_chose_it():
    table = dash(strips=(". . . . . . . . AS KS", ". . . . . . . AH . QH"), hands=("JH 2S", "2H"))
    table.wait(16_000)
    table.send(1, TakeEdge(8, "target", card="2H"))
    table.wait(2_000)
    assert next_plan(table.state, 0, "level 4", SEED).move == TakeEdge(9, "target", card="2S")


def test_the_plain_strip_ends_in_two_faces_and_keeps_the_last_ones_suit_in_hand():
    strip = plain_strip(cards("KH QS 4H 5H 6H AS AD 2C 3C 7C 8D 9D TS 7D 4D"))
    assert strip[-2:] == ("QS", "KH")
    assert not {"4H", "5H", "6H"} & set(strip)
    assert set(strip[-4:-2]) == {"AS", "AD"}


def test_there_is_a_plain_strip_for_a_hand_without_a_face():
    hand = cards("X1 X2 2H 3H 4H 5H 6H 7H 8H 9H TH AH 2S 3S 4S")
    assert len(set(plain_strip(hand)) & set(hand)) == 10
