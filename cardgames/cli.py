"""The `cardgames` command: Django's commands, with the database prepared and errors in one line."""

import os
import secrets
import sys
from difflib import get_close_matches
from typing import Any, NoReturn

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, CommandParser, ManagementUtility, get_commands
from django.db import Error

from cardgames import __version__, database, newer_database
from cardgames.logs import one_line

# These work on records alone, whatever state the site's configuration is in.
NEED_NO_SITE = {"review", "simulate", "verify"}
SITE_VARIABLES = ("CARDGAMES_URL", "CARDGAMES_PROXIES", "DATABASE_URL", "EMAIL_URL", "REDIS_URL")
PREPARE_NOTHING = {"backup", "check", "diffsettings", "findstatic", "sendtestemail", "serve", *NEED_NO_SITE}
SEE_TABLES_AS_THEY_ARE = {"dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"}
# What `help` lists of Django's. The rest are for development, and run all the same.
FOR_OPERATORS = {
    "createsuperuser": "Makes an administrator.",
    "changepassword": "Sets a player's password.",
    "check": "With --deploy, checks the settings of a public site.",
    "sendtestemail": "Sends a message through EMAIL_URL.",
    "migrate": "Brings the database up to date, as `serve` does when it starts, but keeps no copy.",
    "dumpdata": "Prints the database as JSON, as for a move to PostgreSQL.",
    "loaddata": "Loads what `dumpdata` printed.",
}


class Commands(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        ours = {name for name, app in get_commands().items() if app.split(".")[0] in ("cardgames", "games")}
        lines = ["Usage: cardgames COMMAND [ARGUMENTS]. `cardgames help COMMAND` says more.", "", "Commands:"]
        for name in ["serve", *sorted(ours - {"serve", "runserver"})]:
            lines.append(f"  {name:17}{self.fetch_command(name).help}")
        lines += ["", "From Django (`cardgames help --commands` names the rest):"]
        return "\n".join(lines + [f"  {name:17}{purpose}" for name, purpose in FOR_OPERATORS.items()])

    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand not in get_commands():
            guess = "".join(f" Did you mean {name}?" for name in get_close_matches(subcommand, get_commands(), 1))
            raise CommandError(f"There is no command {subcommand!r}.{guess} `cardgames help` lists them.")
        plain: Any = type(super().fetch_command(subcommand))

        class Prepared(plain):  # type: ignore[misc]
            def get_version(self) -> str:
                return __version__

            def create_parser(self, *args: Any, **kwargs: Any) -> CommandParser:
                parser = super().create_parser(*args, **kwargs)
                parser.error = lambda message: _fail(f"{parser.prog}: {message}", 2)
                return parser  # type: ignore[no-any-return]

            def execute(self, *args: Any, **options: Any) -> Any:
                try:
                    if subcommand in SEE_TABLES_AS_THEY_ARE:
                        database.reach()
                        if subcommand == "migrate":
                            newer_database.refuse_if_reachable()
                    elif subcommand not in PREPARE_NOTHING:
                        database.prepare()
                    return super().execute(*args, **options)
                except CommandError as error:
                    if type(error) is not CommandError or options["traceback"]:
                        raise
                    _fail(f"cardgames {subcommand}: {error}", error.returncode)

        return Prepared()


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] in (["version"], ["--version"]):
        return print(__version__)
    # Not a default: the shell may be set up for some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "cardgames.settings"
    if not arguments or arguments[0] in {"help", "--help", "-h", *NEED_NO_SITE}:
        os.environ.update(dict.fromkeys(SITE_VARIABLES, ""))
        os.environ.update(CARDGAMES_PRIVATE="true", CARDGAMES_SECRET_KEY=secrets.token_hex())
    try:
        # Here, since Django would keep a settings error to itself until it could show it as something else.
        django.setup()
        Commands(["cardgames", *arguments]).execute()
    except KeyboardInterrupt:
        sys.exit(130)
    except (CommandError, ImproperlyConfigured, Error, OSError) as error:
        if "--traceback" in arguments:
            raise
        _fail(f"cardgames: {'The database failed: ' if isinstance(error, Error) else ''}{error}", 1)
    return None


def _fail(message: str, code: int) -> NoReturn:
    print(one_line(message), file=sys.stderr)
    sys.exit(code)
