import email
import email.policy
from html import escape

import pytest
from django.core import mail
from django.template.loader import render_to_string

from games.configuration.models import SiteSettings
from tests.support.configuration import configure
from tests.support.matches import make_player

pytestmark = pytest.mark.django_db

NAMES = ['<i>"A", B\\ & C</i>', "王" * 40, "Zoë's <a@b.c>; (club)", "🂡" * 40]


def as_received(message):
    return email.message_from_bytes(message.message().as_bytes(linesep="\r\n"), policy=email.policy.default)


@pytest.mark.parametrize("path", ["/", "/rules/speed/", "/accounts/login/", "/nowhere/"])
def test_a_page_has_the_name_as_text_and_not_the_old_one(client, path):
    configure(name=NAMES[0])
    page = client.get(path).text
    assert f" · {escape(NAMES[0])}</title>" in page
    assert f'aria-label="{escape(NAMES[0])}"' in page
    assert "<i>" not in page
    assert "cardgames" not in page


@pytest.mark.parametrize("name", NAMES)
def test_the_manifest_and_a_preview_have_it(client, name):
    configure(name=name)
    assert client.get("/manifest.webmanifest").json()["name"] == name
    assert f'"og:site_name" content="{escape(name)}"' in client.get("/").text


@pytest.mark.parametrize("name", NAMES)
def test_mail_has_it_in_its_subject_and_sender(client, settings, name):
    settings.EMAIL_URL, settings.DEFAULT_FROM_EMAIL = "smtp://localhost", "cardgames <cards@example.org>"
    configure(name=name)
    make_player("ada", email="ada@example.org")
    client.post("/accounts/reset/", {"email": "ada@example.org"})
    received = as_received(mail.outbox[0])
    assert received["Subject"].strip() == f"Reset your {name} password"
    (sender,) = received["From"].addresses
    # Python's parser puts a space between the encoded words of a long name, where RFC 2047 has none.
    assert (sender.display_name.replace(" ", ""), sender.addr_spec) == (name.replace(" ", ""), "cards@example.org")


def test_a_site_that_has_set_nothing_sends_as_before(settings):
    settings.DEFAULT_FROM_EMAIL = "cardgames <cards@example.org>"
    assert SiteSettings.load().mail_sender == settings.DEFAULT_FROM_EMAIL


def test_a_page_without_a_request_names_no_site():
    page = render_to_string("503.html")
    assert "<title>Back in a moment</title>" in page
    assert 'aria-label="Home"' in page
