import re
import socketserver
from threading import Thread

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.test import Client
from django.utils.http import urlsafe_base64_encode

from games.accounts import passwords
from games.accounts.forms import ResetForm
from games.accounts.models import Player
from tests.support.matches import PASSWORD, make_player
from tests.support.pages import log_in

NEW = "a quite new password"


@pytest.fixture
def ada(db, settings):
    settings.EMAIL_URL = "smtp://localhost"
    return make_player("ada", email="ada@example.org")


class MailServer(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 Hello\r\n")
        for line in self.rfile:
            command = line[:4].upper().decode()
            if command == self.server.refuses:
                self.wfile.write(b"550 No\r\n")
                continue
            if command == "DATA":
                self.wfile.write(b"354 Go on\r\n")
                self.server.received.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"221 Bye\r\n" if command == "QUIT" else b"250 Fine\r\n")


@pytest.fixture
def mail_server(settings):
    with socketserver.TCPServer(("127.0.0.1", 0), MailServer) as server:
        server.refuses, server.received = None, []
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def ask(email="ada@example.org"):
    """What the page then says."""
    page = Client().post("/accounts/reset/", {"email": email}, follow=True).text
    return re.search(r'class="(?:notice success|errorlist)[^>]*>(?:<li>)?([^<]+)', page)[1]


def works(link):
    return "new_password1" in Client().get(link, follow=True).text


def reset(client, link):
    assert client.post(client.get(link).url, {"new_password1": NEW, "new_password2": NEW}).status_code == 302


def test_a_reset_clears_the_lock_out_at_every_address(client, ada):
    for number in range(30):
        log_in(client, "ada", "wrong", REMOTE_ADDR=f"127.0.0.{number // 5 + 1}")
    assert "Too many" in log_in(client, "ada", PASSWORD).text
    reset(Client(), passwords.reset_path(ada))
    assert {log_in(Client(), "ada", NEW, REMOTE_ADDR=f"127.0.0.{number}").status_code for number in (1, 2, 9)} == {302}


def test_a_reset_gets_its_owner_past_a_locked_address_but_buys_no_guesses_at_others(client, ada, bob, monkeypatch):
    monkeypatch.setattr(passwords, "GUESSES_AN_ADDRESS", 2)
    for name in ("one", "two"):
        log_in(client, name, "wrong")
    reset(client, passwords.reset_path(ada))
    assert "Too many" in log_in(client, "bob", PASSWORD).text
    assert log_in(client, "ada", NEW).status_code == 302


def test_lookalikes_of_a_name_that_was_taken_away_share_its_guesses(client, ada):
    ada.lose_name()
    for name in ("ada", "аda", "adа", "аdа", "áda"):
        assert "do not match" in log_in(client, name, "wrong").text
    assert "Too many" in log_in(client, "adá", "wrong").text


def test_only_the_newest_link_works_whoever_made_it(client, ada, mailoutbox):
    def mailed():
        ask()
        return re.search(r"http://\S+", mailoutbox[-1].body)[0]

    def made():
        return passwords.reset_path(Player.objects.get())

    links = []
    for make in (mailed, mailed, made, made, mailed):
        links.append(make())
        assert [works(link) for link in links] == [False] * (len(links) - 1) + [True]


def test_a_form_that_an_older_link_opened_stops_working_too(client, ada):
    form = client.get(passwords.reset_path(ada)).url
    passwords.reset_path(ada)
    assert "a newer one" in client.post(form, {"new_password1": NEW, "new_password2": NEW}).text
    assert Player.objects.get().check_password(PASSWORD)


def test_a_link_from_before_links_replaced_each_other_works_until_the_next(ada):
    link = f"/accounts/reset/{urlsafe_base64_encode(b'%d' % ada.pk)}/{default_token_generator.make_token(ada)}/"
    assert works(link)
    passwords.reset_path(ada)
    assert not works(link)


def test_a_reset_undoes_nothing_that_happened_meanwhile(ada):
    form = ResetForm(ada, {"new_password1": NEW, "new_password2": NEW})
    assert form.is_valid()
    Player.objects.get().lose_name()
    form.save()
    assert Player.objects.get().must_rename
    assert Player.objects.get().check_password(NEW)


def test_mail_goes_only_to_an_account_and_the_page_does_not_tell(ada, mail_server):
    assert ask() == ask("nobody@example.org") == ask("nobody@bücher.example")
    (message,) = mail_server.received
    assert "To: ada@example.org" in message
    assert works(re.search(r"http://\S+", message)[0])


@pytest.mark.parametrize("refused", ["connection", "MAIL", "RCPT", "DATA"])
def test_a_failed_mail_promises_nothing_gives_nobody_away_and_costs_no_link(ada, mail_server, caplog, refused):
    older = passwords.reset_path(ada)
    mail_server.refuses = refused
    if refused == "connection":
        mail_server.shutdown()
        mail_server.server_close()
    said = ask()
    assert said == ask("nobody@example.org")
    assert ("ask a moderator if nothing comes" if refused == "DATA" else "could not send") in said
    assert "on its way" not in said
    assert "Could not mail" in caplog.text
    assert works(older)


def test_failures_do_not_use_up_a_mailboxs_allowance(ada, mail_server):
    mail_server.refuses = "MAIL"
    for _ in range(4):
        assert "could not send" in ask()
    mail_server.refuses = None
    assert ["Too many" in ask() for _ in range(4)] == [False, False, False, True]
    assert len(mail_server.received) == 3
