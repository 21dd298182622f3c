"""The way back in docs/upgrading.md, from a database that a later release has migrated."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cardgames
from tests.support import bots
from tests.support.copies import contents
from tests.support.docs import follow
from tests.support.server import ROOT, Server
from tests.support.services import cluster_variables, free_port, program

pytestmark = pytest.mark.process

UPGRADE = """
from django.db.migrations.recorder import MigrationRecorder
from cardgames import copies
if connection.vendor == "sqlite":
    copies.keep_before_upgrade()
MigrationRecorder(connection).record_applied("matches", "9999_later")
"""


def daphne(site):
    command = [sys.executable, "-m", "daphne", "-p", str(free_port()), "cardgames.asgi:application"]
    return subprocess.run(command, cwd=ROOT, env=site.environment, capture_output=True, text=True, timeout=120)


def assert_refused(runs, words):
    for run in runs:
        assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1), run.stderr
        assert words in run.stderr


def every_start(site):
    return [daphne(site), *(site.command(*line.split()) for line in ("serve --port 0", "apitoken robo", "migrate"))]


def test_sqlite_is_refused_and_then_put_back_after_a_kill(tmp_path):
    file = tmp_path / "data/cardgames.sqlite3"
    with Server(tmp_path) as site:
        site.player("ada")
        site.run(UPGRADE)
        site.player("bob")
        (copy,) = file.parent.glob("before-upgrade/*")
        before = contents(file)
        site.stop(signal.SIGKILL)
        assert file.with_name("cardgames.sqlite3-wal").stat().st_size
        assert_refused(every_start(site), f"put back the copy {copy} ")
        assert contents(file) == before

        follow("upgrading.md", "sh back", site, COPY=str(copy))
        assert contents(file.with_name("given-up.sqlite3")) == before
        site.start()
        assert [bots.fetch(f"{site.url}/players/{name}/")[0] for name in ("ada", "bob")] == [200, 404]


def test_postgresql_is_refused_and_then_restored(tmp_path, postgres, redis):
    path = f"{Path(program('pg_dump', 'postgresql')).parent}{os.pathsep}{os.environ['PATH']}"
    with Server(tmp_path, **cluster_variables(postgres, redis), PATH=path) as site:
        site.player("ada")
        site.stop()
        follow("upgrading.md", "sh dump", site)
        site.run(UPGRADE)
        site.player("bob")
        assert_refused(every_start(site), "restore the dump")
        assert site.run("result = Player.objects.count()") == 2

        follow("upgrading.md", "sh undump", site, NEW_DATABASE=(restored := postgres.new_database()))
        site.environment["DATABASE_URL"] = restored
        site.start()
        assert [bots.fetch(f"{site.url}/players/{name}/")[0] for name in ("ada", "bob")] == [200, 404]


def test_a_misspelt_private_stops_every_start_but_not_the_version(tmp_path):
    site = Server(tmp_path, CARDGAMES_PRIVATE="ture")
    assert_refused([*every_start(site), site.command("runserver")], "CARDGAMES_PRIVATE must be true or false")
    for line in ("--version", "version", "verify --version"):
        assert site.command(*line.split()).stdout == f"{cardgames.__version__}\n"
    assert not (tmp_path / "data").exists()
