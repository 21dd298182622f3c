"""The commands and the nginx configuration in docs/deployment.md, run as they stand there."""

import asyncio
import configparser
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
import tomllib
import urllib.parse
import urllib.request
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.support import bots
from tests.support.docs import documented
from tests.support.server import PASSWORD, ROOT, Server
from tests.support.services import Service, free_port, program

pytestmark = pytest.mark.process

# Rated matches, their chat and whatever else the other apps hang on them.
FILL = """
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from games.accounts.models import Block
from games.chat import talk
from games.lobby import rematches
from games.moderation import reports
from games.moderation.models import FOR_GOOD, Action, Sanction
ada, bob = occupant("ada"), occupant("Zoë")
ada.groups.add(*Group.objects.all())
ada.user_permissions.add(Permission.objects.get(codename="view_match"))
result = []
for game in ("speed", "dash"):
    match = make_match(ada, bob, game, rated=True)
    talk.say(match, bob, "bonne chance ♠")
    play(match)
    result.append(match.id)
rematches.ask(match, ada)
with transaction.atomic():
    case = reports.file(ada, bob, "abuse", "rude", match=match).case
action = Action.objects.create(moderator=ada, kind="mute", reason="rude", player=bob, case=case, until=FOR_GOOD)
Sanction.objects.create(action=action, player=bob)
Block.objects.create(blocker=ada, blocked=occupant("north"))
"""
EVERY_ROW = """
from django.apps import apps
from django.core import serializers
result = {
    model._meta.label: json.loads(
        serializers.serialize("json", model._base_manager.order_by("pk"), use_natural_foreign_keys=True)
    )
    for model in apps.get_models()
    if model._meta.label not in ("contenttypes.ContentType", "auth.Permission")
}
"""


def follow(label, server, **variables):
    steps = documented("deployment.md", label)
    command = f'cardgames() {{ {shlex.join([sys.executable, str(ROOT / "manage.py")])} "$@"; }}\n{steps}'
    subprocess.run(["bash", "-ec", command], cwd=server.folder, env=server.environment | variables, check=True)


async def test_a_backup_taken_during_play_restores_to_a_match_that_can_be_finished(lone, mid_match):
    game = await mid_match([lone], [lone])
    shown = game.players[0].state["seq"]
    for player in game.players:
        player.pace = 1.0
    await asyncio.to_thread(follow, "sh backup", lone)
    for player in game.players:
        player.task.cancel()
    later = lone.match("north")
    lone.stop()
    follow("sh restore", lone)
    lone.start()
    assert len(lone.events(game.id)) > shown
    assert bots.fetch(f"{lone.url}/matches/{later}/")[0] == 404
    game.players = [bots.Bot(key, game.id, lone) for key in lone.keys.values()]
    await game.finish()


def test_a_site_moves_to_postgresql_with_every_row_and_replay(lone, postgres, redis, tmp_path):
    login, _ = lone.player("ada"), lone.player("Zoë")
    ids = lone.run(FILL)
    paths = [f"/matches/{match_id}/record.json" for match_id in ids]
    records = [bots.fetch(lone.url + path) for path in paths]
    lone.stop()
    follow("sh move", lone, NEW_DATABASE=(database := postgres.new_database()))
    rows = lone.run(EVERY_ROW)
    assert all(rows[label] for label in ("matches.Event", "ratings.RatingChange", "moderation.Action", "auth.Group"))
    lone.start()
    variables = {"DATABASE_URL": database, "REDIS_URL": redis.url, "CARDGAMES_DATA_DIR": str(lone.folder / "data")}
    moved = Server(tmp_path, **variables)
    # Before it starts: a running server does the follow-ups that were moved with the rest.
    assert moved.run(EVERY_ROW) == rows
    with moved:
        assert [bots.fetch(moved.url + path) for path in paths] == records
        for match_id in ids:
            assert bots.audit(moved, match_id, [])
            assert bots.fetch(f"{moved.url}/matches/{match_id}/replay/")[0] == 200
        assert "/players/ada/" in bots.fetch(f"{moved.url}/", login=login)[1]
        # New rows must not be given the ids of moved ones.
        assert bots.fetch(f"{moved.url}/api/v1/matches", lone.keys["north"], {"game": "dash", "bot": "easy"})[0] == 201


