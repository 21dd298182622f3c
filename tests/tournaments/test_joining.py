"""Joining from a browser, with a nickname."""

from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from games.accounts import guests, nicknames
from games.accounts.models import Player
from games.moderation import former_names
from games.tournaments import codes, entries, services
from tests.support.races import together
from tests.support.tournaments import direct, make_tournament

SIGN_UP = {"password1": "a fine passphrase"}


@pytest.fixture
def tournament(ada):
    return make_tournament(ada)


def join(tournament, nickname, client=None):
    client = client or Client()
    client.answer = client.post(f"{tournament.get_absolute_url()}join/", {"nickname": nickname})
    return client


def names_in(tournament):
    return [entrant.player.name for entrant in tournament.entrants.order_by("pk")]


def the_guests():
    return Player.objects.filter(kind="guest")


def test_a_visitor_becomes_a_guest_with_their_nickname_and_keeps_both_on_signing_up(tournament):
    emma = join(tournament, " Emma ")
    assert (emma.answer.url, names_in(tournament)) == (tournament.get_absolute_url(), ["Emma"])
    assert "You are in!" in emma.get(emma.answer.url).text
    assert 'value="Emma"' in emma.get("/accounts/signup/").text
    emma.post("/accounts/signup/", {"username": "Emma", **SIGN_UP})
    assert tournament.entrants.get().player.is_person


@pytest.mark.parametrize(
    ("typed", "said", "suggested"),
    [
        ("EMMA", "That name is taken", "EMMA3"),
        ("Emma2", "That name is taken", "Emma3"),
        ("Émma", "looks too much like Emma", "Émma3"),
        ("Emma B.", "letters and digits", "Emma_B"),
        ("Emma 😀", "letters and digits", "Emma3"),
        ("<b>Zoe", "letters and digits", "b_Zoe"),
        ("z" * 21, "2 to 20 characters", "z" * 20),
        ("", "2 to 20 characters", ""),
        ("admin", "staff", ""),
        ("Guest Otter", "letters and digits", ""),
        ("a\0b", "Null characters", ""),
    ],
)
def test_a_refused_nickname_is_kept_and_explained_and_makes_no_guest(tournament, typed, said, suggested):
    join(tournament, "Emma"), join(tournament, "Emma2")
    client = join(tournament, typed)
    assert said in client.answer.text
    assert "<b>Zoe" not in client.answer.text
    assert (client.answer.context["form"]["nickname"].value(), client.answer.context["suggestion"]) == (
        typed,
        suggested,
    )
    assert (the_guests().count(), "_auth_user_id" in client.session) == (2, False)
    if suggested:
        join(tournament, suggested, client)
        assert names_in(tournament)[-1] == suggested


def test_a_tournament_that_refuses_makes_no_guest_and_renames_none(tournament):
    emma = join(make_tournament(tournament.organiser), "Emma")
    services.end(tournament)
    for client in (join(tournament, "Zoe"), join(tournament, "Mia", emma)):
        assert "has ended" in client.get(client.answer.url).text
    assert [guest.name for guest in the_guests()] == ["Emma"]


def test_two_presses_that_leave_together_make_one_entrant(tournament):
    first, second = Client(), Client()
    first.get(tournament.get_absolute_url())
    second.cookies["csrftoken"] = first.cookies["csrftoken"].value
    for client in (first, second, first):
        assert join(tournament, "Emma", client).answer.status_code == 302
    assert names_in(tournament) == ["Emma"]
    assert first.session["_auth_user_id"] == second.session["_auth_user_id"] == str(the_guests().get().pk)


@pytest.mark.django_db(transaction=True)
def test_at_the_same_moment_one_browser_makes_one_guest_and_one_nickname_goes_to_one_visitor(tournament):
    tabs = [Client(), Client()]
    for tab in tabs:
        tab.cookies["csrftoken"] = "a" * 32
    together(*(partial(join, tournament, "Emma", tab) for tab in tabs))
    assert [tab.answer.status_code for tab in tabs] == [302, 302]
    rivals = together(*(partial(join, one, "Zoe") for one in (tournament, make_tournament(tournament.organiser))))
    assert sorted(rival.answer.status_code for rival in rivals) == [200, 302]
    assert sorted(the_guests().values_list("username", "entries__status")) == [("Emma", "active"), ("Zoe", "active")]


def test_a_tab_from_before_joining_is_reloaded_so_that_it_is_taken_to_matches(tournament):
    client, address = Client(), f"{tournament.get_absolute_url()}entry/?outside"
    assert address in client.get(tournament.get_absolute_url()).text
    assert "HX-Refresh" not in client.get(address)
    assert "HX-Refresh" in join(tournament, "Emma", client).get(address)
    assert address not in client.get(tournament.get_absolute_url()).text


def test_a_guest_keeps_their_name_or_picks_one_and_stays_the_same_player(client, tournament):
    client.force_login(guest := guests.new_guest())
    join(tournament, "", client)
    join(tournament, "Other", client)
    assert names_in(tournament) == [guest.name]
    client.post(f"{tournament.get_absolute_url()}leave/")
    join(tournament, "Emma", client)
    assert names_in(tournament) == ["Emma"]
    assert former_names.ever_named(guest.name) == [guest] == [tournament.entrants.get().player]


