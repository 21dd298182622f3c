import json
from hashlib import sha256

import msgspec
import pytest

from games.engine.cards import deck, without
from games.engine.events import Ended
from games.engine.moves import Resign
from games.engine.record import review_to_json
from games.engine.simulate import simulate
from games.rules import GAMES
from games.rules.dash.events import Dealt
from games.rules.dash.moves import SetStrip, TakeEdge
from games.rules.dash.review import Review
from games.rules.dash.search.edges import ROUNDS
from tests.bench.dash.advice import Advised, follower
from tests.bench.dash.chances import forecasts
from tests.bench.dash.races import Level, Tally, points, race
from tests.support.table import Table, cards, dash

DASH = GAMES["dash"]
HAND = cards("KH QS JD 4H 5H 6H AS AD 2C 3C 7C 8D 9D TS 7D")
HANDS = ("2S 7C 2D 5D 6D", "2H 3H 9H 8S 2C")


def last_edge(edge, their_last="QC", target="5C"):
    """Seat 0 wins turn 9 holding a spade, with the King of spades last."""
    strips = (". . . . . . . . AS KS", f". . . . . . . . . {their_last}")
    table = dash(strips, hands=HANDS, target=target)
    table.wait(18_000)
    table.send(0, edge)
    table.wait(2_000)
    return table.review()


def laid(strip, rest=None):
    """Seat 0 has laid this strip from HAND, and `rest` is the order of the other cards."""
    table, rest = Table("dash"), rest or without(deck(False), HAND)
    table.write(Dealt((HAND, rest[:15]), rest[15], rest[16:]))
    table.send(0, SetStrip(cards(strip)))
    return table


def test_the_edge_that_decided_it():
    review = last_edge(TakeEdge(9, "target", card="2S"))
    (choice,) = review.edges
    assert (review.decided_by, review.decided_at) == ("edge", choice.seq)
    assert (choice.before, choice.after) == (Ended(1, "matched"), Ended(0, "matched"))
    assert (choice.graded.grade, choice.graded.cost, choice.graded.why.kind) == ("best", 0, "turns_target")
    assert [target[1:] for target in review.targets] == [(0, "5C", "deal", None), (9, "2S", "edge", 0)]
    assert [chance.win for chance in review.chances[-3:]] == [(1, 0)] * 3
    assert [reveal.why for reveal in review.reveals] == ["equal"] * 8 + ["ace_over_number", "finish"]


def test_a_wasted_last_edge_costs_what_can_be_counted_by_hand():
    review = last_edge(TakeEdge(9, "draw"))
    graded = review.edges[0].graded
    assert (graded.best, graded.grade, graded.fault) == (TakeEdge(9, "target", card="2S"), "mistake", "left_unmatched")
    # Eleven faces are unseen. Two are spades, which would have crashed, and three are clubs, which now win.
    # The opponent has laid only red cards, so each black face counts 12 times.
    assert graded.cost == pytest.approx((6 * 0.5 + 12 * 2 * 0 + 12 * 3 * 1) / (6 + 12 * 5), abs=0.02)
    assert [chance.win for chance in review.chances[-3:]] == [(1, 0), (0, 1), (0, 1)]
    assert review.decided_by == "strips"


def test_giving_up_a_match_is_named():
    graded = last_edge(TakeEdge(9, "target", card="7C"), target="3S").edges[0].graded
    assert (graded.best.kind, graded.grade, graded.fault) == ("draw", "mistake", "undid_match")


def test_an_edge_as_good_as_the_best_is_no_mistake():
    graded = last_edge(TakeEdge(9, "in_strip", slots=(2, 1)), target="3S").edges[0].graded
    assert (graded.grade, graded.cost) == ("good", 0)


def test_an_edge_is_graded_without_the_opponents_last_card():
    first, second = (last_edge(TakeEdge(9, "draw"), last).edges[0].graded for last in ("QC", "QS"))
    assert first == second


@pytest.mark.parametrize(
    ("strip", "finding"),
    [("KH QS JD AS AD 2C 3C 7C 8D 9D", "no_face_last"), ("4H 5H 6H 2C 3C AS AD QS JD KH", "few_spares")],
)
def test_a_poor_strip_is_graded_on_the_hand_alone(strip, finding):
    graded, never_laid = laid(strip).review().strips
    assert (graded.why.kind, never_laid) == (finding, None)
    assert graded.grade in ("inaccuracy", "mistake")
    assert laid(strip, without(deck(False), HAND)[::-1]).review().strips[0] == graded
    followed = laid(" ".join(graded.best)).review().strips[0]
    assert (followed.grade, followed.cost, followed.why.kind) == ("best", 0, "sound")


