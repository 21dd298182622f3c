"""`cardgames review`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from games.engine.record import from_dict, review_to_json
from games.engine.verify import verify
from games.rules import GAMES, find_game
from tests.support.docs import documented
from tests.support.records import first, played
from tests.support.server import ROOT


def review_of(fields):
    record = verify(from_dict(fields, find_game))
    return review_to_json(record.id, record.game, record.review()).decode()


def test_it_prints_each_records_review_in_order(cardgames):
    records = [played(game) for game in GAMES]
    Path("both").write_text("\n".join(map(json.dumps, records)))
    Path("example").write_text(example := documented("record-format.md", "json"))
    assert cardgames("review", "both", "example") == (0, [*map(review_of, [*records, json.loads(example)])], [])


def test_a_bad_record_or_file_is_named_and_spoils_no_other(cardgames):
    good, cheated = played("speed"), played("speed")
    first(cheated, "played")["cards"] = ["X1"]
    Path("mixed").write_text("\n".join([json.dumps(cheated), json.dumps(good), json.dumps(good | {"version": 2})]))
    status, lines, (missing, invalid, unsupported) = cardgames("review", "missing", "mixed")
    assert (status, lines) == (1, [review_of(good)])
    assert "cannot read 'missing'" in missing
    assert f"'mixed', record 1: invalid: event {first(cheated, 'played')['seq']}: " in invalid
    assert "'mixed', record 3: unsupported: record version 2" in unsupported


@pytest.mark.process
def test_it_needs_no_site_and_prints_utf_8_anywhere(tmp_path):
    record = played("speed") | {"id": "Łódź"}
    site = {"CARDGAMES_DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": "nonsense", "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, ROOT / "manage.py", "review", "-"]
    run = subprocess.run(command, input=json.dumps(record).encode(), env=os.environ | site, capture_output=True)
    assert (run.returncode, run.stdout.decode(), run.stderr) == (0, review_of(record) + "\n", b"")
    assert not (tmp_path / "data").exists()
