import re

import pytest
from django.template.loader import render_to_string
from django.test import Client

from games.accounts.models import Player
from games.rules import GAMES

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_rules_page_explains_every_option_with_its_default(client, game):
    page = client.get(f"/rules/{game.name}/").text
    for option, default in game.defaults.items():
        term = page.split(f'id="option-{option}"')[1].split("</dt>")[0]
        assert ("on by default" if default else "off by default") in term


def test_the_rules_link_leads_to_the_first_game(client):
    assert client.get("/rules/").url == "/rules/speed/"


@pytest.mark.parametrize("path", ["/rules/poker/", "/rules/%00/", "/rules/..%2Fbase/"])
def test_other_games_have_no_rules(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "not in the deck" in response.text


def test_the_page_for_a_server_error_needs_no_request_and_no_database(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "We dropped the cards" in render_to_string("500.html")


def test_a_request_refused_before_its_login_is_read_still_gets_a_page(client):
    response = client.get("/rules/speed/", headers={"host": "not a host"})
    assert response.status_code == 400
    assert "That request made no sense" in response.text


def test_a_form_without_its_token_is_explained():
    response = Client(enforce_csrf_checks=True).post("/rules/speed/")
    assert response.status_code == 403
    assert "That form has expired" in response.text


def test_logging_in_from_the_header_comes_back_to_the_page(client):
    assert "?next=/rules/dash/" in client.get("/rules/dash/").text


@pytest.mark.parametrize(
    ("fields", "offered"),
    [
        ({}, {"Log out"}),
        ({"is_staff": True}, {"Log out", 'href="/admin/"'}),
        ({"kind": "guest"}, {"Sign up to keep your matches"}),
    ],
)
def test_the_menu_suits_the_player(client, fields, offered):
    client.force_login(Player.objects.create(username="ada", **fields))
    page = client.get("/rules/speed/").text
    entries = {"Log out", 'href="/admin/"', "Sign up to keep your matches"}
    assert {entry for entry in entries if entry in page} == offered


@pytest.mark.parametrize(
    "pattern",
    [r"light-dark\(", r":has\([^(){]*[ (>]\*\)|:has\(\*\)"],
    ids=["unknown to Safari before 17.5", "goes stale in Firefox"],
)
def test_no_stylesheet_leans_on_what_some_browser_gets_wrong(settings, pattern):
    sheets = list((settings.ASSETS / "static/css").glob("*.css"))
    assert sheets
    assert [sheet.name for sheet in sheets if re.search(pattern, sheet.read_text())] == []


def test_no_page_prints_a_date_without_its_zone(settings):
    pages = list((settings.ASSETS / "templates").rglob("*.html"))
    assert pages
    assert [page.name for page in pages if re.search(r"\|(date|time)\b(?!:'c')", page.read_text())] == []
