"""Asking for pages with Django's test client, and reading them."""

import re

from django.test import Client
from django.utils.html import strip_tags

from tests.support.server import PASSWORD


def browser_of(player=None, **options):
    """A client with a new login, or a visitor's."""
    client = Client(**options)
    if player:
        client.force_login(player)
    return client


def log_in(client, name, password=PASSWORD, **extra):
    return client.post("/accounts/login/", {"username": name, "password": password}, **extra)


def seen(path, viewer=None):
    response = browser_of(viewer).get(path)
    assert response.status_code == 200
    return response.text


def cards_in(markup):
    """The faces, in the order of the page."""
    return re.findall(r'data-card="(\w\w)"', markup)


def cards_on_the_stage(replay_page):
    return set(cards_in(replay_page.split('id="stage"')[1].split("replay-controls")[0]))


def words(markup):
    return " ".join(strip_tags(markup).split())