def test_the_systemd_unit_keeps_restarting_and_can_see_its_home(tmp_path):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(documented("deployment.md", "systemd"))
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"
    assert unit["Service"]["Environment"] == f"HOME=/var/lib/{unit['Service']['StateDirectory']}"
    assert f"--home-dir /var/lib/{unit['Service']['StateDirectory']} " in documented("deployment.md", "sh")
    if analyze := shutil.which("systemd-analyze"):
        file = tmp_path / "cardgames@8000.service"
        file.write_text(documented("deployment.md", "systemd").replace("/opt/cardgames/bin/cardgames", sys.executable))
        run = subprocess.run([analyze, "verify", file], capture_output=True, text=True)
        assert (run.returncode, file.name in run.stderr) == (0, False), run.stderr


def test_no_install_gets_the_openskill_that_rates_draws_wrongly():
    assert "pip install -c constraints.txt" in documented("deployment.md", "sh")
    required = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    (openskill,) = (requirement for requirement in required if requirement.name == "openskill")
    assert list(openskill.specifier.filter(["6.1.0", "6.1.3", "6.2.0"])) == ["6.2.0"]


@pytest.mark.parametrize("system", ["linux", "darwin"])
@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_each_machine_has_one_pin_for_each_package(system, machine):
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#"]
    here = [
        pin
        for pin in pins
        if not pin.marker or pin.marker.evaluate({"sys_platform": system, "platform_machine": machine})
    ]
    assert sorted(pin.name for pin in here) == sorted({pin.name for pin in pins})
    (cryptography,) = (pin for pin in here if pin.name == "cryptography")
    # Later releases have no wheel for an Intel Mac.
    assert cryptography.specifier.contains("48.0.1") == ((system, machine) == ("darwin", "x86_64"))


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def test_nginx_answers_over_ipv6():
    if not has_ipv6():
        pytest.skip("this machine has no IPv6")
    with Nginx(free_port()) as nginx:
        line = socket.create_connection(("::1", nginx.port))
        with nginx.trust.wrap_socket(line, server_hostname="localhost") as secured:
            assert secured.version().startswith("TLS")


class Nginx(Service):
    """The documented file, with its host, ports and certificate swapped for ours."""

    def __init__(self, upstream_port):
        nginx, openssl = program("nginx", "nginx"), program("openssl", "openssl")
        super().__init__()
        self.url = f"https://localhost:{self.port}"
        certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        certify += " -keyout privkey.pem -out fullchain.pem"
        subprocess.run([openssl, *certify.split()], cwd=self.folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        site = documented("deployment.md", "nginx")
        for theirs, ours in {
            "127.0.0.1:8000": f"127.0.0.1:{upstream_port}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen [::]:80": f"listen [::1]:{free_port()}" if has_ipv6() else "#",
            "listen [::]:443": f"listen [::1]:{self.port}" if has_ipv6() else "#",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "cards.example.org": "localhost",
            "/etc/ssl/cardgames": str(self.folder),
        }.items():
            site = site.replace(theirs, ours)
        paths = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log access.log; {paths}\n{site} }}"
        (self.folder / "nginx.conf").write_text(main)
        self.command = [nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


async def test_a_person_signs_up_and_bots_play_a_match_through_nginx(tmp_path, monkeypatch, new_game):
    port = free_port()
    with Nginx(port) as nginx:
        server = Server(tmp_path, CARDGAMES_URL=nginx.url, CARDGAMES_PROXIES="1")
        server.port = port
        cookies = urllib.request.HTTPCookieProcessor()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=nginx.trust), cookies
        monkeypatch.setattr(bots, "DIRECT", browser := urllib.request.build_opener(*handlers))
        with server:
            keys = {name: bots.token(server, name) for name in ("north", "south")}
            site = SimpleNamespace(url=nginx.url, run=server.run, keys=keys)
            game = new_game([site], [site], ssl=nginx.trust)
            await game.finish()

            page = bots.fetch(f"{nginx.url}/accounts/signup/")[1]
            form = {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]}
            form = urllib.parse.urlencode(form | {"username": "ada", "password1": PASSWORD}).encode()
            headers = {"Origin": nginx.url, "X-Forwarded-For": "192.0.2.1"}
            with browser.open(urllib.request.Request(f"{nginx.url}/accounts/signup/", form, headers)) as reply:
                assert reply.url == f"{nginx.url}/"
                assert reply.headers["Strict-Transport-Security"]
            (login,) = (cookie for cookie in cookies.cookiejar if cookie.name == "sessionid")
            assert login.secure

            def table(origin):
                url = f"wss://localhost:{nginx.port}/matches/{game.id}/socket/"
                cookie = {"Cookie": f"sessionid={login.value}"}
                return connect(url, ssl=nginx.trust, proxy=None, origin=origin, additional_headers=cookie)

            async with table(nginx.url) as line:
                assert "north" in await line.recv() + await line.recv()
            with pytest.raises(InvalidStatus, match="403"):
                await table("https://localhost")
        assert "Traceback" not in server.log
