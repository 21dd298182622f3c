"""The ladder's part of the result panel, and the buttons that start a level."""

import re

import pytest
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string
from django.test import RequestFactory

from games.matches.models import Match
from games.ratings.results import void
from games.rules import GAMES
from tests.support.pages import browser_of, seen, words

pytestmark = pytest.mark.django_db
VARIED = {"doubles": False, "batches": True, "jokers": True, "auto_draw": True, "timed": False}


def rendered(name, viewer, **context):
    request = RequestFactory().get("/")
    request.user = viewer or AnonymousUser()
    return render_to_string(f"ladder/{name}.html", context, request)


def news(match, viewer):
    line = re.search(r"<p .*</p>", rendered("_result", viewer, match=match))
    return line and words(line[0].replace("&nbsp;", " "))


def press(markup, player, level):
    """The first form of the ladder's, as a browser would send it. Returns the new match's level and options."""
    action, form = re.search(r'action="(/play/\w+/bot/)">(.*?)</form>', markup, re.DOTALL).groups()
    assert f'name="level" value="{level}"' in form
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', form))
    match = Match.objects.get(pk=browser_of(player).post(action, fields | {"level": level}).url.split("/")[2])
    return match.seats.get(player=None).level, match.options


def test_each_win_is_measured_against_those_before_it_also_when_looking_back(beat, ada):
    wins = [
        (50_000, {}, "Level 3 beaten!"),
        (55_000, {}, "Your best at level 3 is 50.0 s."),
        (50_000, {}, "Your best at level 3 is 50.0 s."),
        (30_000, VARIED, "Personal best with these variations!"),
        (31_000, VARIED, "Your best with these variations is 30.0 s."),
        (45_800, {"timed": False}, "Personal best at level 3, by 4.2 s!"),
        (45_790, {}, "Personal best at level 3!"),
    ]
    matches = [beat(ada, 3, ms=ms, options=options) for ms, options, _ in wins]
    assert [news(match, ada) for match in matches] == [line for _, _, line in wins]


def test_one_press_starts_the_next_level_on_the_same_options(beat, ada):
    assert press(rendered("_result", ada, match=beat(ada, 5, options=VARIED)), ada, 6) == (6, VARIED)


def test_the_top_has_a_word_and_no_next_level(beat, ada):
    first, again = (beat(ada, "hard", "dash") for _ in range(2))
    assert news(first, ada) == "Level 5 beaten: the top of the ladder!"
    assert news(again, ada) == "You have beaten the top level again."
    assert "<form" not in rendered("_result", ada, match=first)


def test_there_is_nothing_for_a_loss_a_void_a_win_over_a_person_or_a_spectator(beat, ada, bob):
    won, voided = beat(ada, 1), beat(ada, 2)
    void(voided)
    for match, viewer in ((beat(ada, 3, winner=1), ada), (voided, ada), (beat(ada, bob), ada), (won, bob), (won, None)):
        assert not rendered("_result", viewer, match=match).strip()


@pytest.mark.parametrize("level", range(1, 11))
def test_a_visitor_can_start_any_level_on_the_standard_rules(level):
    assert press(seen("/ladder/"), None, level) == (level, GAMES["speed"].options({"timed": False}))


def test_the_buttons_keep_the_options_of_the_last_practice(beat, ada, bob):
    beat(ada, 1, options=VARIED)
    beat(ada, bob)
    beat(ada, 1, "dash")
    assert press(seen("/ladder/", ada), ada, 7) == (7, VARIED)
    row = rendered("_levels", ada, game=GAMES["speed"])
    assert re.findall(r'data-level="(\d+)" data-(\w+)', row) == [("1", "beaten"), ("2", "next")]
    assert press(row, ada, 8) == (8, VARIED)
