import errno
import os
import socket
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

OPEN_FILES = 65_536
# Set for the process that `--reload` starts, which runs the same command line.
RELOADED_PORT = "CARDGAMES_RELOADED_PORT"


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
        parser.add_argument(
            "--reload", action="store_true", help="for development: debug pages, and a restart when the code changes"
        )

    def handle(self, *args: Any, host: str, port: int, reload: bool, **options: Any) -> None:
        if reload:
            if RELOADED_PORT not in os.environ:
                return _restart_on_changes(host, port)
            settings.DEBUG, port = True, int(os.environ[RELOADED_PORT])
        _refuse_half_a_cluster()
        if not settings.SITE_URL:
            settings.ALLOWED_HOSTS += addresses.allowed(host)
        _allow_many_sockets()
        from cardgames import event_loop

        selector = event_loop.install()
        from cardgames.asgi import application
        from cardgames.server import SiteServer

        application.prepare()
        self.check()
        has_administrator = Player.objects.filter(is_superuser=True, is_active=True).exists()
        connection.close()
        application.collector.take_over()
        # A page that is being rendered keeps a move waiting this long at most, each time that it needs the interpreter.
        sys.setswitchinterval(0.0001)
        try:
            return SiteServer(application, selector, host, port, partial(self._announce, has_administrator, host)).run()
        except OSError as error:
            raise _cannot_listen(host, port, error) from None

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


def _cannot_listen(host: str, port: int, error: OSError) -> CommandError:
    remedy = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
    return CommandError(f"Cannot listen on {bracketed(host)}:{port} ({error.strerror}). Choose another {remedy}.")


def _restart_on_changes(host: str, port: int) -> None:
    import watchfiles

    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            os.environ[RELOADED_PORT] = str(probe.getsockname()[1])
    except OSError as error:
        raise _cannot_listen(host, port, error) from None
    watched = [
        settings.PACKAGE,
        settings.PACKAGE.parent / "games",
        settings.ASSETS / "templates",
        *settings.STATICFILES_DIRS,
    ]
    watchfiles.run_process(*watched, target="cardgames.cli.main", sigint_timeout=15)


def _own_command() -> str:
    """As it was started, since a virtual environment's `cardgames` is often not on the path."""
    return f"{sys.executable} {sys.argv[0]}" if sys.argv[0].endswith(".py") else sys.argv[0]


def _refuse_half_a_cluster() -> None:
    if fault := database.half_a_cluster():
        raise CommandError(fault)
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
