import sys
from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.boards.management.base import RecordCommand
from games.engine.record import Fault, review_to_json


class Command(RecordCommand):
    help = "Reviews match records, and prints each one's review as a line of JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="one record, or one a line; - is standard input")

    def handle(self, *, files: list[str], **options: Any) -> None:
        self.all_ok = True
        for path in files:
            try:
                self._review(path)
            except CommandError as unread:
                self._report(str(unread))
        if not self.all_ok:
            sys.exit(1)

    def _review(self, path: str) -> None:
        for number, outcome in enumerate(self.records_in([path]), 1):
            if isinstance(outcome, Fault):
                self._report(f"{path!r}, record {number}: {outcome}")
            else:
                # As bytes, since JSON is UTF-8 whatever the terminal is. A review takes a while, so each goes at once.
                sys.stdout.buffer.write(review_to_json(outcome.id, outcome.game, outcome.review()) + b"\n")
                sys.stdout.buffer.flush()

    def _report(self, problem: str) -> None:
        self.all_ok = False
        self.stderr.write(f"cardgames review: {problem}")
