"""`cardgames` as an operator meets it."""

import http.client
import re
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.management import get_commands

from tests.support import bots
from tests.support.server import Server, faultless_server

pytestmark = pytest.mark.process


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with faultless_server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture
def cardgames(tmp_path):
    def cardgames(*arguments, stdin="", **variables):
        return Server(tmp_path, **variables).command(*arguments, cwd=tmp_path, input=stdin)

    return cardgames


def test_every_mistake_gets_one_line_with_its_remedy(cardgames, server, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged/cardgames.sqlite3").write_text("not a database" * 100)
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))  # Ours, and listening to nobody.
        database = f"postgres://me:hunter2@127.0.0.1:{shut.getsockname()[1]}/cards"
        redis = f"redis://:hunter2@127.0.0.1:{shut.getsockname()[1]}"
        mistakes = {
            "Did you mean serve?": (["serv"], {}),
            "from 0 to 65535": (["serve", "--port", "70000"], {}),
            "Choose another --port": (["serve", "--port", server.port], {}),
            "Another server is using": (["serve", "--port", 0], {"CARDGAMES_DATA_DIR": str(server.folder / "data")}),
            "Set CARDGAMES_DATA_DIR": (["serve"], {"CARDGAMES_DATA_DIR": str(tmp_path / "file/data")}),
            "not a database": (["apitoken", "robo"], {"CARDGAMES_DATA_DIR": str(tmp_path / "damaged")}),
            "CARDGAMES_URL must": (["serve"], {"CARDGAMES_URL": "cards.example.org"}),
            "REDIS_URL is not": (["serve"], {"DATABASE_URL": database}),
            "Cannot reach the Redis": (["serve"], {"DATABASE_URL": database, "REDIS_URL": redis}),
            "Cannot reach the database": (["apitoken", "robo"], {"DATABASE_URL": database}),
            "the site's own files": (["backup", "data/cardgames.sqlite3"], {}),
        }
        with ThreadPoolExecutor(2) as threads:
            runs = list(threads.map(lambda mistake: cardgames(*mistake[0], **mistake[1]), mistakes.values()))
    for remedy, run in zip(mistakes, runs, strict=True):
        assert remedy in run.stderr
        assert (run.returncode > 0, run.stdout, run.stderr.count("\n")) == (True, "", 1), run.stderr
        assert "hunter2" not in run.stderr


@pytest.mark.parametrize("arguments", [[], ["help"], ["--help"]])
def test_help_lists_our_commands_and_then_those_for_operators(cardgames, tmp_path, arguments):
    listed = re.findall(r"(?m)^  (\w+) +\w.*\.$", cardgames(*arguments, DATABASE_URL="junk").stdout)
    djangos = listed.index("createsuperuser")
    assert listed[0] == "serve"
    assert {"apitoken", "backup", "importmatches", "simulate", "verify"} < set(listed[:djangos])
    assert {"dumpdata", "loaddata", "check"} < set(listed[djangos:]) < set(get_commands())
    assert not {"runserver", "makemigrations", "startapp", "shell", "collectstatic"} & set(listed)
    assert not (tmp_path / "data").exists()


def test_a_command_that_help_leaves_out_still_runs(cardgames):
    assert "diffsettings" in cardgames("help", "--commands").stdout.split()
    assert "AUTH_USER_MODEL" in cardgames("diffsettings").stdout


def test_simulate_and_verify_need_no_site(cardgames, tmp_path):
    record = cardgames("simulate", "speed", DATABASE_URL="junk").stdout
    assert cardgames("verify", "-", stdin=record).stdout == "ok\n"
    assert not (tmp_path / "data").exists()


def test_commands_that_start_together_create_one_database(cardgames, tmp_path):
    commands = [["createsuperuser", "--noinput", "--username", "ada", "--email", "a@example.org"], ["apitoken", "robo"]]
    with ThreadPoolExecutor() as threads:
        assert [run.stderr for run in threads.map(lambda command: cardgames(*command), commands)] == ["", ""]
    with closing(sqlite3.connect(tmp_path / "data/cardgames.sqlite3")) as database:
        assert sorted(database.execute("SELECT username FROM accounts_player")) == [("ada",), ("robo",)]


def test_check_deploy_is_clean_with_an_https_address(cardgames):
    run = cardgames("check", "--deploy", "--fail-level", "DEBUG", CARDGAMES_URL="https://cards.example.org")
    assert (run.returncode, run.stderr) == (0, "")


def test_serve_says_how_to_make_the_first_administrator(server):
    assert server.process.stdout.readline().endswith(" createsuperuser\n")


@pytest.mark.parametrize("body", [b"x" * 2_000_000, [b"x" * 100_000] * 20], ids=["announced", "chunked"])
def test_a_huge_body_is_refused(server, body):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", "/accounts/login/", body)
        assert connection.getresponse().status == 413


def test_an_unknown_host_gets_no_page_but_may_ask_for_health(server):
    assert bots.fetch(f"{server.url}/", Host="elsewhere.example")[0] == 400
    assert "set CARDGAMES_URL" in server.log
    assert bots.fetch(f"{server.url}/healthz", Host="elsewhere.example")[0] == 200


async def test_a_huge_message_closes_the_socket(server):
    key = bots.token(server, "robo")
    async with bots.socket(server, server.match("robo"), key) as line:
        await line.send("x" * 20_000)
        await bots.until(lambda: line.close_code)
    assert line.close_code == 1009
