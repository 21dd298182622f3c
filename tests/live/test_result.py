"""What the result says, from each side."""

from collections import Counter

import pytest

from games.boards import render
from games.engine import clocks
from games.engine.events import Paused, Pinged, Resumed
from games.engine.moves import Resign
from games.live.regions import all_regions
from games.matches.terms import Sitter, Terms
from tests.support.pages import words
from tests.support.table import Table, dash, speed

TIES = ". " * 9


def markup(table, viewer, names=("ada", "bob")):
    terms = Terms("k3v9x2mq7a1b", table.game, table.state.options, "", 0, False, tuple(map(Sitter, names, (1, 2))))
    return render.html(all_regions(table.scene(viewer), terms, Counter())["status"])


def said(table, viewer):
    return words(markup(table, viewer).replace("<dd", " <dd"))


def race(first, second, **position):
    table = dash((first, second), **position)
    table.wait(120_000)
    return table


def test_speed_gives_the_time_without_pauses_and_the_cards_left():
    table = speed(("7H", "5D 9C"), ("6D", "AH"), reserves=("", "2C 3C"), timed=False)
    table.wait(2_000)
    table.write(Pinged(0, 1), Paused())
    table.wait(30_000)
    table.write(Resumed())
    table.wait(3_000 + 1_500)
    table.play(0, "7H")
    assert said(table, 0) == "You win Time 3.5 s Won by 4 cards You played your last card first."
    assert said(table, 1) == "ada wins Time 3.5 s Lost by 4 cards Your opponent played their last card first."
    assert said(table, None) == "ada wins Time 3.5 s Won by 4 cards The winner played their last card first."


@pytest.mark.parametrize(
    ("viewer", "ending"),
    [(0, "1 to 2 You resigned."), (1, "2 to 1 Your opponent resigned."), (None, "1 to 2 ada resigned.")],
)
def test_a_resignation_says_who_and_how_things_stood(viewer, ending):
    table = speed(("7H", "5D 9C"), ("6D", "AH"))
    table.wait(1_000)
    table.send(0, Resign())
    assert said(table, viewer).endswith(f"Cards left {ending}")


def test_a_loss_on_time_says_whose_clock_it_was():
    table = speed(("7H", "TD"), ("6D", "AH"), timed=False)
    table.wait(clocks.IDLE_ANY)
    assert "Time 30:00" in said(table, 0)
    endings = ("You ran out of time.", "Your opponent ran out of time.", "ada ran out of time.")
    assert all(said(table, viewer).endswith(ending) for viewer, ending in zip((0, 1, None), endings, strict=True))


@pytest.mark.parametrize(
    ("last", "viewer", "sentence"),
    [
        ("KC QH", 0, "Your king of clubs matched, and their queen of hearts did not."),
        ("KC QH", 1, "Their king of clubs matched, and your queen of hearts did not."),
        ("KC QH", None, "The king of clubs got through, and the queen of hearts did not."),
        ("QH KC", None, "The king of clubs got through, and the queen of hearts did not."),
        ("KC QC", 1, "Your queen of clubs matched, but so did their king of clubs, and the cars crashed."),
        ("KC QC", None, "Both had one, the king of clubs and the queen of clubs, so the cars crashed."),
        ("AC QH", 0, "Your ace of clubs and their queen of hearts both missed, so both cars braked."),
        ("AC QH", None, "Neither the ace of clubs nor the queen of hearts was one, so both cars braked."),
    ],
)
def test_dash_says_what_slot_10_needed_and_what_each_car_had(last, viewer, sentence):
    table = race(*(TIES + card for card in last.split()))
    assert said(table, viewer).endswith(f"Slot 10 needed a jack, queen or king of clubs. {sentence}")


def test_after_a_miss_only_its_player_learns_where_a_matching_card_lay():
    table = race(TIES + "AC", "KC " + ". " * 8 + "QH", hands=("JC 3S", "2H 3H"))
    assert said(table, 0).endswith("You had the jack of clubs in your hand.")
    assert said(table, 1).endswith("You had the king of clubs in slot 1.")
    assert "jack of clubs" not in said(table, 1) + said(table, None)


def test_a_joker_as_the_target_is_explained():
    table = race(TIES + "KC", TIES + "QH", target="X1", jokers=True)
    assert said(table, 0).endswith("The Target was a joker, which no card matches, so both cars braked.")


def test_dashs_margin_is_the_duels_with_the_viewers_first():
    table = race("AS " + ". " * 8 + "KC", TIES + "QH")
    assert "Duels won 1 to 0" in said(table, 0)
    assert "Duels won 0 to 1" in said(table, 1)


def test_a_match_that_never_started_has_no_figures_and_a_name_stays_text():
    table = Table("dash").deal()
    table.send(0, Resign())
    assert said(table, 1) == "You win Your opponent resigned."
    assert "<i>" not in markup(table, None, names=("<i>", "<i>"))
