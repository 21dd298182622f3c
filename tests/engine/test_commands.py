"""`cardgames simulate` and `cardgames verify`, and the page that documents their records."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from games.rules import GAMES
from tests.support.docs import documented
from tests.support.records import first, played, verdict

ROOT = Path(__file__).parents[2]


def test_the_same_seed_gives_the_same_matches(cardgames):
    _, lines, _ = cardgames("simulate", "speed", "--seed", "7", "--count", "3")
    assert len(set(lines)) == 3
    assert cardgames("simulate", "speed", "--seed", "7", "--count", "2") == (0, lines[:2], [])
    assert cardgames("simulate", "speed")[1] != cardgames("simulate", "speed")[1]


def test_options_and_bots_reach_the_record(cardgames):
    _, (line,), _ = cardgames(
        *["simulate", "dash", "--option", "jokers=true", "--option=timed=false", "--bots=hard,easy"]
    )
    assert json.loads(line)["options"] == {"jokers": True, "timed": False}
    assert json.loads(line)["players"] == [{"name": "hard", "bot": True}, {"name": "easy", "bot": True}]


def test_a_level_may_be_a_number(cardgames):
    _, (line,), _ = cardgames("simulate", "dash", "--bots", "3,5")
    assert [player["name"] for player in json.loads(line)["players"]] == ["level 3", "hard"]


@pytest.mark.parametrize(
    ("terms", "digest"),
    [("--bots 4,medium", "af49909f3c1c43da"), ("--bots easy,4 --option jokers=true", "aca50f5b293235f8")],
)
def test_level_4_of_dash_plays_as_the_first_releases_hard_did(cardgames, terms, digest):
    _, lines, _ = cardgames("simulate", "dash", "--seed", "old", "--count", "20", *terms.split())
    events = json.dumps([json.loads(line)["events"] for line in lines])
    assert hashlib.sha256(events.encode()).hexdigest().startswith(digest)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("simulate", "GAME"),
        ("simulate snap", "snap"),
        ("simulate dash --count -1", "--count"),
        ("simulate dash --count many", "many"),
        ("simulate dash --bots hard", "easy, medium, hard"),
        ("simulate dash --bots 6,hard", "no level '6'; it has 1 (easy), 2 (medium), 3, 4, 5 (hard)"),
        ("simulate dash --option jokers", "NAME=true"),
        ("simulate dash --option doubles=true", "it has jokers, timed"),
        ("verify", "FILE"),
        ("verify nowhere.json", "nowhere.json"),
        ("verify .", "directory"),
    ],
)
def test_a_wrong_argument_gets_one_line(cardgames, arguments, names):
    status, out, (line,) = cardgames(*arguments.split())
    assert (bool(status), out, names in line) == (True, [], True)


def test_verify_prints_a_line_for_each_and_fails_unless_all_are_ok(cardgames):
    Path("good").write_text(f"{json.dumps(played('dash'))}\n{json.dumps(played('speed', seed=False))}\n")
    Path("new").write_text(json.dumps({**played("dash"), "version": 2}))
    assert cardgames("verify", "good") == (0, ["ok", "ok (no seed)"], [])
    status, lines, _ = cardgames("verify", "new", "good")
    assert (status, [line.split(":")[0] for line in lines]) == (1, ["unsupported", "ok", "ok (no seed)"])
    assert cardgames("verify", "missing", "good")[:2] == (1, ["ok", "ok (no seed)"])


def test_a_file_cannot_forge_lines_or_escapes(cardgames):
    forged, dash = "\nok\r\x1b[2J\x9b\u2028\u202e", played("dash")
    records = [{**dash, "game": forged}, {**dash, "options": {forged: True}}, played("dash"), played("dash")]
    first(records[2], "edge_taken")["kind"] = first(records[3], "ended")["reason"] = forged
    Path("forged").write_text("\n".join(map(json.dumps, records)))
    _, lines, _ = cardgames("verify", "forged")
    assert [line.isprintable() and line.startswith(("invalid: ", "unsupported: ")) for line in lines] == [True] * 4


@pytest.mark.process
def test_they_work_in_a_pipe_that_closes_early_and_touch_no_data_folder(tmp_path):
    env = {**os.environ, "CARDGAMES_DATA_DIR": str(tmp_path / "data"), "DJANGO_SETTINGS_MODULE": "cardgames.settings"}
    command, pipes = [sys.executable, ROOT / "manage.py"], {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "simulate", "speed", "--count", "5000"], env=env, **pipes) as simulate:
        line = simulate.stdout.readline()
        simulate.stdout.close()
        assert simulate.stderr.read() == b""
    verify = subprocess.run([*command, "verify", "-"], input=line, env=env, **pipes)
    assert (verify.returncode, verify.stdout, verify.stderr) == (0, b"ok\n", b"")
    assert not (tmp_path / "data").exists()


def check_as_documented(record, folder):
    (folder / "record.json").write_text(json.dumps(record))
    command = [sys.executable, "-I", "-S", "-c", documented("record-format.md", "python"), "record.json"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize("jokers", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_the_documented_lines_check_a_deal_without_our_code(game, jokers, tmp_path):
    record = played(game, having="reshuffled" if game == "speed" else None, jokers=jokers)
    assert check_as_documented(record, tmp_path) == "fair\n"
    first(record, "dealt")["hands"].reverse()
    assert check_as_documented(record, tmp_path) == "NOT FAIR\n"


def test_the_documented_lines_notice_a_changed_reshuffle_or_commitment(tmp_path):
    reshuffled, recommitted = played("speed", having="reshuffled"), played("dash")
    first(reshuffled, "reshuffled")["sides"].reverse()
    recommitted["fairness"]["commitment"] = "0" * 64
    assert check_as_documented(reshuffled, tmp_path) == check_as_documented(recommitted, tmp_path) == "NOT FAIR\n"


def test_the_documented_example_verifies():
    assert verdict(documented("record-format.md", "json").encode()) == "ok"
