"""What the table says around the board."""

from collections import Counter

import pytest

from games.boards import render
from games.engine import clocks
from games.engine.events import Pinged
from games.engine.moves import Resign
from games.live.regions import all_regions
from games.matches.terms import Sitter, Terms
from tests.support.table import Table, speed


def shown(table, outage=False, casual_reason=""):
    sitters = (Sitter("ada", 1), Sitter("bob", 2))
    terms = Terms("k3v9x2mq7a1b", table.game, table.state.options, "", 0, False, sitters, casual_reason)
    return {name: render.html(piece) for name, piece in all_regions(table.scene(0), terms, Counter(), outage).items()}


def both_can_play(**options):
    return speed(("7H", "5D"), ("6D", "AH"), **options)


def too_long():
    table = both_can_play()
    table.write(*[Pinged(0, 1)] * clocks.MAX_EVENTS)
    return table


def resigned_before_the_deal():
    table = Table("dash")
    table.send(0, Resign())
    return table


@pytest.mark.parametrize(
    ("begin", "words"),
    [
        (both_can_play, "abandoned, because no card moved for too long."),
        (lambda: Table("dash", timed=False).deal(), "abandoned, because no card moved for too long."),
        (lambda: Table("speed"), "abandoned, because the players were not both ready in time."),
        (lambda: Table("dash").deal(), "abandoned, because neither player made a move."),
        (too_long, "abandoned, because it reached the limit on its length."),
        (resigned_before_the_deal, "abandoned, because a player left before the deal."),
    ],
)
def test_a_match_that_is_called_off_says_why(begin, words):
    table = begin()
    table.wait(clocks.IDLE_ANY + 10_000)
    assert words in shown(table)["status"]
    assert words in render.cues(table.scene(None), [table.state.result], ("ada", "bob"))[0]


def test_only_a_silence_that_is_on_no_players_clock_is_warned_of():
    assert clocks.abandoned_at(both_can_play().state) == 120_000
    assert clocks.abandoned_at(both_can_play(timed=False).state) == 1_800_000
    assert clocks.abandoned_at(speed(("7H", "TD"), ("6D", "AH")).state) is None
    assert clocks.abandoned_at(Table("speed").state) is None


def test_before_ready_a_match_that_turned_casual_says_why():
    assert "Casual, because" not in shown(Table("speed"))["status"]
    assert "today's limit of rated matches" in shown(Table("speed"), casual_reason="daily_limit")["status"]


def test_no_clock_runs_while_the_server_cannot_store_moves():
    table = Table("dash").deal()
    assert ["data-until" in shown(table, outage)["clock-0"] for outage in (False, True)] == [True, False]
