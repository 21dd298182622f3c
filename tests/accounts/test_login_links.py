"""Logging in by a slip."""

from datetime import timedelta
from functools import partial

import pytest
from django.contrib.auth import get_user
from django.utils import timezone

from games import hooks
from games.accounts import cleanup, login_links
from games.accounts.models import LoginLink, Player, Pupil, Sheet
from games.moderation.templatetags.moderation import admin_page
from tests.support.configuration import configure
from tests.support.invitations import links_on, print_sheet, renewal
from tests.support.pages import browser_of, log_in
from tests.support.races import together
from tests.support.server import PASSWORD


@pytest.fixture
def links(teacher):
    return print_sheet(teacher, "Annika\nBen")


def who(client):
    return get_user(client).username


def press(teacher, form):
    return teacher.post(admin_page(Sheet.objects.get()), form)


def refused(link, said):
    client = browser_of()
    answers = [client.get(link), client.post(link)]
    return all(answer.status_code == 410 and said in answer.text for answer in answers) and not who(client)


@pytest.mark.parametrize("private", [False, True])
def test_a_link_works_once_and_only_for_a_post(client, links, settings, private):
    settings.PRIVATE = private
    configure(sign_up="closed")
    client.head(links[0])
    page = client.get(links[0].rstrip("/"), follow=True)
    assert (page["Referrer-Policy"], "no-store" in page["Cache-Control"]) == ("strict-origin", True)
    assert ("Annika" in page.text, f"next={links[0]}" in page.text, who(client)) == (False, False, "")
    welcome = client.post(links[0], {"next": "/replays/"}, follow=True).text
    assert (who(client), 'href="/replays/">Not now' in welcome) == ("Annika", True)
    assert refused(links[0], "has been used")
    assert client.get(links[0]).url == client.post(links[0]).url == "/"


def test_a_code_can_be_typed_in_any_way(client, links):
    code = links[0].split("/")[2]
    typo = client.post("/in/", {"code": code[:-1]})
    assert (typo.status_code, f'value="{code[:-1]}"' in typo.text) == (404, True)
    client.post("/in/", {"code": code.upper().replace("-", " ")})
    assert who(client) == "Annika"


def test_a_browser_that_lost_the_answer_may_try_again_for_a_while(client, links):
    client.get(links[0])
    cookie = client.cookies["csrftoken"].value

    def unanswered():
        same = browser_of()
        same.cookies["csrftoken"] = cookie
        return same.post(links[0]).status_code

    client.post(links[0])
    assert unanswered() == 302
    # The next person at this browser cannot go back to it.
    client.post("/accounts/logout/")
    assert client.post(links[0]).status_code == 410
    LoginLink.objects.update(used_at=timezone.now() - login_links.SECOND_TRY_WITHIN)
    assert unanswered() == 410


@pytest.mark.django_db(transaction=True)
def test_of_several_browsers_one_gets_in(links):
    answers = together(*(partial(browser_of().post, links[0]) for _ in range(4)))
    assert sorted(answer.status_code for answer in answers) == [302, 410, 410, 410]


def test_a_link_replaces_the_login(links, monkeypatch):
    guest, calls = Player.objects.create_user("Guest Otter", kind="guest"), []
    monkeypatch.setattr(hooks, "call", lambda *call: calls.append(call))
    client = browser_of(guest)
    for link, name in zip(links, ("Annika", "Ben"), strict=True):
        session = client.session.session_key
        client.post(link)
        assert (who(client), client.session.exists(session)) == (name, False)
    assert calls == [(hooks.GUEST_LEFT_BEHIND, guest)]


def test_new_slips_replace_the_old_for_one_or_for_all(teacher, links):
    (new,) = links_on(press(teacher, renewal(Pupil.objects.first().pk)))
    assert refused(links[0], "replaced")
    assert browser_of().get(links[1]).status_code == 200
    browser_of().post(new)
    (for_ben,) = links_on(press(teacher, renewal("absent")))
    both = links_on(press(teacher, renewal("all")))
    assert refused(for_ben, "replaced")
    press(teacher, {"withdraw": "all"})
    assert [refused(link, "withdrawn") for link in both] == [True, True]


def test_a_link_expires_and_is_later_forgotten(links):
    LoginLink.objects.update(expires_at=timezone.now())
    cleanup.clear_expired()
    assert refused(links[0], "expired")
    LoginLink.objects.update(expires_at=timezone.now() - timedelta(days=31))
    cleanup.clear_expired()
    assert not LoginLink.objects.exists()


def test_no_link_leads_to_somebody_who_has_become_staff(teacher, links):
    Player.objects.named("Annika").update(is_staff=True)
    assert refused(links[0], "withdrawn")
    assert links_on(press(teacher, renewal(Pupil.objects.first().pk))) == []


def test_guessing_is_limited_and_shuts_out_nobody_else(client, links, monkeypatch):
    monkeypatch.setattr(login_links, "GUESSES_AN_ADDRESS", 12)
    guess = f"{links[0][:9]}2222-2222/"
    statuses = [client.get(guess, REMOTE_ADDR=f"10.0.0.{host}").status_code for host in range(11)]
    assert statuses == [404] * 10 + [429]
    assert client.post(links[0]).status_code == 429
    assert [client.post("/in/", {"code": "nonsense"}).status_code for _ in range(13)] == [404] * 12 + [429]
    assert {client.get(links[1]).status_code for _ in range(15)} == {200}
    assert client.post(links[1]).status_code == 302


def test_a_pupil_chooses_a_password_and_a_new_link_replaces_a_forgotten_one(client, teacher, links, monkeypatch):
    def choose(password):
        return client.post("/accounts/password/", {"new_password": password, "next": "/replays/"})

    assert log_in(client, "Annika", "!").status_code == 200
    client.post(links[0])
    assert choose(PASSWORD).url == "/replays/"
    assert choose("another long phrase").status_code == 200
    assert log_in(browser_of(), "annika").status_code == 302

    client.post(links_on(press(teacher, renewal("all")))[0])
    spare = links_on(press(teacher, renewal("all")))[0]
    with monkeypatch.context() as an_hour_later:
        an_hour_later.setattr(login_links, "NEW_PASSWORD_WITHIN", timedelta(0))
        assert choose("another long phrase").status_code == 200
    assert choose("another long phrase").status_code == 302
    assert refused(spare, "withdrawn")


def test_the_account_pages_work_without_a_password(client, links, settings, mailoutbox):
    settings.EMAIL_URL = "smtp://mail.example"
    client.post(links[0])
    client.post("/accounts/email/", {"email": "ann@x.example"})
    browser_of().post("/accounts/reset/", {"email": "ann@x.example"})
    assert [mail.to for mail in mailoutbox] == [["ann@x.example"]]
    data = client.get("/accounts/data.json").json()
    assert (data["login_sheet"], data["login_links"][0]["state"]) == ([{"title": "7b", "name": "Annika"}], "used")
    assert 'type="password"' not in client.get("/accounts/delete/").text
    assert client.post("/accounts/delete/").url == "/"
    assert (Pupil.objects.get().name, LoginLink.objects.get().player.name) == ("Ben", "Ben")
