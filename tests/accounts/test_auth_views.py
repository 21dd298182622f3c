import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from games.accounts import auth_views, guests, limits
from games.accounts.models import Player
from games.accounts.passwords import reset_path
from tests.support.matches import PASSWORD, make_match, make_player
from tests.support.pages import log_in

pytestmark = pytest.mark.django_db

NEW = "a quite new password"


def sign_up(client, name, path="/accounts/signup/", **fields):
    return client.post(path, {"username": name, "password1": PASSWORD, **fields})


def test_sign_up_needs_no_email_and_leads_back_to_the_invitation(client):
    assert sign_up(client, " ada ", "/accounts/signup/?next=/matches/abc/").url == "/matches/abc/"
    assert (get_user(client).username, get_user(client).email) == ("ada", "")


@pytest.mark.parametrize("onward", ["https://elsewhere.example/", "//elsewhere.example", "/a\nb", "javascript:x"])
def test_sign_up_leads_nowhere_else(client, onward):
    assert sign_up(client, "ada", next=onward).url == "/"


def test_a_refused_sign_up_says_why_and_keeps_what_was_typed(client):
    page = sign_up(client, "ada", password1="password", email="ada@example.org").text
    assert "too common" in page
    assert 'value="ada@example.org"' in page
    assert not Player.objects.exists()


def test_losing_the_race_for_a_name_is_a_refusal(client, ada, monkeypatch):
    monkeypatch.setattr("games.accounts.models.Players.check_name", lambda players, name, owner: name)
    assert "just taken" in sign_up(client, "ADA").text


def test_sign_ups_are_limited_per_address(monkeypatch):
    monkeypatch.setattr(auth_views, "SIGNUPS_AN_HOUR", 2)
    assert [sign_up(Client(), name).status_code for name in ("ada", "bob", "eve")] == [302, 302, 429]
    assert sign_up(Client(REMOTE_ADDR="127.0.0.2"), "eve").status_code == 302


def test_a_guest_who_signs_up_keeps_their_matches(client):
    guest = make_player("Guest0000001", kind="guest")
    match = make_match(guest, "easy")
    client.force_login(guest)
    sign_up(client, "ada")
    assert get_user(client).is_person
    assert match.seats.get(number=0).name == get_user(client).username == "ada"


def test_guests_are_limited_and_cleared_away_if_they_never_played(rf, client, monkeypatch):
    long_ago = timezone.now() - timedelta(days=2)
    make_player("Guest0000001", kind="guest", date_joined=long_ago)
    played = make_player("Guest0000002", kind="guest", date_joined=long_ago)
    make_match(played, "easy")
    monkeypatch.setattr(guests, "GUESTS_AN_HOUR", 1)

    def visit():
        request = rf.post("/")
        request.session, request.user = Client().session, get_user(Client())
        return guests.player_or_new_guest(request)

    new = visit()
    assert set(Player.objects.all()) == {played, new}
    with pytest.raises(guests.TooManyGuests):
        visit()


def test_one_ipv6_customer_is_one_address(rf):
    first, second, other = (
        limits.address(rf.get("/", REMOTE_ADDR=ip)) for ip in ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1")
    )
    assert first == second != other


@pytest.mark.parametrize(("name", "typed"), [("Ada", " aDA "), ("Ярослав", "ЯРОСЛАВ")])
def test_logging_in_ignores_case(client, name, typed):
    player = make_player(name)
    log_in(client, typed)
    assert get_user(client) == player


def test_wrong_passwords_lock_that_address_out_but_not_the_owner(client, ada):
    for name in ("ada", "ADA", "Ada", "aDa", "adA"):
        assert "do not match" in log_in(client, name, "wrong").text
    for _ in range(40):
        assert "Too many" in log_in(client, "ada").text
    assert log_in(client, "ada", REMOTE_ADDR="127.0.0.2").status_code == 302


def test_guesses_from_many_addresses_are_limited_too(client, ada):
    for number in range(30):
        log_in(client, "ada", "wrong", REMOTE_ADDR=f"127.0.1.{number}")
    assert "Too many" in log_in(client, "ada").text


def test_right_passwords_do_not_count(ada):
    assert {log_in(Client(), "ada").status_code for _ in range(8)} == {302}


def test_reset_by_mail(client, settings, mailoutbox):
    settings.EMAIL_URL = "smtp://localhost"
    make_player("ada", email="ada@example.org")
    for address in ("nobody@example.org", "ADA@example.org"):
        assert client.post("/accounts/reset/", {"email": address}).status_code == 302
    (mail,) = mailoutbox
    form = client.get(re.search(r"http://\S+", mail.body)[0]).url
    client.post(form, {"new_password1": NEW, "new_password2": NEW})
    assert log_in(client, "ada", NEW).status_code == 302


def test_with_no_mail_server_the_reset_page_points_to_a_moderator(client, mailoutbox):
    make_player("ada", email="ada@example.org")
    assert "Ask a moderator" in client.post("/accounts/reset/", {"email": "ada@example.org"}).text
    assert not mailoutbox


def test_a_reset_link_works_once(client, ada):
    link = reset_path(ada)
    client.post(client.get(link).url, {"new_password1": NEW, "new_password2": NEW})
    assert Player.objects.get().check_password(NEW)
    assert "has been used" in Client().get(link).text