@pytest.mark.parametrize("jokers", [False, True])
def test_hard_makes_no_mistakes_and_the_chances_end_in_the_result(jokers):
    for key in range(4):
        record = simulate(DASH, {"jokers": jokers}, ("hard", "hard"), key)
        review, winner = record.review(), record.entries[-1].event.winner
        assert {graded.cost for graded in (*review.strips, *(edge.graded for edge in review.edges))} == {0}
        events = [entry for entry in record.entries if entry.event.moves_cards][3:]
        assert [chance.seq for chance in review.chances] == [entry.seq for entry in events]
        assert all(sum(chance.win) <= 1.001 for chance in review.chances)
        assert review.chances[-1].win == (winner == 0, winner == 1)


def test_the_chances_do_not_know_the_order_of_the_pile():
    def chances(pile):
        table = dash((". X1 . . . . . . . KD", ". . . . . . . . . QC"), HANDS, pile=" ".join(pile), jokers=True)
        table.wait(4_000)
        return [chance.win for chance in table.review().chances]

    pile = cards("7D 8H 9S 6C JC JS QS KS JH QH KH JD QD KC")
    first, second = chances(pile), chances(pile[::-1])
    # Up to the joker's reveal. The last is after the new Target has been seen.
    assert first[:-1] == second[:-1]
    assert first[-1] != second[-1]


def test_luck_and_play_add_up_to_the_result():
    record = simulate(DASH, levels=("easy", "hard"), key=1)
    review = record.review()
    weak, strong = review.ledgers
    assert weak.own_choices == -strong.their_choices < 0 == strong.own_choices
    assert weak.result == {0: 100, 1: 0, None: 50}[record.entries[-1].event.winner] == 100 - strong.result
    assert all(50 + sum(ledger[:-1]) == ledger.result for ledger in review.ledgers)
    assert msgspec.json.decode(msgspec.json.encode(review), type=Review) == review


def test_a_deal_without_a_face_is_bad_luck():
    numbers = tuple(card for card in without(deck(False), HAND) if card[0].isdigit())
    table = laid("2C 3C 7C 8D 9D AS AD QS JD KH", numbers + without(deck(False), HAND + numbers))
    table.send(1, SetStrip(numbers[:10]))
    table.wait(1)
    review = table.review()
    assert review.ledgers[0].deal == -review.ledgers[1].deal > 10
    assert review.strips[1].why.kind == "no_face_dealt"


def test_a_joker_can_decide_it():
    pile = "7D 8H 9S 6C JC JS QS KS JH QH KH JD QD KC"
    table = dash(strips=("X1 . . . . . . . . KD", ". . . . . . . . . QC"), hands=HANDS, pile=pile, jokers=True)
    table.wait(20_000)
    review = table.review()
    assert (review.decided_by, review.decided_at, review.targets[-1].card) == ("joker", review.targets[-1].seq, "7D")


def test_a_race_resigned_during_set_up_has_nothing_to_say():
    table = Table("dash").deal()
    table.send(0, Resign())
    fields = json.loads(review_to_json("a", DASH, table.review()))
    assert fields == {"id": "a", "game": "dash", "chances": [], "edges": [], "strips": [None, None]}


def test_a_race_resigned_with_an_edge_due_has_a_chance_and_no_grade():
    table = dash(strips=("AS . . . . . . . . KS", ". . . . . . . . . QC"), hands=HANDS)
    table.wait(2_000)
    table.send(0, Resign())
    review = table.review()
    assert (len(review.chances), review.edges, review.decided_by) == (2, (), None)


def test_the_best_edge_is_a_move_that_a_program_can_send():
    (edge,) = json.loads(review_to_json("a", DASH, last_edge(TakeEdge(9, "draw"))))["edges"]
    assert edge["best"] == {"type": "edge", "turn": 9, "kind": "target", "card": "2S"}


def test_the_advice_that_the_benchmark_follows_is_the_reviews_with_fewer_samples(monkeypatch):
    monkeypatch.setattr("tests.bench.dash.races.HASTY_ROUNDS", ROUNDS)
    review = DASH.analysis.review(race((follower, Level("medium")), "advice"))
    assert {edge.graded.grade for edge in review.edges if edge.seat == 0} == {review.strips[0].grade} == {"best"}


def test_stored_reviews_are_made_again_when_the_engine_changes():
    """If this fails, the findings have changed: raise the analysis's version, and then renew both here."""
    reviews = [simulate(DASH, {"jokers": jokers}, ("medium", "hard")).review() for jokers in (False, True)]
    assert (DASH.analysis.version, sha256(msgspec.json.encode(reviews)).hexdigest()[:12]) == (3, "0438a5260714")


@pytest.mark.slow
def test_a_weak_player_who_follows_the_advice_wins_more():
    players, opponent = (Level("easy"), Advised(Level("easy"))), Level("level 4")
    alone, advised = (Tally([points(player, opponent, "test", n, False) for n in range(150)]) for player in players)
    assert advised.share > alone.share + 0.15


@pytest.mark.slow
def test_the_chances_beat_a_guess():
    told = [each for number in range(60) for each in forecasts(f"test:{number}", False)[0]]
    assert sum((chance - won) ** 2 for chance, won in told) / len(told) < 0.2
