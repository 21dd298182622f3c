"""Operators write their privacy pages from docs/personal-data.md, so it must not fall behind."""

import re

from django.apps import apps
from django.conf import settings

from games.accounts import held_names, login_links, repeats
from games.accounts.models import NICKNAME_KEPT_FOR, Player
from games.lobby.guests import SAME_CLICK
from tests.support.server import ROOT

DOC = (ROOT / "docs/personal-data.md").read_text()


def rows_of(label):
    return " ".join(line for line in DOC.splitlines() if line.startswith("|") and f"`{label}`" in line)


def test_it_names_every_model_and_no_other():
    assert set(re.findall(r"`([a-z]+\.[A-Z]\w+)`", DOC)) == {model._meta.label for model in apps.get_models()}


def test_every_model_that_points_to_a_player_has_a_row():
    pointing = {link.related_model for link in Player._meta.get_fields(include_hidden=True) if link.auto_created}
    labels = {model._meta.label for model in pointing if model and not model._meta.auto_created}
    assert {label for label in labels if not rows_of(label)} == {"admin.LogEntry"}


def test_it_names_all_that_scripts_store():
    scripts = " ".join(path.read_text() for path in (ROOT / "static/js").rglob("*.js"))
    keys = set(re.findall(r"torage\.[gs]etItem\([`\"']([\w-]+:?)", scripts))
    assert keys
    assert [key for key in keys if not rows_of(key)] == []


def test_its_periods_are_those_of_the_code():
    day = 24 * 3600
    assert f"{held_names.AFTER_DELETION.days} days after deletion" in rows_of("accounts.HeldName")
    assert f"{login_links.KEPT_AFTER_EXPIRY.days} days after it expires" in rows_of("accounts.LoginLink")
    assert f"{SAME_CLICK.seconds} seconds" in rows_of("lobby.Arrival")
    assert f"{settings.SESSION_COOKIE_AGE // day} days" in rows_of("sessions.Session")
    assert f"{settings.CSRF_COOKIE_AGE // day} days" in rows_of(settings.CSRF_COOKIE_NAME)
    assert f"after {NICKNAME_KEPT_FOR.days} days without a visit" in DOC
    assert f"twice) | {repeats.KEPT_FOR} seconds" in DOC
