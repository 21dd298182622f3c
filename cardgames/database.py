"""Getting the database ready for a command, and making sure that the servers which share it may."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Literal

from channels.db import database_sync_to_async
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils.crypto import salted_hmac
from filelock import BaseFileLock, FileLock, Timeout

from cardgames import copies, data_folder, newer_database

SET_UP_LOCK = int.from_bytes(b"cardgame")
CHECK_POOL_EVERY = 2.0
SERVER_NAME = "cardgames serve "


def reach() -> None:
    if connection.vendor == "sqlite":
        return data_folder.create(settings.DATA_DIR)
    backend: Any = connection
    try:
        # Not through the pool, which would wait, try again, and then not say what was wrong.
        backend.Database.connect(**backend.get_connection_params()).close()
    except backend.Database.Error as error:
        reason = str(error).splitlines()[0]
        raise ImproperlyConfigured(f"Cannot reach the database in DATABASE_URL: {reason}") from None
    return None


def prepare(migrate: Literal["if new", "if behind", "always"] = "if behind") -> None:
    """A server always migrates, since that also brings the permissions and groups up to date."""
    reach()
    with _one_at_a_time():
        if not (applied := MigrationRecorder(connection).applied_migrations()):
            return _migrate()
        if migrate == "if new":
            return None
        newer_database.refuse(applied)
        executor = MigrationExecutor(connection)
        behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if behind and connection.vendor == "sqlite":
            copies.keep_before_upgrade()
        if behind or migrate == "always":
            _migrate()
        if connection.vendor == "sqlite":
            copies.upgrade_finished()
    return None


def prepare_for_server() -> BaseFileLock | None:
    """Refuses if the servers already using it could not work with this one. Keep the lock for as long as it serves."""
    if connection.vendor == "postgresql":
        _join_the_others()
        return None
    data_folder.create(settings.DATA_DIR)
    # The system lets go of it when the process ends, however it ends.
    lock = FileLock(settings.DATA_DIR / "server.lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise ImproperlyConfigured(
            f"Another server is using {settings.DATA_DIR}. Stop it, give this one its own CARDGAMES_DATA_DIR, "
            "or set DATABASE_URL and REDIS_URL to run several as one site."
        ) from None
    prepare("always")
    return lock


def half_a_cluster() -> str:
    if (connection.vendor == "postgresql") == bool(settings.REDIS_URL):
        return ""
    given, missing = ("REDIS_URL", "DATABASE_URL") if settings.REDIS_URL else ("DATABASE_URL", "REDIS_URL")
    return f"{given} is set but {missing} is not. Set both, or neither for one process on SQLite."


async def keep_connections() -> None:
    if connection.vendor == "sqlite":
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(initializer=stay_connected))
        await database_sync_to_async(stay_connected)()
    # After PostgreSQL restarts, the pool would find its dead connections one by one, waiting longer after each.
    while pool := getattr(connection, "pool", None):
        await asyncio.sleep(CHECK_POOL_EVERY)
        await asyncio.to_thread(pool.check)


def stay_connected() -> None:
    """For a thread that lives as long as the server. Opening SQLite costs more than most queries."""
    if connection.vendor == "sqlite":
        connection.close()
        connection.settings_dict = connection.settings_dict | {"CONN_MAX_AGE": None}


def _migrate() -> None:
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _join_the_others() -> None:
    # Each server's connections are named after its key, so PostgreSQL knows the keys in use for as long as they are.
    name = SERVER_NAME + salted_hmac("server name", "", algorithm="sha256").hexdigest()[:12]
    connection.settings_dict["OPTIONS"]["application_name"] = name
    prepare("always")
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND starts_with(application_name, %s) AND application_name <> %s",
            [SERVER_NAME, name],
        )
        if cursor.fetchone():
            raise ImproperlyConfigured(
                "Another server of this site has a different secret key. Give them all the same CARDGAMES_SECRET_KEY."
            )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SET lock_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [SET_UP_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SET_UP_LOCK])
            cursor.execute("RESET lock_timeout")
