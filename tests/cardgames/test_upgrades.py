"""The copy before an upgrade, and code that is older than its database. Each test has a SQLite file of its own."""

import itertools
import sqlite3
import stat
import sys
from contextlib import closing
from importlib import invalidate_caches

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import OperationalError, connections
from django.db.migrations.loader import MigrationLoader
from django.db.utils import ConnectionHandler

from cardgames import copies, database, newer_database
from tests.support.copies import contents
from tests.support.server import ROOT

MIGRATION = """
from django.db import migrations
class Migration(migrations.Migration):
    dependencies, replaces = {after!r}, {replaces!r}
    operations = [migrations.RunSQL({sql!r})]
"""
TABLES = [
    "CREATE TABLE matches_match (id INTEGER PRIMARY KEY)",
    "CREATE TABLE accounts_player (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT)",
    "INSERT INTO accounts_player (name) VALUES ('ada')",
]
_packages = itertools.count()


class Site:
    """Its only migrations are those that a test releases."""

    def __init__(self, data, package):
        self.data, self.package, self.file = data, package, data / "cardgames.sqlite3"

    def release(self, *steps):
        """The code now has the first migration, and these."""
        for old in self.package.glob("m*.py"):
            old.unlink()
            sys.modules.pop(f"{self.package.name}.{old.stem}", None)
        for number, sql in enumerate([TABLES, *steps], 1):
            after = [("cardgames", f"m{number - 1}")] if number > 1 else []
            (self.package / f"m{number}.py").write_text(MIGRATION.format(after=after, replaces=[], sql=sql))
        invalidate_caches()

    def start(self):
        try:
            database.prepare("always")
        finally:
            connections["default"].close()

    def sql(self, sql):
        with closing(sqlite3.connect(self.file)) as opened, opened:
            return opened.execute(sql).fetchall()

    def put_back(self, copy):
        self.file.write_bytes(copy.read_bytes())

    @property
    def copies(self):
        return sorted(self.data.glob("before-upgrade/*"))


