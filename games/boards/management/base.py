"""What the commands that read or print records have in common."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.engine.reading import read
from games.engine.record import Fault, Record
from games.rules import find_game


class RecordCommand(BaseCommand):
    requires_system_checks = ()

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)

        def one_line(message: str) -> NoReturn:
            parser.exit(2, f"{parser.prog}: {message}\n")

        if parser.called_from_command_line:
            parser.error = one_line  # type: ignore[method-assign]
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            try:
                super().run_from_argv(argv)
            finally:
                sys.stdout.flush()
        except OSError as error:
            # Python flushes once more as it exits, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1 if isinstance(error, BrokenPipeError) else f"cardgames {argv[1]}: {error.strerror}")
        except KeyboardInterrupt:
            sys.exit(130)

    def records_in(self, paths: Iterable[str]) -> Iterator[Record | Fault]:
        """Every record in these files, verified. Files that cannot be read are an error once the others are done."""
        unread = []
        for path in paths:
            try:
                with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
                    yield from read(file, find_game)
            except OSError as error:
                unread.append(f"cannot read {path!r}: {error.strerror}")
        if unread:
            raise CommandError("; ".join(unread))
