"""Copies of the SQLite database: a backup, and the ones that are kept before an upgrade."""

import logging
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.utils import timezone

logger = logging.getLogger(__name__)

KEPT = 3
# Numbered, since the system clock may be set back.
NAME = re.compile(r"([1-9][0-9]{0,8})-on-[0-9-]{10}\.sqlite3")
# These grow whenever the site is used, and no migration adds to them.
USE = "SELECT name, seq FROM sqlite_sequence WHERE name IN ('accounts_player', 'matches_event', 'matches_seat')"


def write(target: Path, workshop: Path) -> None:
    """Consistent while a server runs, and whole or not at all. The caller clears up `workshop`, on the same disk."""
    draft = workshop / "draft"
    # It holds password hashes, and the seeds of matches still being played.
    draft.touch(mode=0o600)
    with closing(sqlite3.connect(draft)) as copy:
        copy.execute("PRAGMA fullfsync=ON")
        connection.ensure_connection()
        connection.connection.backup(copy)
        # So that the copy is one file, which opens on read-only storage too.
        copy.execute("PRAGMA journal_mode=DELETE")
    os.replace(draft, target)


def query(copy: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(f"{copy.as_uri()}?mode=ro", uri=True)) as opened:
        return opened.execute(sql).fetchall()


def from_upgrades() -> dict[int, Path]:
    """By number, the newest first."""
    found = ((int(name[1]), path) for path in _folder().glob("*") if (name := NAME.fullmatch(path.name)))
    return dict(sorted(found, reverse=True))


def keep_before_upgrade() -> None:
    """Call it with the lock for migrating, and `upgrade_finished` afterwards."""
    copies = from_upgrades()
    # Noted in the database, not beside it, so that the note goes when a copy is put back.
    earlier = copies.get(_ask("PRAGMA user_version")[0][0])
    if earlier and _is_current(earlier):
        logger.warning("The last upgrade did not finish. Trying again. The copy from before it is %s", earlier)
        return
    number = max(copies, default=0) + 1
    target = _folder() / f"{number}-on-{timezone.now():%Y-%m-%d}.sqlite3"
    try:
        with _workshop() as workshop:
            write(target, workshop)
    except (OSError, sqlite3.Error) as error:
        raise ImproperlyConfigured(
            f"The database was not upgraded, since no copy of it could be written in {_folder()} "
            f"({getattr(error, 'strerror', error)}). Make room there, or back it up elsewhere with `cardgames backup` "
            "and run `cardgames migrate`, which keeps no copy."
        ) from None
    try:
        _ask(f"PRAGMA user_version = {number}")
    except BaseException:
        # Or each restart would leave one more.
        target.unlink()
        raise
    for old in list(copies.values())[KEPT - 1 :]:
        old.unlink()
    logger.info("Upgrading the database. A copy of it as it was is kept in %s", target)


def upgrade_finished() -> None:
    if _ask("PRAGMA user_version") != [(0,)]:
        _ask("PRAGMA user_version = 0")


def _is_current(copy: Path) -> bool:
    """After a failed upgrade, an old release may have served the database for weeks without a look at the note."""
    try:
        then = dict(query(copy, USE))
    except sqlite3.Error:
        return False
    return all(last <= then.get(table, 0) for table, last in _ask(USE))


@contextmanager
def _workshop() -> Iterator[Path]:
    """Always the same folder, so that what a killed process left in it goes too."""
    workshop = _folder() / "unfinished"
    _folder().mkdir(mode=0o700, exist_ok=True)
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir(mode=0o700)
    try:
        yield workshop
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def _folder() -> Path:
    return settings.DATA_DIR / "before-upgrade"


def _ask(sql: str) -> list[Any]:
    with connection.cursor() as cursor:
        return list(cursor.execute(sql).fetchall())