def test_a_nickname_cannot_be_changed_without_end(tournament, monkeypatch):
    monkeypatch.setattr(nicknames, "CHANGES_AN_HOUR", 1)
    client = Client()
    for name in ("Emma", "Zoe", "Mia"):
        client.post(f"{tournament.get_absolute_url()}leave/")
        join(tournament, name, client)
    assert "too often" in client.answer.text
    join(tournament, "Zoe", client)
    assert names_in(tournament) == ["Zoe"]


def test_an_account_and_a_guest_whom_a_moderator_renamed_pick_no_nickname(client, tournament, bob):
    rude = join(make_tournament(bob), "Rude")
    (guest := the_guests().get()).lose_name()
    client.force_login(bob)
    for who in (rude, client):
        assert 'name="nickname"' not in who.get(tournament.get_absolute_url()).text
        join(tournament, "Ruder", who)
    assert names_in(tournament) == [guest.name, "bob"]
    refused = join(tournament, "Rude").answer
    assert ("out of use" in refused.text, refused.context["suggestion"]) == (True, "")


def test_a_nickname_is_free_once_its_guest_has_been_away_for_30_days(tournament):
    away, regular = join(tournament, "Emma"), join(tournament, "Zoe")
    the_guests().update(last_login=timezone.now() - timedelta(days=31))
    regular.get("/")
    assert "is taken" in join(tournament, "Zoe").answer.text
    assert names_in(tournament) == ["Emma", "Zoe"]
    join(tournament, "Émma")
    renamed, *others = names_in(tournament)
    assert (renamed[:6], others) == ("Guest ", ["Zoe", "Émma"])
    assert renamed in away.get("/").text


def test_a_guest_who_waits_for_a_tournament_is_not_cleared_away(tournament):
    join(tournament, "Emma"), join(tournament, "Zoe").post(f"{tournament.get_absolute_url()}leave/")
    the_guests().update(date_joined=timezone.now() - timedelta(days=2))
    guests.clear_unused()
    assert [guest.name for guest in the_guests()] == ["Emma"]


def test_a_rated_one_leads_to_signing_up_and_back(client, ada):
    rated = make_tournament(ada, rated=True)
    address = rated.get_absolute_url()
    assert f"/accounts/signup/?next={address}" in client.get(f"{address}entry/").text
    join(rated, "Emma", client)
    assert not the_guests()
    assert client.post("/accounts/signup/", {"username": "Emma", "next": address, **SIGN_UP}).url == address
    assert "Join as <bdi>Emma" in client.get(address).text
    join(rated, "", client)
    assert names_in(rated) == ["Emma"]


def test_three_classes_behind_one_address_all_get_in_and_are_paired_despite_their_typos(ada):
    for lesson in "abc":
        tournament = make_tournament(ada)
        for pupil in range(30):
            client = Client()
            client.get("/join/")
            assert [client.get("/join/000000/").status_code for _ in range(2)] == [404, 404]
            assert client.get(f"/join/{tournament.code}/").url == tournament.get_absolute_url()
            assert join(tournament, f"pupil{lesson}{pupil + 200}", client).answer.status_code == 302
        services.start(tournament)
        assert len(direct(tournament)) == 15


def test_a_code_that_was_shown_at_an_address_works_there_whatever_else_was_tried(client, tournament, monkeypatch):
    monkeypatch.setattr(codes, "WRONG_AN_ADDRESS", 0)
    monkeypatch.setattr(codes, "WRONG_AT_MOST", 2)
    assert client.get(f"/join/{tournament.code}/").status_code == 429
    Client().get(tournament.get_absolute_url())
    assert client.get(f"/join/{tournament.code}/").status_code == 302
    assert Client(REMOTE_ADDR="10.0.0.2").get(f"/join/{tournament.code}/").status_code == 429
    client.get("/join/000000/")
    assert client.get(f"/join/{tournament.code}/").status_code == 429


def test_past_the_limit_on_guests_the_nickname_is_kept(tournament, monkeypatch):
    monkeypatch.setattr(guests, "GUESTS_AN_HOUR", 0)
    answer = join(tournament, "Emma").answer
    assert "Too many guests" in answer.text
    assert 'value="Emma"' in answer.text


def test_a_removed_guest_does_not_get_back_in_under_another_nickname(tournament):
    rude = join(tournament, "Rude")
    entries.remove(tournament, the_guests().get())
    join(tournament, "Sweet", rude)
    assert [(one.player.name, one.status) for one in tournament.entrants.all()] == [("Rude", "removed")]


def test_a_guest_who_logs_in_to_an_account_is_not_left_to_hold_the_others_up(tournament, bob):
    bob.set_password("a fine passphrase")
    bob.save()
    emma = join(tournament, "Emma")
    join(running := make_tournament(tournament.organiser, started=True), "Emma", emma)
    emma.post("/accounts/login/", {"username": "bob", "password": "a fine passphrase"})
    assert (names_in(tournament), running.entrants.get().status) == ([], "withdrawn")
    join(running, "", emma)
    assert names_in(running) == ["Emma", "bob"]
