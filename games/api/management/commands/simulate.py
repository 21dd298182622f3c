import secrets
import signal
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from games.api.offline import PROGRAM, Offline
from games.api.program import Program, ProgramFailed
from games.boards.management.base import RecordCommand
from games.engine.cards import Pair
from games.engine.record import Record, to_json
from games.engine.simulate import EPOCH, simulate
from games.rules import GAMES


class Command(RecordCommand):
    help = "Plays matches between bots, built-in or your own, and prints one record a line."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", choices=GAMES, metavar="GAME", help=" or ".join(GAMES))
        parser.add_argument("--count", type=_count, default=1, metavar="N", help="how many matches (default: 1)")
        parser.add_argument("--seed", metavar="S", help="any text; the same seed gives the same matches")
        parser.add_argument(
            "--option", type=_option, action="append", default=[], metavar="NAME=true|false", help="may be repeated"
        )
        parser.add_argument(
            "--bots",
            type=_levels,
            default="medium,medium",
            metavar="LEVEL,LEVEL",
            help=f"each easy, medium, hard, a number or {PROGRAM} (default: %(default)s)",
        )
        parser.add_argument(
            "--program",
            metavar="COMMAND",
            help=f"your own bot, for the level {PROGRAM}: it answers each line of state with a move or null",
        )

    def handle(
        self, *, game: str, count: int, seed: str | None, bots: Pair[str], program: str | None, **options: Any
    ) -> None:
        if PROGRAM in bots and program is None:
            raise CommandError(f"the level {PROGRAM} needs --program COMMAND")
        if PROGRAM not in bots and program is not None:
            raise CommandError(f"--program needs a seat, as in --bots {PROGRAM},medium")
        rulebook = GAMES[game]
        try:
            chosen = rulebook.options(dict(options["option"]))
            first, second = (level if level == PROGRAM else rulebook.levels[rulebook.level(level)] for level in bots)
        except ValueError as error:
            raise CommandError(error) from None
        created_at = EPOCH
        if seed is None:
            seed, created_at = secrets.token_hex(), timezone.now().replace(microsecond=0)
        with nullcontext(simulate) if program is None else self._seating(program) as play:
            for number in range(count):
                record = play(rulebook, chosen, (first, second), f"{seed}:{number}", created_at)
                self.stdout.write(to_json(record).decode())

    @contextmanager
    def _seating(self, command: str) -> Iterator[Callable[..., Record]]:
        try:
            with _unwinding_on(signal.SIGTERM, signal.SIGHUP), Program(command) as program:
                run = Offline(program, self._warn)
                yield run.play
        except ProgramFailed as failure:
            raise CommandError(failure) from None
        for reason, times in run.refused.items():
            self._warn(f"{times:,} in all refused as {reason}")

    def _warn(self, message: str) -> None:
        self.stderr.write(f"cardgames simulate: {message}")


@contextmanager
def _unwinding_on(*signals: signal.Signals) -> Iterator[None]:
    """By default these end Python on the spot, which would leave the program running. `nohup` is respected."""
    fatal = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999999999")
    return int(text)


def _option(text: str) -> tuple[str, bool]:
    name, _, value = text.partition("=")
    if value.lower() not in ("true", "false"):
        raise ArgumentTypeError(f"{text!r} is not NAME=true or NAME=false")
    return name, value.lower() == "true"


def _levels(text: str) -> Pair[str]:
    levels = [level.strip() for level in text.split(",")]
    if len(levels) != 2:
        raise ArgumentTypeError(
            f"{text!r} is not two levels (easy, medium, hard, a number or {PROGRAM}) with a comma between"
        )
    return levels[0], levels[1]