@pytest.fixture
def site(tmp_path, settings, monkeypatch, django_db_blocker):
    site = Site(tmp_path / "data #1?", tmp_path / f"released_{next(_packages)}")
    site.package.mkdir()
    (site.package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    # Its receivers need the real tables.
    monkeypatch.setattr("django.core.management.commands.migrate.emit_post_migrate_signal", lambda *_, **__: None)
    settings.DATA_DIR, settings.LAST_BACKUP_FILE = site.data, site.data / "last-backup"
    apps = [name.rpartition(".")[2] for name in settings.INSTALLED_APPS]
    settings.MIGRATION_MODULES = dict.fromkeys(apps) | {"cardgames": site.package.name}
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": site.file}
    shared = connections["default"]
    connections["default"] = ConnectionHandler({"default": own}).create_connection("default")
    try:
        with django_db_blocker.unblock():
            site.release()
            site.start()
            yield site
    finally:
        connections["default"].close()
        connections["default"] = shared


def table(name):
    return f"CREATE TABLE {name} (id INTEGER)"


def test_no_copy_is_kept_of_a_new_database_or_one_that_is_up_to_date(site):
    site.start()
    assert site.sql("SELECT name FROM accounts_player") == [("ada",)]
    assert not (site.data / "before-upgrade").exists()


@pytest.mark.parametrize("when", ["always", "if behind"])
def test_an_upgrade_keeps_a_private_copy_and_says_where(site, caplog, when):
    before = contents(site.file)
    site.release(table("a"))
    database.prepare(when)
    (copy,) = site.copies
    assert contents(copy) == before != contents(site.file)
    assert str(copy) in caplog.text
    assert [stat.S_IMODE(path.stat().st_mode) for path in (copy, copy.parent)] == [0o600, 0o700]


def test_the_copy_has_what_a_killed_server_left_in_its_log(site):
    with closing(sqlite3.connect(site.file)) as killed:
        killed.executescript("PRAGMA journal_mode=WAL; INSERT INTO accounts_player (name) VALUES ('bob')")
        site.release(table("a"))
        site.start()
    (copy,) = site.copies
    assert copies.query(copy, "SELECT name FROM accounts_player") == [("ada",), ("bob",)]


def test_the_last_three_copies_are_kept_and_other_files_are_left_alone(site):
    for count in range(1, 12):
        site.release(*(table(f"t{number}") for number in range(count)))
        site.start()
        (site.data / "before-upgrade/mine.sqlite3").touch()
    assert {copy.name.partition("-")[0] for copy in site.copies} == {"9", "10", "11", "mine.sqlite3"}


@pytest.mark.parametrize("done", [[], [table("a"), "DELETE FROM accounts_player"]], ids=["at once", "half-way"])
def test_restarts_after_a_failed_migration_keep_the_one_good_copy(site, caplog, done):
    before, seen = contents(site.file), set()
    site.release(*done, "NONSENSE")
    for _ in range(copies.KEPT + 1):
        caplog.clear()
        with pytest.raises(OperationalError):
            site.start()
        (copy,) = site.copies
        seen.add((copy, copy.stat().st_ino, copy.stat().st_mtime_ns))
        assert str(copy) in caplog.text
    assert (len(seen), contents(copy)) == (1, before)

    site.release(*done, table("mended"))
    site.start()
    assert site.copies == [copy]
    site.release(*done, table("mended"), table("later"))
    site.start()
    assert len(site.copies) == 2


@pytest.mark.parametrize("put_back", [True, False])
def test_a_site_that_was_used_after_a_failed_upgrade_gets_a_new_copy(site, put_back):
    site.release(table("a"), "NONSENSE")
    with pytest.raises(OperationalError):
        site.start()
    if put_back:
        site.put_back(site.copies[0])
    site.sql("UPDATE accounts_player SET name = 'bob'" if put_back else "INSERT INTO accounts_player VALUES (2, 'bob')")
    site.release(table("a"), table("b"))
    site.start()
    assert [("bob",) in copies.query(copy, "SELECT name FROM accounts_player") for copy in site.copies] == [False, True]


def test_a_copy_that_fails_stops_the_upgrade_and_leaves_nothing(site, monkeypatch):
    def fill_the_disk(target, workshop):
        (workshop / "draft").write_text("half")
        raise sqlite3.OperationalError("database or disk is full")

    before = contents(site.file)
    site.release(table("a"))
    monkeypatch.setattr(copies, "write", fill_the_disk)
    with pytest.raises(ImproperlyConfigured, match=r"not upgraded.*disk is full.*Make room"):
        site.start()
    assert (contents(site.file), site.copies) == (before, [])


def test_a_copy_that_was_cut_short_by_a_kill_is_cleared_away(site):
    (site.data / "before-upgrade/unfinished").mkdir(parents=True)
    (site.data / "before-upgrade/unfinished/draft").write_text("half")
    site.release(table("a"))
    site.start()
    assert [copy.suffix for copy in site.copies] == [".sqlite3"]


def test_older_code_changes_nothing_and_names_the_copy_that_it_can_open(site):
    for steps in ([table("a")], [table("a"), table("b")]):
        site.release(*steps)
        site.start()
    before = site.file.read_bytes()
    site.release()
    for start in (site.start, database.prepare, newer_database.refuse_if_reachable):
        with pytest.raises(ImproperlyConfigured, match=r"newer than this code.*cardgames\.m2 and 1 more") as refusal:
            start()
        assert f"put back the copy {site.copies[0]} " in str(refusal.value)
    assert (site.file.read_bytes(), len(site.copies)) == (before, 2)

    site.copies[0].write_text("damaged" * 100)
    with pytest.raises(ImproperlyConfigured, match="restore a backup"):
        site.start()


def test_older_code_still_takes_a_backup_and_notes_when(site, tmp_path):
    site.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('later', '0001_initial', '2030-01-01')")
    with pytest.raises(ImproperlyConfigured, match=r"later\.0001_initial\."):
        site.start()
    with pytest.raises(CommandError, match="Cannot write"):
        call_command("backup", tmp_path / "nowhere/backup")
    assert not (site.data / "last-backup").exists()
    call_command("backup", tmp_path / "backup")
    assert contents(tmp_path / "backup") == contents(site.file)
    assert (site.data / "last-backup").exists()


def test_squashed_migrations_and_removed_apps_are_not_taken_for_later_ones(site, monkeypatch):
    site.release(table("a"))
    site.start()
    for name in ("m1", "m2"):
        (site.package / f"{name}.py").unlink()
    replaces = [("cardgames", "m1"), ("cardgames", "m2")]
    (site.package / "squashed.py").write_text(MIGRATION.format(after=[], replaces=replaces, sql="NONSENSE"))
    site.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('gone', '0001_initial', '2020-01-01')")
    monkeypatch.setattr(newer_database, "REMOVED_APPS", {"gone"})
    site.start()
    assert len(site.copies) == 1


@pytest.mark.parametrize("dump", sorted(ROOT.glob("tests/archive/*/database.sql")), ids=lambda dump: dump.parent.name)
def test_no_earlier_release_is_taken_for_a_later_one(dump):
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript(dump.read_text("utf-8"))
        assert newer_database._unknown(old.execute(newer_database.APPLIED)) == []


def test_every_migration_is_undone_if_it_fails():
    """Or a database could be changed, and not say so in its list of migrations."""
    assert all(migration.atomic for migration in MigrationLoader(None).disk_migrations.values())
