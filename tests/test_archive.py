"""Data from every released format must open, whole. Each folder of tests/archive/ is one, and is never edited."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from games.engine.record import from_dict, to_json
from games.engine.verify import verify
from games.rules import find_game
from tests.support.bots import fetch
from tests.support.server import Server

FORMATS = sorted((Path(__file__).parent / "archive").iterdir())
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


@each_format
def test_records_verify_and_lose_nothing(folder):
    found = records(*folder.glob("*.jsonl"))
    assert found
    for fields in found:
        assert holds(json.loads(to_json(verify(from_dict(fields, find_game)))), fields)


@each_format
@pytest.mark.process
def test_the_database_opens_and_its_running_match_can_be_finished(folder, tmp_path):
    expected = json.loads((folder / "expected.json").read_text())
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / "cardgames.sqlite3")) as database:
        database.executescript((folder / "database.sql").read_text("utf-8"))

    with Server(tmp_path) as site:
        for record in records(folder / "records.jsonl"):
            address = f"{site.url}/matches/{record['id']}"
            assert holds(fetch(f"{address}/record.json")[1], record)
            assert fetch(f"{address}/replay/?step={len(record['events'])}&view=all")[0] == 200
        assert site.run("result = occupant('ada').check_password(password)", password=expected["password"])
        for path, text in expected["pages"].items():
            assert text in fetch(site.url + path, Cookie=f"sessionid={site.player('boss')}")[1], path
        assert (
            site.run("result = play(Match.objects.get(pk=id)).result.reason", id=expected["running"]) == "out_of_cards"
        )
        verify(from_dict(fetch(f"{site.url}/matches/{expected['running']}/record.json")[1], find_game))
