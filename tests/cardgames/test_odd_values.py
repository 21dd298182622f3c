"""Every route, with odd values in its path and in each field that it reads. None may be a server error."""

import re
from urllib.parse import quote

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.core.cache import cache
from django.db import transaction
from django.http import QueryDict
from django.test import Client
from django.urls import get_resolver
from django.utils.http import urlencode

from tests.support.matches import make_match, make_player, play

ODD = ["\0", "²", "-1", "9" * 20, "9" * 5000, "nan", "//[", "a\nb", "0001-01-01", "9999-12-31"]
ROUTES = sorted({simplify_regex(route) for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns)})
LINKED = re.compile(r'href="\?(\w+)=')
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


@pytest.fixture
def fields_read(monkeypatch):
    """The names that have been looked up in any query or form."""
    names = set()
    for method in ("__getitem__", "getlist"):

        def note(self, name, *rest, look_up=getattr(QueryDict, method)):  # noqa: B008
            names.add(name)
            return look_up(self, name, *rest)

        monkeypatch.setattr(QueryDict, method, note)
    return names


@pytest.mark.slow
def test_no_value_is_a_server_error(bob, fields_read):
    admin = make_player("boss", is_staff=True, is_superuser=True)
    play(match := make_match(admin, bob))
    usual = {"match_id": match.id, "game": "speed", "name": "bob"}
    client, failures = Client(raise_request_exception=False), {}
    client.force_login(admin)
    login = client.session.session_key

    def send(method, path, fields):
        cache.clear()
        client.cookies["sessionid"] = login
        with transaction.atomic():
            reply = client.get(path, fields) if method == "GET" else client.post(path, fields)
            transaction.set_rollback(True)
        if reply.status_code >= 500:
            failures[f"{method} {path:.60} {urlencode(fields):.60}"] = f"{reply.exc_info and reply.exc_info[1]!r:.80}"
        return "" if reply.streaming else reply.text

    def filled(route, **odd):
        return PARAMETER.sub(lambda found: (usual | odd).get(found[1], str(bob.pk)), route)

    for route in ROUTES:
        for method in ("GET", "POST"):
            fields_read.clear()
            send(method, filled(route), {"x": ""})
            # The admin takes its filters from the whole query, but it links to them.
            fields_read.update(LINKED.findall(send(method, filled(route), {})))
            names = sorted(fields_read - {"x", "csrfmiddlewaretoken"})
            for value in ODD:
                for name in PARAMETER.findall(route):
                    send(method, filled(route, **{name: quote(value, safe="")}), {})
                # One at a time where that is cheap, so that one field's refusal hides no other's failure.
                for chosen in [[name] for name in names] if method == "GET" else [names] * bool(names):
                    send(method, filled(route), dict.fromkeys(chosen, value))
    assert len(ROUTES) > 50
    assert not failures, "\n".join(f"{request}: {error}" for request, error in failures.items())
