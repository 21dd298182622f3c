"""The servers under test. Each is a context manager with `pids`, `prepare(count)` and `sit(match)`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.bench.load.players import BrowserPlayer, PeerPlayer, RelayPlayer, Spectator
from tests.support.server import ROOT, Server
from tests.support.services import Postgres, Redis, Service

HERE = Path(__file__).parent
# On the project's own disk: the system's temporary folder may be in memory, where a sync costs nothing.
SCRATCH = ROOT / "build"
PEER_MODULES = Path(sys.prefix) / "peer"

SEAT_PLAYERS = """
from django.db import transaction
result = []
with transaction.atomic():
    for _ in range(count):
        names = [Player.objects.unused_name("Load") for seat in (0, 1)]
        logins = [log_in(name, "", {}) for name in names]
        result.append([make_match(*map(occupant, names), seed=seed, rated=True).id, logins])
"""


class Site(ExitStack):
    """`cardgames serve` with its default settings. With two processes, every match has a player on each."""

    def __init__(self, processes=1):
        super().__init__()
        self.processes = processes

    def __enter__(self):
        SCRATCH.mkdir(exist_ok=True)
        folder, variables = self.enter_context(tempfile.TemporaryDirectory(dir=SCRATCH)), {}
        if self.processes > 1:
            postgres, redis = Postgres(), Redis()
            postgres.command += ["-c", "fsync=on"]
            self.enter_context(postgres), self.enter_context(redis)
            variables = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
            variables["CARDGAMES_SECRET_KEY"] = os.urandom(32).hex()
        self.servers = [self.enter_context(Server(f"{folder}/{n}", **variables)) for n in range(self.processes)]
        self.pids = [server.process.pid for server in self.servers]
        return self

    def prepare(self, count, seed=None):
        return self.servers[0].run(SEAT_PLAYERS, count=count, seed=seed)

    async def sit(self, match, ports=None):
        match_id, logins = match
        ports = ports or [self.servers[seat % self.processes].port for seat in (0, 1)]
        return [await self._open(BrowserPlayer(seat), ports[seat], match_id, logins[seat]) for seat in (0, 1)]

    async def watch(self, match):
        return await self._open(Spectator(None), self.servers[0].port, match[0], "")

    async def say_ready(self, players):
        for player in players:
            await player.send({"type": "ready", "nonce": ""})

    async def _open(self, player, port, match_id, login):
        headers = {"Origin": f"http://127.0.0.1:{port}", "Cookie": f"sessionid={login}"}
        return await player.open(f"ws://127.0.0.1:{port}/matches/{match_id}/socket/", additional_headers=headers)


class Other(Service):
    @property
    def pids(self):
        return [self.process.pid]


class Relay(Other):
    def __init__(self):
        super().__init__()
        self.as_user = {"env": os.environ | {"PYTHONPATH": str(HERE)}}
        self.command = [sys.executable, "-m", "daphne", "-v", "0", "-b", "127.0.0.1", "-p", str(self.port)]
        self.command.append("relay:application")

    def prepare(self, count):
        return [os.urandom(6).hex() for _ in range(count)]

    async def sit(self, match):
        return [await RelayPlayer(seat).open(f"ws://127.0.0.1:{self.port}/{match}") for seat in (0, 1)]


class Peer(Other):
    def __init__(self, durable):
        super().__init__()
        self.as_user = {"env": os.environ | {"NODE_PATH": str(PEER_MODULES / "node_modules"), "NODE_ENV": "production"}}
        self.command = ["node", HERE / "peer" / "server.js", str(self.port), *(["store"] if durable else [])]

    @staticmethod
    def install():
        if not shutil.which("npm"):
            sys.exit("The peer needs Node.js and npm. Install them, or name other runs with --only.")
        PEER_MODULES.mkdir(exist_ok=True)
        shutil.copy(HERE / "peer" / "package.json", PEER_MODULES)
        subprocess.run(["npm", "install", "--silent", "--no-audit", "--ignore-scripts"], cwd=PEER_MODULES, check=True)

    def prepare(self, count):
        return [self._post("create", numPlayers=2)["matchID"] for _ in range(count)]

    async def sit(self, match):
        joins = [self._post(f"{match}/join", playerID=str(seat), playerName=f"seat{seat}") for seat in (0, 1)]
        url = f"ws://127.0.0.1:{self.port}/socket.io/?EIO=4&transport=websocket"
        return [await PeerPlayer(seat, match, joins[seat]["playerCredentials"]).open(url) for seat in (0, 1)]

    def _post(self, path, **body):
        url = f"http://127.0.0.1:{self.port}/games/speed/{path}"
        request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=30) as reply:
            return json.load(reply)
