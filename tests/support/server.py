"""The real `cardgames serve`, in a process of its own on loopback."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

PASSWORD = "correct horse battery"
ROOT = Path(__file__).resolve().parents[2]
OWN_VARIABLES = ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "DJANGO_SETTINGS_MODULE")
_migrated = bytearray()


class Server:
    def __init__(self, folder, **variables):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        inherited = {k: v for k, v in os.environ.items() if k not in OWN_VARIABLES and not k.startswith("CARDGAMES_")}
        self.environment = inherited | {"CARDGAMES_DATA_DIR": str(self.folder / "data")} | variables
        self.port = 0
        self.process = self._shell = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        if self._shell:
            self._shell.communicate()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def start(self, *arguments):
        """A restart keeps the port."""
        return self.start_command("serve", "--port", str(self.port), *arguments)

    def start_command(self, *arguments):
        with (self.folder / "server.log").open("a") as log:
            self.process = self._spawn(ROOT / "manage.py", *arguments, stderr=log)
        return self.read_address()

    def read_address(self):
        """Waits for the server to say that it is serving."""
        for line in self.process.stdout:
            if address := re.search(r"Serving at \S+:(\d+)", line):
                self.port = int(address[1])
                return self
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def start_daphne(self):
        """The stock command, in place of `serve`. Set `port` first."""
        with (self.folder / "server.log").open("a") as log:
            self.process = self._spawn("-m", "daphne", "-p", str(self.port), "cardgames.asgi:application", stderr=log)
        while self.process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return self
            time.sleep(0.05)
        raise RuntimeError(f"Daphne did not start:\n{self.log}")

    def stop(self, how=signal.SIGTERM):
        """Returns the exit code."""
        if self.process.poll() is None:
            self.process.send_signal(how)
        try:
            self.process.communicate(timeout=20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise
        except ValueError:
            pass  # Stopped before.
        return self.process.returncode

    def run(self, code, **names):
        """Run Python against this server's database and return its `result`. See shell.py for what is imported."""
        self._shell = self._shell or self._spawn("-m", "tests.support.shell", stdin=subprocess.PIPE)
        print(json.dumps([code, names]), file=self._shell.stdin, flush=True)
        failure, result = json.loads(self._shell.stdout.readline())
        assert not failure, failure
        return result

    def command(self, *arguments, **options):
        """`cardgames ARGUMENTS` with this server's variables, run to its end."""
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=120, **options)

    def player(self, name, **fields):
        """Makes the player if need be, and returns the key of a new login, for the `sessionid` cookie."""
        return self.run("result = log_in(name, password, fields)", name=name, password=PASSWORD, fields=fields)

    def match(self, host, opponent=None, **terms):
        """As `make_match`, with names for players. Returns the ID."""
        code = "result = make_match(occupant(host), opponent and occupant(opponent), **terms).id"
        return self.run(code, host=host, opponent=opponent, terms=terms)

    def events(self, match_id):
        code = "result = [entry_to_dict(e) for e in log.read(id, Match.objects.get(pk=id).rulebook)]"
        return self.run(code, id=match_id)

    def _spawn(self, *arguments, **streams):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.Popen(command, cwd=ROOT, env=self.environment, stdout=subprocess.PIPE, text=True, **streams)


@contextmanager
def faultless_server(folder, **variables):
    """One that must log no traceback. Only the first in a process migrates SQLite, which is most of a start."""
    server, database = Server(folder, **variables), Path(folder, "data", "cardgames.sqlite3")
    on_sqlite = "DATABASE_URL" not in variables
    if on_sqlite and _migrated:
        database.parent.mkdir()
        database.write_bytes(_migrated)
    with server:
        if on_sqlite and not _migrated:
            with closing(sqlite3.connect(database)) as new:
                _migrated.extend(new.serialize())
        yield server
    assert "Traceback" not in server.log, server.log
