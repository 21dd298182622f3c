from games.engine.events import Ended
from games.engine.moves import Resign
from games.rules.dash.moves import TakeEdge
from tests.support.table import Table, dash


def last_edge(edge, their_last="QC"):
    """Seat 0 wins turn 9 holding a spade, with the King of spades last and a club as the Target."""
    table = dash(strips=(". . . . . . . . AS KS", f". . . . . . . . . {their_last}"), hands=("2S JC", "2H"))
    table.wait(18_000)
    table.send(0, edge)
    table.wait(2_000)
    return table.review()


def test_the_edge_that_decided_it():
    review = last_edge(TakeEdge(9, "target", card="2S"))
    (choice,) = review.edges
    assert (review.decided_by, review.decided_at) == ("edge", choice.seq)
    assert (choice.before, choice.after, choice.verdict) == (Ended(1, "matched"), Ended(0, "matched"), "same")
    assert [target[1:] for target in review.targets] == [(0, "5C", "deal", None), (9, "2S", "edge", 0)]
    assert [outlook.winner for outlook in review.outlooks] == [1] * 10 + [0] * 2
    assert [reveal.why for reveal in review.reveals] == ["equal"] * 8 + ["ace_over_number", "finish"]


def test_a_wasted_edge_leaves_it_to_the_strips():
    review = last_edge(TakeEdge(9, "draw"))
    assert (review.edges[0].advice, review.edges[0].verdict) == (TakeEdge(9, "target", card="2S"), "worse")
    assert review.decided_by == "strips"


def test_the_advice_does_not_know_the_opponents_last_card():
    assert last_edge(TakeEdge(9, "draw"), "QS").edges[0].advice == TakeEdge(9, "target", card="2S")


def test_a_joker_can_decide_it():
    table = dash(strips=("X1 . . . . . . . . KD", ". . . . . . . . . QC"), pile="7D", jokers=True)
    table.wait(20_000)
    review = table.review()
    assert (review.decided_by, review.decided_at, review.targets[-1].card) == ("joker", review.targets[-1].seq, "7D")


def test_a_race_resigned_during_set_up_has_nothing_to_say():
    table = Table("dash").deal()
    table.send(0, Resign())
    review = table.review()
    assert (review.reveals, review.outlooks, review.decided_by) == ((), (), None)
