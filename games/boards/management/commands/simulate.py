import secrets
from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from games.boards.management.base import RecordCommand
from games.engine.cards import Pair
from games.engine.record import to_json
from games.engine.simulate import EPOCH, simulate
from games.rules import GAMES


class Command(RecordCommand):
    help = "Plays bot matches on a simulated clock, and prints one record a line."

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
            help="each easy, medium, hard or a number (default: %(default)s)",
        )

    def handle(self, *, game: str, count: int, seed: str | None, bots: Pair[str], **options: Any) -> None:
        try:
            chosen = GAMES[game].options(dict(options["option"]))
            first, second = (GAMES[game].levels[GAMES[game].level(level)] for level in bots)
        except ValueError as error:
            raise CommandError(error) from None
        created_at = EPOCH
        if seed is None:
            seed, created_at = secrets.token_hex(), timezone.now().replace(microsecond=0)
        for number in range(count):
            self.stdout.write(
                to_json(simulate(GAMES[game], chosen, (first, second), f"{seed}:{number}", created_at)).decode()
            )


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
        raise ArgumentTypeError(f"{text!r} is not two levels (easy, medium, hard or a number) with a comma between")
    return levels[0], levels[1]
