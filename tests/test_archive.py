"""Data from every released format must open, whole. Each folder of tests/archive/ is one, and is never edited.

`database.sql` is a dump of a site's SQLite file, and `records.jsonl` and `expected.json` are what that site answered.
"""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from games.engine.record import from_dict, to_json
from games.engine.verify import verify
from games.rules import find_game
from tests.support import bots
from tests.support.bots import fetch
from tests.support.copies import contents
from tests.support.pages import cards_on_the_stage
from tests.support.server import Server

ARCHIVE = Path(__file__).parent / "archive"
FORMATS = sorted(ARCHIVE.iterdir())
each_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


def records(*files):
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def holds(new, old):
    """Later releases may add fields, and must keep every old one."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def expected_of(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def restored(folder, home, **variables):
    """A server on that dump, which it migrates as it starts."""
    (home / "data").mkdir()
    with closing(sqlite3.connect(home / "data" / "cardgames.sqlite3")) as database:
        database.executescript((folder / "database.sql").read_text("utf-8"))
        # A site is upgraded within its logins' lifetime, however old the dump is by now.
        database.executescript("UPDATE django_session SET expire_date = datetime('now', '+1 day')")
    return Server(home, **variables)


@each_format
def test_records_verify_and_lose_nothing(folder):
    found = records(*folder.glob("*.jsonl"))
    assert found
    for fields in found:
        assert holds(json.loads(to_json(verify(from_dict(fields, find_game)))), fields)


@each_format
@pytest.mark.process
def test_the_database_opens_and_its_running_match_can_be_finished(folder, tmp_path):
    expected = expected_of(folder)
    with restored(folder, tmp_path) as site:
        for record in records(folder / "records.jsonl"):
            address = f"{site.url}/matches/{record['id']}"
            assert holds(fetch(f"{address}/record.json")[1], record)
            assert fetch(f"{address}/replay/?step={len(record['events'])}&view=all")[0] == 200
        assert site.run("result = occupant('ada').check_password(password)", password=expected["password"])
        unplayed = "Match.objects.filter(seats__player=None, seats__number=1)"
        levels = site.run(f"result = list({unplayed}.values_list('imported', 'game', 'seats__label', 'seats__level'))")
        assert [False, "dash", "hard", 4] in levels
        assert [False, "speed", "easy", 2] in levels
        assert all(imported == (level is None) for imported, *_, level in levels)
        for path, text in expected["pages"].items():
            assert text in fetch(site.url + path, login=site.player("boss"))[1], path
        assert (
            site.run("result = play(Match.objects.get(pk=id)).result.reason", id=expected["running"]) == "out_of_cards"
        )
        verify(from_dict(fetch(f"{site.url}/matches/{expected['running']}/record.json")[1], find_game))


@pytest.mark.process
async def test_people_and_bots_carry_on_after_an_upgrade(tmp_path):
    """This site was stopped in mid-play, and its archive has its people's cookies and its bots' tokens."""
    folder = ARCHIVE / "format-1-e5ca49a"
    expected = expected_of(folder)
    logins = expected["logins"]

    def account(name):
        return fetch(f"{site.url}/accounts/data.json", login=logins[name])[1]

    site = restored(folder, tmp_path, CARDGAMES_SECRET_KEY=expected["secret_key"])
    as_it_was = contents(tmp_path / "data" / "cardgames.sqlite3")
    with site:
        (copy,) = (tmp_path / "data" / "before-upgrade").iterdir()
        assert str(copy) in site.log
        for name, login in logins.items():
            assert name in fetch(site.url, login=login)[1].partition("</header>")[0], name
        # Ratings and their ledger, reports, sanctions, the appeal, chat and the import.
        for name, data in expected["accounts"].items():
            assert holds(account(name), data), name
        for path, cards in expected["boards"].items():
            assert cards_on_the_stage(fetch(site.url + path)[1]) == set(cards.split()), path

        match_id = expected["running_rated"]
        async with bots.browser_socket(site, f"/matches/{match_id}/socket/", logins["bob"]) as socket:
            await socket.recv()
            await socket.send(json.dumps({"type": "resign"}))
            await bots.hear(socket, "data-result")
        for name, sign in (("ada", 1), ("bob", -1)):
            data = expected["accounts"][name]
            (before,) = (standing["rating"] for standing in data["ratings"] if standing["game"] == "dash")
            *earlier, change = account(name)["rating_changes"]
            assert holds(earlier, data["rating_changes"])
            assert (change["match"], change["rating"]) == (match_id, before + change["points"])
            assert change["points"] * sign > 0

        match_id = expected["running_between_bots"]
        players = [bots.Bot(token, match_id, site, pace=0.02) for token in expected["tokens"].values()]
        async with asyncio.timeout(120):
            await asyncio.gather(*(player.task for player in players))
        assert bots.audit(site, match_id, players)[-1]["reason"] == "out_of_cards"
    assert "Traceback" not in site.log, site.log
    assert contents(copy) == as_it_was
