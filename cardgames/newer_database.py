"""Refusing a database that a later release has migrated. This one would misread it, and write what that one cannot."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cardgames import copies

# Name an app here when it is removed. Its rows stay in every database, and would pass for those of a later release.
REMOVED_APPS: frozenset[str] = frozenset()
APPLIED = "SELECT app, name FROM django_migrations"


def refuse(applied: Iterable[tuple[str, str]]) -> None:
    if not (unknown := _unknown(applied)):
        return
    if connection.vendor != "sqlite":
        way_back = "restore the dump that you took before the upgrade"
    elif copy := _copy_that_fits():
        way_back = f"put back the copy {copy}"
    else:
        way_back = "restore a backup from before the upgrade"
    more = f" and {len(unknown) - 1} more" if unknown[1:] else ""
    raise ImproperlyConfigured(
        f"The database is newer than this code ({settings.VERSION}), which lacks its migration {unknown[0]}{more}. "
        f"Nothing was changed. Run the newer release again, or {way_back} and lose what has happened since. "
        "docs/upgrading.md has the steps."
    )


def refuse_if_reachable() -> None:
    """Makes neither the database nor its pool. Whatever else is wrong is for a later step to say."""
    if connection.vendor == "sqlite" and not os.path.exists(connection.settings_dict["NAME"]):
        return
    backend: Any = connection
    with suppress(backend.Database.Error), closing(backend.Database.connect(**backend.get_connection_params())) as own:
        refuse(own.execute(APPLIED).fetchall())


def _unknown(applied: Iterable[tuple[str, str]]) -> list[str]:
    ours = MigrationLoader(None).disk_migrations
    # A squashed migration answers for those that it replaces, once their files are gone too.
    known = {*ours, *(tuple(replaced) for migration in ours.values() for replaced in migration.replaces)}
    return sorted(f"{app}.{name}" for app, name in applied if (app, name) not in known and app not in REMOVED_APPS)


def _copy_that_fits() -> Path | None:
    """Not just the newest: the site may have been upgraded twice since."""
    for copy in copies.from_upgrades().values():
        with suppress(sqlite3.Error):
            if not _unknown(copies.query(copy, APPLIED)):
                return copy
    return None
