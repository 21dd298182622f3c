"""The nginx configuration in docs/deployment.md, and the Caddyfile, each in front of a real server."""

import http.client
import http.server
import re
import socket
import ssl
import subprocess
import sys
import threading
import urllib.parse
import urllib.request
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from cardgames.routing import sockets
from games.accounts.passwords import GUESSES_A_NAME_AND_ADDRESS
from tests.support import bots
from tests.support.docs import documented
from tests.support.secret_paths import SECRET, secret_paths
from tests.support.server import PASSWORD, ROOT, Server
from tests.support.services import Service, free_port, program, wait_until

pytestmark = pytest.mark.process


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


def with_processes(recipe, address, ports):
    """Repeats the line that has the address, once for each process."""
    (line,) = (line for line in recipe.splitlines() if address in line)
    return recipe.replace(line, "\n".join(line.replace(address, f"127.0.0.1:{port}") for port in ports))


class Nginx(Service):
    """The documented file, with its host, ports and certificate swapped for ours."""

    def __init__(self, *upstream_ports):
        nginx, openssl = program("nginx", "nginx"), program("openssl", "openssl")
        super().__init__()
        self.url = f"https://localhost:{self.port}"
        self.plain_port = free_port()
        certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        certify += " -keyout privkey.pem -out fullchain.pem"
        subprocess.run([openssl, *certify.split()], cwd=self.folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        site = documented("deployment.md", "nginx")
        site = with_processes(site, "127.0.0.1:8000", upstream_ports)
        for theirs, ours in {
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen [::]:80": f"listen [::1]:{free_port()}" if has_ipv6() else "#",
            "listen [::]:443": f"listen [::1]:{self.port}" if has_ipv6() else "#",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "cards.example.org": "localhost",
            "/etc/ssl/cardgames": str(self.folder),
            "/var/log/nginx": str(self.folder),
        }.items():
            site = site.replace(theirs, ours)
        paths = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log access.log; {paths}\n{site} }}"
        (self.folder / "nginx.conf").write_text(main)
        self.command = [nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


class Caddy(Service):
    """The real file, on loopback and with certificates from an authority of its own, which only this test trusts."""

    def __init__(self, *upstream_ports):
        caddy = program("caddy", "caddy")
        super().__init__()
        self.url = f"https://localhost:{self.port}"
        self.plain_port = free_port()
        ours = ["admin off", "local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
        ours += [f"http_port {self.plain_port}", f"https_port {self.port}"]
        site = (ROOT / "scripts/container/Caddyfile").read_text()
        assert site.count("admin off") == 1
        site = with_processes(site, "cardgames:8000", upstream_ports).replace("admin off", "\n".join(ours))
        (self.folder / "Caddyfile").write_text(site)
        homes = [f"{name}={self.folder}" for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")]
        self.command = ["env", "-i", "DOMAIN=localhost", *homes, caddy, "run", "--config", "Caddyfile"]

    def answers(self):
        """It listens before it has its certificate."""
        try:
            self.trust = ssl.create_default_context(cadata=next(self.folder.rglob("root.crt")).read_text())
            with socket.create_connection(("127.0.0.1", self.port)) as line:
                self.trust.wrap_socket(line, server_hostname="localhost").close()
        except (StopIteration, OSError, ValueError):
            return False
        return True


@pytest.fixture(params=[Nginx, Caddy])
def proxy(request):
    with request.param(port := free_port()) as proxy:
        proxy.upstream_port = port
        yield proxy


def ask(proxy, path, body=None, source="127.0.0.1", **headers):
    """The status and the page. `source` is the visitor's address."""
    line = http.client.HTTPSConnection("localhost", proxy.port, context=proxy.trust, source_address=(source, 0))
    with closing(line):
        line.request("GET" if body is None else "POST", path, body, headers)
        reply = line.getresponse()
        return reply.status, reply.read().decode()


def guess(proxy, source, claims):
    headers = {"Cookie": f"csrftoken={bots.CSRF}", "X-CSRFToken": bots.CSRF, "Origin": proxy.url}
    headers |= {"Content-Type": "application/x-www-form-urlencoded", "X-Forwarded-For": claims}
    return ask(proxy, "/accounts/login/", "username=eve&password=x", source, **headers)[1]


def test_no_secret_of_a_link_is_logged_even_when_the_site_is_down(proxy):
    for path in secret_paths():
        assert ask(proxy, path)[0] == 502
        assert ask(proxy, f"/rules/speed/?next={path}", Referer=proxy.url + path)[0] == 502
        with closing(http.client.HTTPConnection("localhost", proxy.plain_port)) as plain:
            plain.request("GET", path)
            assert re.fullmatch(f"https://localhost.*{path}", plain.getresponse().headers["Location"])

    def logged():
        return "".join(file.read_text() for file in proxy.folder.glob("*log"))

    wait_until(lambda: len(re.findall(r"[ :]502[ ,]", logged())) >= 2 * len(secret_paths()))
    assert SECRET not in logged()


class SaysItsPort(http.server.BaseHTTPRequestHandler):
    wbufsize = -1  # Or each answer would wait for a delayed acknowledgement.

    def do_GET(self):
        if self.headers["Upgrade"]:
            self.wfile.write(b"HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n")
            return
        self.send_response(200)
        self.send_header("Content-Length", len(str(self.server.server_port)))
        self.end_headers()
        self.wfile.write(str(self.server.server_port).encode())

    def do_POST(self):
        assert self.rfile.read(int(self.headers["Content-Length"])) == b"form"
        self.do_GET()


@pytest.mark.parametrize("recipe", [Nginx, Caddy])
def test_the_sockets_of_a_match_go_to_one_process_and_to_another_while_that_is_down(recipe):
    routes = [f"/{route.pattern}" for route in sockets if "<match:match_id>" in str(route.pattern)]
    assert len(routes) >= 3
    # The ports are random, and so many matches all miss one of three less than once in a million runs.
    ids = [f"match{number:07}" for number in range(50)]
    with ExitStack() as stack:
        processes = [http.server.HTTPServer(("127.0.0.1", free_port()), SaysItsPort) for _ in range(3)]
        for process in processes:
            threading.Thread(target=process.serve_forever, args=[0.01]).start()
            stack.callback(process.server_close), stack.callback(process.shutdown)
        ports = [process.server_port for process in processes]
        proxy = stack.enter_context(recipe(*ports))
        line = stack.enter_context(closing(http.client.HTTPSConnection("localhost", proxy.port, context=proxy.trust)))

        def reached(paths, body=None):
            found = set()
            for path in paths:
                line.request("GET" if body is None else "POST", path, body)
                reply = line.getresponse()
                assert reply.status == 200
                found.add(int(reply.read()))
            return found

        def homes():
            return [reached(route.replace("<match:match_id>", one) + "?a=1" for route in routes) for one in ids]

        before = homes()
        assert {len(home) for home in before} == {1}
        assert set().union(*before) == reached(["/"] * 50) == set(ports)

        processes[0].shutdown(), processes[0].server_close()
        for home, new_home in zip(before, homes(), strict=True):
            assert new_home == home or home == {ports[0]}
        displaced = routes[0].replace("<match:match_id>", ids[before.index({ports[0]})])
        assert ask(proxy, displaced, Connection="upgrade", Upgrade="websocket")[0] == 101
        assert reached(["/"] * 30) == set(ports[1:])
        if recipe is Nginx:
            assert reached(["/accounts/login/"] * 30, b"form") == set(ports[1:])


async def test_a_person_signs_up_and_bots_play_a_match_through_it(proxy, tmp_path, monkeypatch, new_game):
    server = Server(tmp_path, CARDGAMES_URL=proxy.url, CARDGAMES_PROXIES="1")
    server.port = proxy.upstream_port
    cookies = urllib.request.HTTPCookieProcessor()
    handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=proxy.trust), cookies
    monkeypatch.setattr(bots, "DIRECT", browser := urllib.request.build_opener(*handlers))
    with server:
        keys = {name: bots.token(server, name) for name in ("north", "south")}
        site = SimpleNamespace(url=proxy.url, run=server.run, keys=keys)
        game = new_game([site], [site], ssl=proxy.trust)
        await game.finish()

        page = bots.fetch(f"{proxy.url}/accounts/signup/")[1]
        form = {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]}
        form = urllib.parse.urlencode(form | {"username": "ada", "password1": PASSWORD}).encode()
        headers = {"Origin": proxy.url, "X-Forwarded-For": "192.0.2.1"}
        with browser.open(urllib.request.Request(f"{proxy.url}/accounts/signup/", form, headers)) as reply:
            assert reply.url == f"{proxy.url}/"
            assert reply.headers["Strict-Transport-Security"]
        (login,) = (cookie for cookie in cookies.cookiejar if cookie.name == "sessionid")
        assert login.secure

        def table(origin):
            url = f"wss://localhost:{proxy.port}/matches/{game.id}/socket/"
            cookie = {"Cookie": f"sessionid={login.value}"}
            return connect(url, ssl=proxy.trust, proxy=None, origin=origin, additional_headers=cookie)

        async with table(proxy.url) as line:
            assert "north" in await line.recv() + await line.recv()
        with pytest.raises(InvalidStatus, match="403"):
            await table("https://localhost")

        # Visitors are told apart by their own addresses, whatever they claim.
        answers = [guess(proxy, "127.0.0.1", f"192.0.2.{n}") for n in range(GUESSES_A_NAME_AND_ADDRESS + 1)]
        assert ["Too many" in answer for answer in answers].index(True) == GUESSES_A_NAME_AND_ADDRESS
        if sys.platform == "linux":  # Elsewhere loopback has one address.
            assert "Too many" not in guess(proxy, "127.0.0.2", "127.0.0.1")

        # A body at the limit gets as far as the check of its form.
        assert ask(proxy, "/accounts/login/", b"x" * 2**20)[0] == 403
        for body in (b"x" * (2**20 + 1), [b"x" * 2**16] * 17):
            assert ask(proxy, "/accounts/login/", body)[0] == 413
    assert "CARDGAMES_PROXIES" not in server.log
    assert "Traceback" not in server.log
