"""Finding a tournament by its code."""

import pytest
from django.test import Client

from games.tournaments import codes, services
from games.tournaments.models import Tournament
from tests.support.tournaments import make_tournament


@pytest.fixture
def tournament(ada):
    return make_tournament(ada, code="120934")


def phone(address="10.0.0.1"):
    client = Client(REMOTE_ADDR=address)
    client.get("/join/")
    return client


def type_in(client, code):
    return client.get("/join/", {"code": code})


@pytest.mark.parametrize(
    "typed",
    ["120934", " 120 934 ", "12-09-34", "120\u2013934.", "\u200f١٢٠٩٣٤", "१२०९३४", "１２０９３４", "一二〇九三四"],
)
def test_a_code_is_read_however_it_is_typed(client, tournament, typed):
    assert type_in(client, typed).url == client.get(f"/join/{typed}/").url == tournament.get_absolute_url()


@pytest.mark.parametrize(
    "typed", ["12093", "1209345", "120934x", "12093½", "12093万", "\0", "<b>", "120934" + " " * 99]
)
def test_what_is_no_code_is_said_to_be_none_and_kept(client, tournament, typed):
    answer = type_in(client, typed)
    assert (answer.status_code, answer.context["typed_code"]) == (400, typed[:60])
    assert "six digits and no letters" in answer.text
    assert 'value="<b>' not in answer.text


def test_a_code_ends_with_its_tournament_or_when_that_is_taken_down(client, tournament):
    Tournament.objects.update(taken_down=True)
    assert type_in(client, "120934").status_code == 404
    Tournament.objects.update(taken_down=False)
    services.end(tournament)
    assert "No tournament has that code now" in type_in(client, "120934").text


def test_a_guesser_learns_nothing_past_the_limit_however_many_browsers_they_have(tournament, monkeypatch):
    monkeypatch.setattr(codes, "WRONG_AN_ADDRESS", 3)
    assert [type_in(phone(), "111111").status_code for _ in range(4)] == [404, 404, 404, 429]
    assert type_in(phone(), "120934").status_code == 429
    assert type_in(phone("10.0.0.2"), "120934").status_code == 302
    Tournament.objects.update(listed=True)
    assert type_in(phone(), "120934").status_code == 302


def test_right_codes_are_not_counted_and_one_pupil_cannot_use_up_the_others_tries(tournament, monkeypatch):
    monkeypatch.setattr(codes, "WRONG_AN_ADDRESS", 12)
    joker, pupil = phone(), phone()
    assert [type_in(joker, "111111").status_code for _ in range(20)] == [404] * 10 + [429] * 10
    assert [type_in(pupil, "120934").status_code for _ in range(20)] == [302] * 20
