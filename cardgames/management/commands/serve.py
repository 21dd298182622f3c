from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command

from cardgames import data_folder
from games.live.hall import pause_running_matches
from games.push import bridge


class Command(BaseCommand):
    help = "Migrates the database, then serves the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in the other devices on your network")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from cardgames.asgi import application
        from cardgames.server import SiteServer

        data_folder.create(settings.DATA_DIR)
        call_command("migrate", verbosity=0)
        if not bridge.is_shared():
            pause_running_matches()

        def announce(port: int) -> None:
            self.stdout.write(f"Serving at http://{host}:{port}/")
            self.stdout.flush()

        SiteServer(application, f"tcp:port={port}:interface={host}:backlog=1024", announce).run()
