"""What a crawler with no cookie makes of a pasted link."""

import html
import re
import struct
from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from games.engine.events import Deal
from games.engine.openings import Opening, ReplayOrigin
from games.engine.record import Contestant
from games.engine.simulate import simulate
from games.matches.models import Match
from games.replays.records import store
from games.rules import GAMES
from tests.support.matches import is_dealt, make_match, played_match

pytestmark = pytest.mark.django_db

SITE = "http://testserver"


def tags(response):
    found = re.findall(r'<meta (?:property|name)="((?:og|twitter):[\w:]+)" content="([^"<>]*)">', response.text)
    assert len(dict(found)) == len(found)
    return {name: html.unescape(content) for name, content in found}


def size_of(png):
    assert (png["Content-Type"], png.content[1:4]) == ("image/png", b"PNG")
    return struct.unpack(">II", png.content[16:24])


@pytest.fixture
def preview(client):
    """The title and the description, once everything else is seen to be in order."""

    def preview(path, picture):
        client.cookies.clear()
        found = tags(client.get(path, follow=True))
        assert found["twitter:card"] == "summary_large_image"
        assert all(found[f"twitter:{name}"] == found[f"og:{name}"] for name in ("title", "description", "image"))
        assert re.fullmatch(f"{SITE}/static/.*/preview-{picture}.png", found["og:image"])
        png = client.get(found["og:image"])
        assert size_of(png) == (int(found["og:image:width"]), int(found["og:image:height"])) == (1200, 630)
        assert len(png.content) < 150_000
        assert found["og:url"].startswith(SITE)
        assert tags(client.get(found["og:url"])) == found
        return found["og:title"], found["og:description"]

    return preview


@pytest.mark.parametrize(
    "path", ["/", "/daily/", "/rules/", "/rules/dash/", "/replays/", "/leaderboard/", "/accounts/signup/"]
)
def test_other_pages_have_the_sites_picture(preview, path):
    assert all(preview(path, "site"))


@pytest.mark.parametrize("game", GAMES.values())
def test_a_table_invites_then_names_its_players_then_tells_the_result(preview, ada, bob, game):
    def of(match):
        return preview(match.get_absolute_url(), game.name)

    assert of(make_match(ada, None, game.name))[0] == f"ada invites you to play {game.title}"
    assert of(make_match(ada, None, game.name, invited=bob))[0] == f"ada challenges bob to {game.title}"
    assert of(played_match(ada, "easy", game.name, until=is_dealt)) == (
        f"ada vs Easy Bot · {game.title}",
        "Watch ada play Easy Bot in a casual match.",
    )
    assert re.match(r"(ada won|bob won|Drawn .*)\. Watch the replay", of(played_match(ada, bob, game.name))[1])


def test_a_cancelled_table_invites_nobody(preview, client, ada):
    table = make_match(ada).get_absolute_url()
    client.force_login(ada)
    client.post(f"{table}cancel/")
    assert preview(table, "speed")[0] == "A closed table of Speed"


@pytest.mark.parametrize("host_seat", [0, 1])
@pytest.mark.parametrize(("events", "words"), [(1, "the deal of an earlier match"), (3, "from a position")])
def test_a_challenge_to_a_deal_or_position_says_so(preview, ada, host_seat, events, words):
    cards = [event for _, _, event in simulate(GAMES["speed"]).entries if event.moves_cards]
    assert isinstance(cards[0], Deal)
    opening = Opening(ReplayOrigin("k3v9x2mq7a1b", 4), tuple(cards[:events]))
    title, description = preview(make_match(ada, opening=opening, host_seat=host_seat).get_absolute_url(), "speed")
    assert title == "ada challenges you to Speed"
    assert words in description


@pytest.mark.parametrize("game", GAMES.values())
@pytest.mark.parametrize("query", ["", "?step=9&view=1"])
def test_a_replay_has_its_preview_at_the_end_of_its_redirect(preview, ada, game, query):
    title, description = preview(f"/matches/{played_match(ada, 4, game.name).id}/replay/{query}", game.name)
    assert title == f"ada vs Level 4 Bot · {game.title}"
    assert description.startswith(f"Replay of a casual match of {game.title} between ada and Level 4 Bot")


def test_an_imports_names_stay_as_written_and_stay_text(preview):
    players = (Contestant('"><b>&amp;', False), Contestant("easy", True))
    match = store(replace(simulate(GAMES["speed"]), players=players), imported=True, listed=False)
    assert preview(match.get_absolute_url(), "speed")[0] == '"><b>&amp; vs easy · Speed (imported)'


@pytest.mark.parametrize("page", ["", "replay/"])
def test_a_private_match_gives_nothing_away_even_to_its_players_own_browser(client, ada, page):
    match = played_match(ada, "easy")
    Match.objects.update(private_until=timezone.now() + timedelta(hours=1))
    for _ in ("a crawler", "ada"):
        said = " ".join(tags(client.get(f"{match.get_absolute_url()}{page}", follow=True)).values())
        assert not re.search(r"\bada\b|Easy Bot|\bwon\b", said)
        client.force_login(ada)


def test_addresses_begin_with_the_sites_public_one(client, settings):
    settings.SITE_URL = "https://cards.example.org"
    found = tags(client.get("/rules/speed/?from=chat"))
    assert found["og:url"] == "https://cards.example.org/rules/speed/"
    assert found["og:image"].startswith("https://cards.example.org/static/")


def test_the_manifest_sets_no_cookie_and_its_icons_are_as_it_says(client):
    page = client.get("/rules/speed/").text
    assert size_of(client.get(re.search('"apple-touch-icon" href="(.*?)"', page)[1])) == (180, 180)
    response = client.get(re.search('"manifest" href="(.*?)"', page)[1])
    assert (response["Content-Type"], response.cookies) == ("application/manifest+json", {})
    icons = response.json()["icons"]
    assert [(icon["sizes"], icon.get("purpose")) for icon in icons] == [
        ("192x192", None),
        ("512x512", None),
        ("512x512", "maskable"),
    ]
    assert ["{}x{}".format(*size_of(client.get(icon["src"]))) for icon in icons] == [icon["sizes"] for icon in icons]
