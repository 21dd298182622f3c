"""Pages call a built-in bot by its level. Records and the API keep the name that it sat down with."""

import re

import pytest
from msgspec.structs import replace

from games.api.states import Feed
from games.engine.record import Contestant
from games.engine.simulate import simulate
from games.matches import log
from games.matches.bot_names import bot_name
from games.matches.terms import terms_of
from games.replays.records import store
from games.rules import GAMES
from tests.replays.pages import words
from tests.support.matches import make_match, make_player, play, played_match
from tests.support.names import refusal

pytestmark = pytest.mark.django_db


def found(client, name):
    return set(re.findall(r'href="/matches/(\w+)/replay/"', client.get("/replays/", {"player": name}).text))


@pytest.mark.parametrize(
    ("game", "level", "recorded", "shown"),
    [
        ("speed", 2, "easy", "Easy Bot"),
        ("speed", 10, "level 10", "Level 10 Bot"),
        ("dash", 4, "level 4", "Level 4 Bot"),
        ("dash", 4, "hard", "Level 4 Bot"),
    ],
)
def test_every_page_shows_one_name_and_programs_get_the_other(client, ada, game, level, recorded, shown):
    match = make_match(ada, level, game)
    match.seats.filter(number=1).update(label=recorded)
    play(match)
    client.force_login(make_player("mia", is_staff=True, is_superuser=True))
    table = match.get_absolute_url()
    admin = [f"/admin/matches/match/{match.pk}/change/", f"/admin/accounts/player/{ada.pk}/change/"]
    for path in (table, f"{table}replay/", f"{table}replay/frames.json", "/replays/", "/players/ada/", *admin):
        page = client.get(path, follow=True).text
        assert shown in page, path
        # The ladder's rungs label levels, not players.
        assert not re.search(f'(?<!rung-name")>{recorded}<', page), path
        assert ">Bot<" not in page, path
    state = Feed().news(terms_of(match), log.current_state(match), 0, [], 0)
    record = client.get(f"{table}record.json").json()
    assert record["players"][1] == state["match"]["players"][1] == {"name": recorded, "bot": True}


def test_search_finds_the_recorded_name_and_the_shown_one(client, ada):
    earlier, fourth = (played_match(ada, 4, "dash") for _ in range(2))
    earlier.seats.filter(number=1).update(label="hard")
    hard, easy = played_match(ada, "hard"), played_match(ada, "easy")
    for name, expected in {
        "hard": [earlier, hard],
        "Hard Bot": [hard],
        "level 4": [fourth],
        "level 4 bot": [earlier, fourth],
        "EASY BOT": [easy],
        "Medium Bot": [],
    }.items():
        assert found(client, name) == {match.id for match in expected}, name


def test_an_imported_bot_keeps_its_name_and_its_badge(client):
    record = replace(simulate(GAMES["speed"]), players=(Contestant("hard", True), Contestant("ada", False)))
    match = store(record, imported=True, listed=True)
    assert "hard Bot vs ada" in words(client.get("/replays/").text)
    assert (found(client, "hard"), found(client, "Hard Bot")) == ({match.id}, set())


@pytest.mark.parametrize("game", GAMES.values())
def test_nobody_can_register_a_shown_name_however_they_write_its_spaces(game):
    shown = [bot_name(game.name, level) for level in game.levels]
    assert {refusal(name.replace(" ", gap)) for name in shown for gap in ("", "_", "-", "__", "·")} == {"bot"}
