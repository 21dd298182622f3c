import re

import pytest
from django.contrib.auth import get_user
from django.db import transaction

from games.accounts import guest_names, guests, names
from games.accounts.models import HeldName, Player
from games.accounts.spelling import shape
from tests.support.matches import PASSWORD, make_player
from tests.support.names import refusal

pytestmark = pytest.mark.django_db


def offer(monkeypatch, *candidates):
    monkeypatch.setattr(guest_names, "candidates", lambda: iter(candidates))


def test_no_two_animals_look_alike_and_each_name_fits_the_limit():
    assert len(set(map(shape, guest_names.ANIMALS))) == len(guest_names.ANIMALS) == 100
    assert len(f"Guest {max(guest_names.ANIMALS, key=len)} ") + max(guest_names.DIGITS) == names.LONGEST


def test_names_come_shortest_first_without_unwelcome_numbers_and_nobody_can_copy_one():
    for _ in range(50):
        drawn = list(guest_names.candidates())
        assert [len(re.sub(r"\D", "", name)) for name in drawn] == sorted([0, 2, 3, 4, 5, 6] * 4)
        assert all(re.fullmatch(guest_names.PATTERN, name) for name in drawn)
        assert not [name for name in drawn if re.search("69|88|666", name)]
    for animal in guest_names.ANIMALS:
        assert {refusal(f"guest{gap}{animal.lower()}{end}") for gap in ("", "_") for end in ("", "10")} == {"guest"}


def test_a_number_is_added_once_the_bare_names_are_gone(monkeypatch):
    monkeypatch.setattr(guest_names, "ANIMALS", ["Otter"])
    first, second = guests.new_guest(), guests.new_guest()
    assert first.name == "Guest Otter"
    assert re.fullmatch(r"Guest Otter \d\d", second.name)


def test_losing_a_race_for_a_name_gives_the_next_one_and_spoils_no_transaction(monkeypatch):
    def another_request_comes_first(name):
        if name == "Guest Otter":
            make_player(name, kind="guest")

    offer(monkeypatch, "Guest Otter", "Guest Owl")
    monkeypatch.setattr(HeldName, "find", another_request_comes_first)
    with transaction.atomic():
        assert guests.new_guest().name == "Guest Owl"
        assert Player.objects.count() == 2


def test_a_name_that_a_moderator_took_away_is_kept_for_its_return(monkeypatch):
    offer(monkeypatch, "Guest Otter", "Guest Owl")
    guests.new_guest().lose_name()
    assert guests.new_guest().name == "Guest Owl"


def test_with_no_name_left_a_visitor_is_asked_to_sign_up(client, monkeypatch):
    offer(monkeypatch, make_player("Guest Otter", kind="guest").name)
    page = client.post("/play/speed/bot/", {"level": "easy"}, follow=True)
    assert "Sign up" in str(*page.context["messages"])
    assert get_user(client).is_anonymous


def test_a_guest_plays_under_the_name_and_frees_it_by_signing_up(client, monkeypatch):
    offer(monkeypatch, "Guest Otter")
    table = client.post("/play/speed/bot/", {"level": "easy"}).url
    assert "Guest Otter" in client.get(table).text
    for name, status in (("Guest Otter", 200), ("Guest_Otter", 200), ("Otter", 302)):
        assert client.post("/accounts/signup/", {"username": name, "password1": PASSWORD}).status_code == status
    assert "Guest Otter" not in client.get(table).text
    assert guests.new_guest().name == "Guest Otter"
