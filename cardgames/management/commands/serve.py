import errno
import sys
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from cardgames import addresses, database, health
from cardgames.variables import bracketed
from games.accounts.models import Player
from games.live.hall import pause_running_matches
from games.push import bridge

OPEN_FILES = 65_536


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def host_name(text: str) -> str:
    # The system would take an empty one to mean every address.
    if not (host := text.strip("[] ")) or not host.isascii():
        raise ArgumentTypeError(f"{text!r} is not an address")
    return host


class Command(BaseCommand):
    help = "Migrates the database, then serves the site."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", type=host_name, default="127.0.0.1", help="0.0.0.0 lets in the other devices on your network"
        )
        parser.add_argument("--port", type=port_number, default=8000, help="8000 unless given; 0 takes any free one")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        _refuse_half_a_cluster()
        if not settings.SITE_URL:
            settings.ALLOWED_HOSTS += addresses.allowed(host)
        _allow_many_sockets()
        with database.serving():
            from cardgames.asgi import application
            from cardgames.server import SiteServer

            self.check()
            if not bridge.is_shared():
                pause_running_matches()
            has_administrator = Player.objects.filter(is_superuser=True, is_active=True).exists()
            connection.close()
            try:
                SiteServer(application, host, port, partial(self._announce, has_administrator, host)).run()
            except OSError as error:
                remedy = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
                where = f"{bracketed(host)}:{port}"
                raise CommandError(f"Cannot listen on {where} ({error.strerror}). Choose another {remedy}.") from None

    def _announce(self, has_administrator: bool, host: str, port: int) -> None:
        lines = [f"Serving at http://{bracketed(host)}:{port}/"]
        if settings.SITE_URL:
            lines.append(f"Pages answer only at the public address, {settings.SITE_URL}/")
        else:
            lines += [f"On your network: http://{address}:{port}/" for address in addresses.on_the_network(host)]
        if settings.SITE_URL.startswith("https:") and not settings.PROXIES:
            lines.append("Set CARDGAMES_PROXIES, or all visitors will share the rate limits of the proxy's address.")
        if not has_administrator:
            lines.append(f"There is no administrator yet. To make one: {_own_command()} createsuperuser")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def _own_command() -> str:
    """As it was started, since a virtual environment's `cardgames` is often not on the path."""
    return f"{sys.executable} {sys.argv[0]}" if sys.argv[0].endswith(".py") else sys.argv[0]


def _refuse_half_a_cluster() -> None:
    if (connection.vendor == "postgresql") != bool(settings.REDIS_URL):
        given, missing = ("REDIS_URL", "DATABASE_URL") if settings.REDIS_URL else ("DATABASE_URL", "REDIS_URL")
        raise CommandError(f"{given} is set but {missing} is not. Set both, or neither for one process on SQLite.")
    if settings.REDIS_URL and (fault := health.redis_fault()):
        raise CommandError(f"Cannot reach the Redis in REDIS_URL: {fault}")


def _allow_many_sockets() -> None:
    """The usual allowance of 256 or 1,024 open files is a few hundred players."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(most, OPEN_FILES)
        if 0 <= allowed < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
