"""Two processes are one site."""

import signal
import subprocess
import sys
import urllib.parse
from html import unescape

import pytest

from games.accounts.passwords import GUESSES_A_NAME_AND_ADDRESS
from tests.support import bots
from tests.support.bots import hear, post
from tests.support.configuration import SETTINGS
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.process


def page_socket(server, login, page=None):
    """The socket of that page, following what the page follows."""
    html = bots.fetch(server.url + page, login=login)[1] if page else ""
    topics = [("follow", piece.partition('"')[0]) for piece in html.split('data-follow="')[1:]]
    return bots.browser_socket(server, f"/socket/?{urllib.parse.urlencode(topics)}", login)


def test_starting_together_migrates_once(cluster):
    applied = cluster.a.run("result = list(connection.cursor().execute('SELECT app, name FROM django_migrations'))")
    assert len(applied) == len(set(map(tuple, applied))) > 10
    assert cluster.logged_at_start == ""


def test_a_process_with_another_key_is_refused(cluster):
    environment = cluster.a.environment | {"CARDGAMES_SECRET_KEY": "another"}
    command = [sys.executable, ROOT / "manage.py", "serve", "--port", "0"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "same CARDGAMES_SECRET_KEY" in run.stderr


def test_options_in_the_address_leave_the_lock_timeout(cluster, tmp_path):
    url = cluster.a.environment["DATABASE_URL"] + "?options=-c%20work_mem%3D7MB"
    ask = "result = [connection.cursor().execute(f'SHOW {x}').fetchone()[0] for x in ('lock_timeout', 'work_mem')]"
    with Server(tmp_path, **cluster.a.environment | {"DATABASE_URL": url}) as server:
        assert server.run(ask) == ["5s", "7MB"]


async def test_the_lobby_pairing_chat_and_presence_are_shared(cluster):
    a, b = cluster.a, cluster.b
    ada, bob = a.player("ada"), a.player("bob")
    async with page_socket(b, bob, "/") as lobby, page_socket(a, ada) as adas_page:
        await hear(adas_page, "connected")
        post(a, "/play/dash/table/", ada, seen="listed", timed="on")
        await hear(lobby, "ada")
    post(a, "/play/speed/pair/", ada)
    async with page_socket(a, ada, "/pairing/") as waiting:
        post(b, "/play/speed/pair/", bob)
        async with page_socket(b, bob, "/pairing/"):
            table = "/matches/" + (await hear(waiting, "/matches/")).split("/matches/")[1][:13]
    async with page_socket(b, bob, table) as chat:
        await hear(chat, "connected")
        post(a, f"{table}chat/say/", ada, text="from afar")
        await hear(chat, "from afar")


async def test_the_settings_and_the_banner_are_shared(cluster):
    boss = cluster.a.player("boss", is_staff=True, is_superuser=True)

    def save(server, banner):
        page = bots.fetch(server.url + SETTINGS, login=boss)[1]
        seen = unescape(page.split('name="seen" value="')[1].partition('"')[0])
        switches = {"sign_up": "open", "chat": "free"} | dict.fromkeys(("guests", "uploads", "public_lists"), "on")
        post(server, SETTINGS, boss, seen=seen, name="cardgames", colour="#14634a", banner=banner, **switches)

    async with page_socket(cluster.b, boss) as page:
        await hear(page, "connected")
        save(cluster.a, "Back at noon")
        assert "Back at noon" in bots.fetch(cluster.b.url + "/rules/speed/")[1]
        await hear(page, "Back at noon")
        save(cluster.a, "")
        assert "noon" not in await hear(page, "site-banner")


def test_rate_limits_are_shared(cluster):
    servers = [cluster.a, cluster.b] * GUESSES_A_NAME_AND_ADDRESS
    answers = [post(server, "/accounts/login/", username="eve", password="x") for server in servers]
    assert ["Too many" in answer for answer in answers].index(True) == GUESSES_A_NAME_AND_ADDRESS


async def test_a_logout_closes_sockets_on_the_other_process_even_if_redis_was_away(cluster, redis):
    login = cluster.a.player("cy")
    async with page_socket(cluster.b, login) as page:
        await hear(page, "connected")
        redis.stop(signal.SIGKILL)
        try:
            post(cluster.a, "/accounts/logout/", login)
            await bots.until(lambda: "Cannot reach the other processes" in cluster.a.log)
        finally:
            redis.start()
        await bots.until(lambda: page.close_code)
    assert page.close_code == 4001
