"""The guided matches, played by somebody who does what the coach says, and by somebody who does not."""

from random import Random

import pytest
from msgspec.structs import replace

from games.boards import render
from games.engine import bots
from games.engine.cards import deck
from games.engine.moves import Refusal
from games.engine.scene import legal_moves
from games.rules import GAMES
from games.rules.dash.moves import Arrange, SetStrip, TakeEdge
from games.rules.dash.search.strips import suggested_strip
from games.rules.speed.moves import Draw, Play
from tests.support.table import Table


def guided(name):
    table = Table(name, timed=False)
    dealt = table.game.rules.deal(table.state.options, table.game.guide.deck)
    table.state = replace(table.state, opening=(dealt,), guided=True)
    return table.deal()


def advice(table):
    coach = table.scene(0).regions()["coach"]
    assert "<b>" in render.html(coach)
    return dict(coach[1])


def run(table, choose, takes):
    """`choose` gives the player's move, if any, every `takes` milliseconds. Returns the lessons that were shown."""
    lessons, due = [], takes
    while not table.state.result:
        assert table.now < 600_000
        lessons.append(advice(table)["lesson"])
        if (plan := bots.next_plan(table.state, 1, "", "")) and plan.at <= table.now:
            assert not isinstance(table.send(1, plan.move), Refusal)
        elif not legal_moves(table.scene(0)):
            due = table.now + takes
        elif due <= table.now:
            assert not isinstance(table.send(0, choose(table)), Refusal)
            due = table.now + takes
        table.wait(250)
    return list(dict.fromkeys(lessons))


def follow_in_speed(table):
    told = advice(table)
    return Draw() if told["lesson"] == "draw" else Play(told["pile"], told["cards"], told["top"])


def follow_in_dash(table):
    told, view = advice(table), table.view(0)
    match told["lesson"]:
        case "face_last":
            return Arrange((None,) * 9 + (told["card"],))
        case "fill":
            return Arrange(suggested_strip(view.hands[0]))
        case "lay":
            return SetStrip(view.drafts[0])
        case "target":
            return TakeEdge(view.turn, "target", card=told["card"])
        case "switch" if told["card"] in view.hands[0]:
            return TakeEdge(view.turn, "from_hand", slot=told["slot"], card=told["card"])
        case "switch":
            return TakeEdge(view.turn, "in_strip", slots=(view.strips[0].index(told["card"]) + 1, told["slot"]))
    assert told["lesson"] == "draw"
    return TakeEdge(view.turn, "draw")


@pytest.mark.parametrize("name", GAMES)
def test_the_chosen_deal_is_a_whole_deck(name):
    assert sorted(GAMES[name].guide.deck) == sorted(deck(False))


@pytest.mark.parametrize("takes", [750, 2_750, 12_000])
def test_speed_teaches_each_rule_and_is_won_at_any_pace(takes):
    table = guided("speed")
    lessons = run(table, follow_in_speed, takes)
    assert table.state.result.winner == 0
    assert lessons == ["goal", "first", "second", "no_turns", "play", "draw", "ace", "run"]
    assert sum(entry.event.type == "played" and entry.event.seat == 0 for entry in table.log) == 12


@pytest.mark.parametrize("seed", range(20))
def test_speed_never_stands_still_for_a_player_who_goes_their_own_way(seed):
    table, rng = guided("speed"), Random(seed)
    run(table, lambda table: rng.choice(legal_moves(table.scene(0))), 2_000)
    assert table.state.result.reason == "out_of_cards"


def test_dash_has_the_player_lay_a_face_last_win_a_reveal_match_and_win():
    table = guided("dash")
    lessons = run(table, follow_in_dash, 5_000)
    assert (table.state.result.winner, table.state.result.reason) == (0, "matched")
    assert lessons == ["face_last", "fill", "lay", "no_match", "target", "matching", "their_edge", "draw"]
    assert table.now < 70_000


@pytest.mark.parametrize("seed", range(40))
def test_dash_is_won_from_any_strip_that_the_coach_accepts(seed):
    table = guided("dash")
    others = [card for card in table.view(0).hands[0] if card != "KH"]
    strip = (*Random(seed).sample(others, 9), "KH")
    table.send(0, Arrange(strip))
    assert advice(table)["lesson"] == ("keep_suit" if {"5H", "7H", "9H"} <= set(strip) else "lay")
    table.send(0, SetStrip(strip))
    run(table, follow_in_dash, 1_000)
    assert table.state.result.winner == 0


def test_dash_helps_a_player_who_left_the_face_in_the_wrong_place():
    table = guided("dash")
    table.send(0, SetStrip(("KH", "6S", "8S", "TS", "AS", "5C", "7C", "9C", "TC", "6D")))
    assert "switch" in run(table, follow_in_dash, 1_000)
    assert table.state.result.winner == 0


@pytest.mark.parametrize("name", GAMES)
def test_a_spectator_is_not_coached_as_the_coach_names_the_players_cards(name):
    table = guided(name)
    table.wait(3_000)
    assert render.html(table.scene(None).regions()["coach"]).strip() == ""
