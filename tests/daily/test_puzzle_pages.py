"""Asking and answering puzzles, their stock, and the streak."""

import json
import re
from datetime import date
from functools import partial

import pytest
from django.core.cache import cache

from games.accounts import guests
from games.accounts.models import Player
from games.daily import stock
from games.daily.models import Answer, Puzzle
from games.daily.streaks import streak
from tests.support.daily import RIGHT, STORED, WRONG
from tests.support.pages import browser_of, cards_in, words
from tests.support.pool import HeldLane
from tests.support.races import together

pytestmark = pytest.mark.django_db


@pytest.fixture
def lane(runtime):
    runtime.pool.background = HeldLane()
    return runtime.pool.background


def next_path(client):
    response = client.get("/daily/puzzles/")
    assert response.status_code == 302
    return response.url


def answer(client, edge=RIGHT, path=None):
    """Returns the page's words."""
    return words(client.post(f"{path or next_path(client)}answer/", {"edge": json.dumps(edge)}, follow=True).text)


def test_the_page_has_only_what_that_seat_sees_and_no_answer(client):
    page = client.get(next_path(client)).text
    board = page.split('class="puzzle-stage')[1].split("<dialog")[0]
    own = "5H 8H 8D KH 5S QD 4H 2C 2H JD 3C 9C 9H 7S 9S TS KC"
    face_up = "4C 7H TD TH KS 7D QH JH 6C"
    assert set(cards_in(board)) == {*own.split(), *face_up.split()}
    assert 'data-may="edge"' in page
    assert "Turn 1: They drew a card. The Target was hearts then." in words(page)


def test_the_page_is_the_same_whatever_the_hidden_cards_and_the_answer(ada):
    client = browser_of(ada)
    path = next_path(client)

    def page():
        # The forms' token and the server's time differ from one request to the next.
        return [line for line in client.get(path).text.splitlines() if not re.search("(?i)csrf|data-(now|since)", line)]

    before, text = page(), json.dumps(STORED)
    *_, ninth, last = next(e["cards"] for e in STORED["events"] if e["type"] == "strip_set" and e["seat"] == 1)
    for card, other in zip((ninth, last), STORED["events"][0]["pile"][-2:], strict=True):
        text = text.replace(f'"{card}"', "?").replace(f'"{other}"', f'"{card}"').replace("?", f'"{other}"')
    Puzzle.objects.update(data=json.loads(text) | {"outcomes": STORED["outcomes"][::-1], "reason": "spoils"})
    assert page() == before


def test_a_right_answer_is_explained_with_each_choices_chances(client):
    page = answer(client)
    assert "Solved! In slot 9 the king of hearts gives away the edge about" in page
    assert "Put the king of hearts in slot 9 Best Yours Win 51% No winner 41% Loss 8% 2 more edges are as good" in page
    assert "Draw a card Win" in page
    assert "You have solved 1 of 1. Your streak is 1 day." in page.replace("&nbsp;", " ")


@pytest.mark.parametrize("edge", [RIGHT | {"card": "QD"}, WRONG | {"kind": "in_strip", "slots": [9, 3], "id": 1}])
def test_a_card_of_equal_use_is_as_right(client, edge):
    assert "Solved!" in answer(client, edge)


def test_a_wrong_answer_is_shown_beside_the_best(client):
    page = answer(client, RIGHT | {"card": "4H"})
    assert "Not the best edge Best was to switch the king of hearts into slot 9." in page
    assert "Put the four of hearts in slot 9 Yours Win" in page
    assert not Answer.objects.get().right


def test_every_legal_edge_can_be_answered_and_explained(ada):
    client = browser_of(ada)
    path = next_path(client)
    for edge, *_, right in STORED["outcomes"][::9]:
        Answer.objects.all().delete()
        page = answer(client, edge, path)
        assert ("Solved!" in page, page.count(" Yours ")) == (right, 1)


@pytest.mark.parametrize(
    "edge",
    [
        "",
        "draw",
        "[" * 10_000,
        '{"type": "resign"}',
        *map(
            json.dumps, (RIGHT | {"turn": 9}, RIGHT | {"card": "AS"}, RIGHT | {"slot": 11}, WRONG | {"kind": "target"})
        ),
        json.dumps(WRONG | {"kind": "in_strip", "slots": [9, 9]}),
    ],
    ids=lambda edge: edge[:70],
)
def test_what_is_no_edge_here_is_refused_and_makes_no_guest(client, edge):
    response = client.post(f"{next_path(client)}answer/", {"edge": edge})
    assert (response.status_code, response.text) == (400, "That is not an edge that can be taken in this puzzle.")
    assert not Player.objects.exists()


