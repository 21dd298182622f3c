import re

import pytest
from django.urls import URLResolver, get_resolver

from tests.support.configuration import configure
from tests.support.matches import played_match
from tests.support.tournaments import make_tournament


def may_fetch(client, path):
    rules = re.findall(r"^Disallow: (.+)$", client.get("/robots.txt").text, re.MULTILINE)
    return not any(re.match(re.escape(rule).replace(r"\*", ".*"), path) for rule in rules)


def routes(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield f"/{prefix}{each.pattern}"


def addresses(start, key):
    found = [route for route in routes(get_resolver().url_patterns) if route.startswith(start)]
    return [re.sub("<int:.*?>", "3", re.sub("<match:.*?>", key, route)) for route in found]


def is_kept_out(client, path):
    return "noindex" in client.get(path).get("X-Robots-Tag", "")


def test_crawlers_are_kept_off_endless_routes_and_off_a_private_site(client, db, settings):
    assert client.get("/robots.txt")["Content-Type"].startswith("text/plain")
    for path in ("/", "/rules/speed/", "/replays/", "/players/ada/", "/daily/", "/static/css/site.css"):
        assert may_fetch(client, path)
    for path in ("/admin/", "/accounts/login/?next=/", "/daily/puzzles/", "/replays/?older=a", "/players/ada/?page=9"):
        assert not may_fetch(client, path)
    settings.PRIVATE = True
    assert client.get("/robots.txt").text == "User-agent: *\nDisallow: /\n"


def test_every_address_of_an_unlisted_match_or_tournament_can_be_fetched_and_says_noindex(client, ada, bob):
    match, tournament = played_match(ada, bob, listed=False), make_tournament(ada, listed=False)
    paths = addresses("/matches/<", match.id) + addresses("/tournaments/<", tournament.id)
    assert len(paths) > 30
    for path in [*paths, f"/matches/{match.id}/replay/?step=3&view=all", f"/join/{tournament.code}/"]:
        assert may_fetch(client, path), path
        assert is_kept_out(client, path), path


@pytest.mark.parametrize("public_lists", [True, False])
def test_what_the_site_lists_a_search_engine_may_list(client, ada, bob, public_lists):
    match = played_match(ada, bob)
    tournament = make_tournament(ada, listed=True)
    configure(public_lists=public_lists)
    paths = [f"/matches/{match.id}/{rest}" for rest in ("replay/", "replay/?step=3&view=all", "record.json")]
    for path in (*paths, tournament.get_absolute_url(), "/players/ada/"):
        assert is_kept_out(client, path) != public_lists, path
    assert not is_kept_out(client, "/")
