import sqlite3
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from cardgames import copies, database

KEPT_BY_THE_SITE = ("cardgames.sqlite3", "secret-key", "last-backup")


class Command(BaseCommand):
    help = "Writes a consistent copy of the SQLite database. The server may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="replaced, once the new copy is complete")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL. Back it up with pg_dump.")
        target = file.resolve()
        if target.parent == settings.DATA_DIR.resolve() and target.name.startswith(KEPT_BY_THE_SITE):
            raise CommandError(f"{file} is one of the site's own files. Choose another name.")
        if target.exists() and not target.is_file():
            raise CommandError(f"{file} is not a file. Name the file to write.")
        # A copy taken before an upgrade is wanted as it was, and so is one of a database that is newer than the code.
        database.prepare("if new")
        try:
            with tempfile.TemporaryDirectory(dir=target.parent) as workshop:
                copies.write(target, Path(workshop))
            [(matches,)] = copies.query(target, "SELECT count(*) FROM matches_match")
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot write {file}: {getattr(error, 'strerror', error)}") from None
        self.stdout.write(f"Copied the database in {settings.DATA_DIR} to {file} (matches: {matches}).")
        try:
            settings.LAST_BACKUP_FILE.touch()
        except OSError as error:
            self.stderr.write(f"The admin will not show this backup: {settings.LAST_BACKUP_FILE}: {error.strerror}")
