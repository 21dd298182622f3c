"""Turning mail on, confirming the address, and stopping it."""

import re

import pytest
from django.test import Client

from games.accounts.models import Player
from games.correspondence import consent
from games.correspondence.models import Consent
from tests.support.correspondence import give_consent, pass_time
from tests.support.matches import make_player
from tests.support.pages import browser_of, seen


def switch(player, wish, **fields):
    return browser_of(player).post("/turns/mail/", {"mail": wish, **fields}, follow=True)


def link(mail, kind):
    return re.search(rf"http://testserver(/\S+/{kind}/)", mail.get_content())[1]


def test_without_a_mail_server_nothing_is_offered(ada):
    assert "turn-mail" not in seen("/accounts/", ada)
    assert switch(ada, "on").status_code == 404


def test_mail_is_off_until_the_address_has_said_yes(sink, ada):
    assert 'data-mail="off"' in seen("/accounts/", ada)
    page = switch(ada, "on").text
    assert 'data-mail="asked"' in page
    assert Consent.objects.get().key not in page
    (mail,) = sink.received
    assert mail["To"] == "ada@example.org"
    assert "Yes, mail me" in seen(link(mail, "confirm"))
    assert consent.state(ada) == "asked"
    assert "Mail is on" in Client().post(link(mail, "confirm"), follow=True).text
    assert consent.state(ada) == "on"


def test_off_and_on_again_needs_no_second_yes(sink, ada):
    give_consent(ada)
    assert 'data-mail="off"' in switch(ada, "off").text
    assert 'data-mail="on"' in switch(ada, "on").text
    assert sink.received == []


def test_a_link_to_confirm_lapses(sink, ada):
    switch(ada, "on")
    pass_time(days=4)
    assert Client().post(link(sink.received[0], "confirm")).status_code == 404
    assert consent.state(ada) == "off"


def test_a_new_address_must_say_yes_itself(sink, ada):
    switch(ada, "on")
    old = link(sink.received[0], "confirm")
    Client().post(old)
    ada.email = "another@example.org"
    ada.save()
    assert "They stopped when your address changed." in seen("/accounts/", ada)
    switch(ada, "on")
    assert Client().post(old).status_code == 404
    assert consent.state(ada) == "asked"
    assert sink.received[1]["To"] == "another@example.org"


def test_one_click_stops_it_with_no_login_and_a_get_does_not(sink, ada):
    path, client = f"/turns/mail/{give_consent(ada).key}/stop/", Client(enforce_csrf_checks=True)
    assert "Stop the mails?" in client.get(path).text
    assert consent.state(ada) == "on"
    for _ in range(2):
        assert "The mails are stopped" in client.post(path, {"List-Unsubscribe": "One-Click"}).text
    assert client.post("/turns/mail/cut-short/stop/").status_code == 404
    # The account cannot overrule the mailbox.
    assert 'data-mail="asked"' in switch(ada, "on").text


def test_a_stranger_cannot_fill_a_mailbox_with_requests(sink, db):
    for number in range(5):
        page = switch(make_player(f"pest{'abcde'[number]}", email="victim@example.org"), "on").text
    assert len(sink.received) == consent.ASKS_A_MAILBOX_A_DAY
    assert "enough links for one day" in page


def test_a_mail_server_that_refuses_is_reported_and_uses_up_no_try(sink, ada):
    sink.answers["MAIL"] = 451
    for _ in range(6):
        assert "could not send mail" in switch(ada, "on").text
    assert consent.state(ada) == "off"
    sink.answers.clear()
    assert 'data-mail="asked"' in switch(ada, "on").text


def test_it_needs_an_account_an_address_and_a_wish(sink, ada, bob):
    guest = make_player("Guest Otter", kind=Player.Kind.GUEST)
    assert switch(guest, "on").redirect_chain[0][0].startswith("/accounts/signup/")
    assert "Add an e-mail address to your account first." in switch(bob, "on").text
    assert switch(ada, "perhaps").status_code == 400
    assert sink.received == []


@pytest.mark.parametrize(("back", "expected"), [("/ladder/", "/ladder/"), ("//example.org/", "/accounts/")])
def test_it_leads_back_only_within_the_site(sink, ada, back, expected):
    assert browser_of(ada).post("/turns/mail/", {"mail": "off", "next": back}).url == expected
