from typing import Any

from django.conf import settings
from django.contrib.staticfiles.management.commands import runserver
from django.core.management import call_command


class Command(runserver.Command):
    """Django's own has no sockets. Its arguments are still taken."""

    help = "The same as `serve --reload`."
    addr: str
    port: str

    def run(self, **options: Any) -> None:
        settings.DEBUG = True
        call_command("serve", host=self.addr, port=int(self.port), reload=options["use_reloader"])