@pytest.mark.parametrize("number", [999, 10**30])
def test_a_puzzle_that_is_not_there(client, number):
    assert client.get(f"/daily/puzzles/{number}/").status_code == 404
    assert client.post(f"/daily/puzzles/{number}/answer/").status_code == 404


def test_the_first_answer_counts(client):
    path = next_path(client)
    answer(client, WRONG, path)
    assert "The first answer counts" not in answer(client, WRONG, path)
    page = answer(client, RIGHT, path)
    assert "The first answer counts" in page
    assert "Not the best edge" in page
    assert 'data-may="edge"' not in client.get(path).text


@pytest.mark.django_db(transaction=True)
def test_two_answers_at_once_are_one(ada):
    path = next_path(browser_of(ada))
    pages = together(*(partial(answer, browser_of(ada), edge, path) for edge in (RIGHT, WRONG)))
    assert ["Solved!" in page for page in pages] == [Answer.objects.get().right] * 2


def test_everybody_gets_the_days_puzzle_and_then_the_same_stock(ada, bob, set_time):
    def three(client):
        paths = []
        for _ in range(3):
            paths.append(next_path(client))
            answer(client)
        return paths

    first = three(browser_of(ada))
    assert len(set(first)) == 3
    assert first[0] == Puzzle.objects.get(date=date(2026, 3, 10)).get_absolute_url()
    found = Puzzle.objects.count()
    assert (three(browser_of(bob)), Puzzle.objects.count()) == (first, found)
    set_time(11, 0)
    assert next_path(browser_of(ada)) == Puzzle.objects.get(date=date(2026, 3, 11)).get_absolute_url()


def test_no_page_waits_for_the_search_and_many_begin_only_one(client, lane):
    assert client.get("/daily/").status_code == 200
    assert "Finding a puzzle" in client.get("/daily/puzzles/").text
    assert client.get("/daily/puzzles/", headers={"HX-Request": "true"}).status_code == 204
    assert len(lane.jobs) == 1
    lane.finish()
    found = client.get("/daily/puzzles/", headers={"HX-Request": "true"})
    assert found["HX-Redirect"] == Puzzle.objects.get().get_absolute_url()


def test_the_front_page_begins_no_search(client, lane):
    assert "Solve the puzzle" in client.get("/").text
    assert not lane.jobs


def test_the_next_is_sought_while_one_is_solved_and_is_of_another_kind(client, lane):
    client.get("/daily/")
    lane.finish()
    client.get(next_path(client))
    assert [job.args[1] for job, _ in lane.jobs] == [{"turns_target"}, {STORED["reason"]}]


def test_of_two_processes_that_find_the_days_puzzle_the_first_stands(client, lane):
    client.get("/daily/")
    cache.clear()
    client.get("/daily/")
    lane.finish(0)
    first = Puzzle.objects.get()
    lane.finish(1)
    assert Puzzle.objects.get() == first


def test_a_search_that_fails_is_begun_again_once_its_claim_lapses(client, lane, caplog):
    client.get("/daily/")
    lane.fail()
    assert "Cannot find a puzzle" in caplog.text
    assert "Finding a puzzle" in client.get("/daily/puzzles/").text
    assert len(lane.jobs) == 1
    cache.clear()
    client.get("/daily/puzzles/")
    lane.finish()
    assert next_path(client)


@pytest.mark.parametrize(("limit", "value"), [("NEW_PUZZLES_AN_HOUR", 1), ("MAX_PUZZLES", 2)])
def test_the_stock_grows_only_so_far(client, monkeypatch, set_time, limit, value):
    monkeypatch.setattr(stock, limit, value)
    answer(client), answer(client)
    refusal = client.get("/daily/puzzles/")
    assert refusal.status_code == 429
    assert "You have answered them all" in refusal.text
    assert Puzzle.objects.count() == 2
    set_time(11)
    assert "Solved!" in answer(client)


def test_a_streak_is_days_in_a_row_and_lasts_until_a_day_is_missed(ada, set_time):
    client, lengths = browser_of(ada), []
    for day, plays in ((10, 2), (11, 1), (12, 0), (13, 0), (14, 1)):
        set_time(day, 23, 59)
        for _ in range(plays):
            answer(client, WRONG)
        lengths.append(streak(ada, date(2026, 3, day)))
    assert lengths == [1, 2, 2, 0, 1]


def test_a_guest_who_only_answers_puzzles_keeps_their_streak(client, set_time):
    answer(client)
    Player.objects.update(date_joined="2026-03-01T00:00Z")
    set_time(11, 23)
    guests.clear_unused()
    answer(client)
    page = client.get("/daily/").text
    assert "2 days in a row" in words(page)
    assert "cardgames daily, 11 Mar 2026. Dash puzzle: solved. Streak: 2 days. http://testserver/daily/<" in page
