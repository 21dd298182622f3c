import json
import sys
from tempfile import TemporaryFile
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.urls import reverse

from games.boards.management.base import RecordCommand
from games.engine.record import Fault, from_dict, to_json
from games.replays.records import store
from games.rules import find_game


class Command(RecordCommand):
    help = "Verifies match records, stores them as replays labelled as imported, and prints each one's path."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="one record, or one a line; - is standard input")

    def handle(self, *, files: list[str], **options: Any) -> None:
        imported = [self._import(path) for path in files]
        if not all(imported):
            sys.exit(1)

    def _import(self, path: str) -> bool:
        """A file with one bad record gives nothing, so it can be mended and imported again without doubles."""
        sound = True
        # Verified records wait on disk: one transaction for a large file would lock out the matches being played.
        with TemporaryFile() as verified:
            try:
                for number, outcome in enumerate(self.records_in([path]), 1):
                    if isinstance(outcome, Fault):
                        sound = False
                        self.stderr.write(f"{path}: record {number}: {outcome}")
                    elif sound:
                        verified.write(to_json(outcome) + b"\n")
            except CommandError as unreadable:
                self.stderr.write(str(unreadable))
                return False
            verified.seek(0)
            for line in verified if sound else ():
                match = store(from_dict(json.loads(line), find_game), imported=True, listed=True)
                self.stdout.write(reverse("replay", args=[match.id]))
        return sound
