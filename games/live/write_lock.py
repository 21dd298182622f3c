"""Puts moves first in line for SQLite's one write lock.

SQLite keeps no queue: whoever waits tries again ever more seldom, in the end every 0.1 s, and later comers pass them.
"""

import sqlite3
import time
from collections.abc import Callable

from django.conf import settings
from django.db import OperationalError, connection

TRY_EVERY = 0.001


def take_over_waiting() -> None:
    """On a thread that has not connected yet, and that does all its writing through `when_free`."""
    if connection.vendor == "sqlite":
        options = connection.settings_dict["OPTIONS"] | {"timeout": TRY_EVERY}
        connection.settings_dict = connection.settings_dict | {"OPTIONS": options}


def when_free(write: Callable[[], None]) -> None:
    """Given one statement or one transaction. It gives up after as long as any other write would."""
    began = time.monotonic()
    while True:
        try:
            return write()
        except OperationalError as error:
            is_locked = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            if not is_locked or time.monotonic() - began > settings.DATABASES["default"]["OPTIONS"]["timeout"]:
                raise
