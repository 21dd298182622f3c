"""What stays behind when an account is deleted."""

from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from games.accounts import cleanup, held_names
from games.accounts.models import HeldName, Player
from games.accounts.personal_data import delete_account
from games.moderation.models import Sanction
from tests.support.matches import PASSWORD, make_player
from tests.support.moderation import done, make_moderator
from tests.support.names import refusal
from tests.support.pages import browser_of
from tests.support.races import together

pytestmark = pytest.mark.django_db


def days_pass(days):
    HeldName.objects.update(until=F("until") - timedelta(days=days))
    Player.objects.update(suspended_until=F("suspended_until") - timedelta(days=days))


def suspend(player, days):
    Player.objects.filter(pk=player.pk).update(suspended_until=timezone.now() + timedelta(days=days))


def administrator(name):
    return make_player(name, is_staff=True, is_superuser=True)


def leave(player):
    return partial(browser_of(player).post, "/accounts/delete/", {"password": PASSWORD})


@pytest.mark.parametrize("spellings", [("Bill", "bILL", "Bi1l", "Biاا"), ("Виктор", "вИКТОР", "Bиктop")])
def test_a_deleted_name_and_its_lookalikes_are_held_for_30_days_and_then_forgotten(spellings):
    leave(make_player(spellings[0]))()
    days_pass(29)
    cleanup.clear_expired()
    assert {refusal(name) for name in spellings} == {"held"}
    assert "not free yet" in Client().post("/accounts/signup/", {"username": spellings[0], "password1": PASSWORD}).text
    days_pass(1)
    assert {refusal(name) for name in spellings} == {None}
    cleanup.clear_expired()
    assert not HeldName.objects.exists()


def test_a_held_name_cannot_be_read_without_the_secret_key(settings):
    delete_account(make_player("wanda"))
    assert refusal("wanda") == "held"
    assert "wanda" not in str([*Player.objects.values(), *HeldName.objects.values()])
    settings.SECRET_KEY = "another"
    assert refusal("wanda") is None


@pytest.mark.parametrize(("suspended_for", "held_for"), [(7, 30), (365, 365)])
def test_a_suspended_name_is_held_for_as_long_as_the_suspension(ada, suspended_for, held_for):
    # Behind the back of `ada`, as when a moderator acts while the form is being checked.
    suspend(ada, suspended_for)
    delete_account(ada)
    days_pass(held_for - 1)
    cleanup.clear_expired()
    assert refusal("ADA") == "held"
    days_pass(1)
    assert refusal("ADA") is None


def test_names_taken_away_outlast_the_account_until_each_is_lifted(ada):
    ada.lose_name(1)
    browser_of(ada).post("/accounts/name/", {"username": "grace"})
    assert (refusal("ada"), refusal("grace")) == ("barred", "taken")
    ada.refresh_from_db()
    ada.lose_name(2)
    delete_account(ada)
    held_names.release(ada, 2)
    assert (refusal("ada"), refusal("grace")) == ("barred", "held")
    days_pass(3000)
    cleanup.clear_expired()
    assert (refusal("аdа"), refusal("grace")) == ("barred", None)
    held_names.release(ada, 1)
    assert refusal("ada") is None


def test_the_last_administrator_cannot_leave():
    boss, deputy = administrator("boss"), administrator("deputy")
    make_player("mia", is_staff=True)
    suspend(deputy, 1)
    assert "last administrator" in browser_of(boss).get("/accounts/delete/").text
    assert "last administrator" in leave(boss)().text
    assert Player.objects.get(pk=boss.pk).is_active
    assert not HeldName.objects.exists()
    days_pass(1)
    assert leave(boss)().status_code == 302
    assert "last administrator" in leave(deputy)().text


@pytest.mark.django_db(transaction=True)
def test_of_administrators_who_leave_at_once_one_stays():
    answers = together(*(leave(administrator(name)) for name in ("boss", "deputy", "third")))
    assert sorted(answer.status_code for answer in answers) == [200, 302, 302]
    assert Player.objects.filter(is_superuser=True, is_active=True).count() == 1


@pytest.mark.parametrize(("sanction", "why"), [("suspend", "held"), ("rename", "barred")])
def test_a_moderator_who_lifts_a_deleted_accounts_ban_frees_its_name(ada, sanction, why):
    done(mia := make_moderator("mia"), ada, sanction, suspend="good")
    delete_account(ada)
    days_pass(31)
    assert refusal("ada") == why
    done(mia, Sanction.objects.get(), "lift")
    assert refusal("ada") is None
