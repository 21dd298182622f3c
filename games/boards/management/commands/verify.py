import sys
from typing import Any

from django.core.management.base import CommandParser

from games.boards.management.base import RecordCommand
from games.engine.record import Fault


class Command(RecordCommand):
    help = "Checks match records against the rules and their seeds, and prints a line for each."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="one record, or one a line; - is standard input")

    def handle(self, *, files: list[str], **options: Any) -> None:
        all_ok = True
        for outcome in self.records_in(files):
            if isinstance(outcome, Fault):
                all_ok = False
                # A reason may quote the file, and not every terminal can show every letter.
                self.stdout.write(str(outcome).encode("ascii", "backslashreplace").decode())
            else:
                self.stdout.write("ok" if outcome.fairness else "ok (no seed)")
        if not all_ok:
            sys.exit(1)
