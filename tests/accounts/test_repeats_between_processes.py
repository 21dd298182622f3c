"""The two halves of a double click may reach different servers."""

from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from tests.support.server import PASSWORD, faultless_server
from tests.support.services import Postgres, Redis, cluster_variables, wait_until

TOKEN = "a" * 32


def sign_up(server, name):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    fields = {"csrfmiddlewaretoken": TOKEN, "page_view": "1", "username": name, "password1": PASSWORD}
    headers = {"Cookie": f"csrftoken={TOKEN}", "Content-Type": "application/x-www-form-urlencoded"}
    connection.request("POST", "/accounts/signup/", urlencode(fields), headers)
    return connection


def outcome(connection):
    answer = connection.getresponse()
    connection.close()
    return answer.status, tuple(cookie for cookie in answer.headers.get_all("Set-Cookie", ()) if "sessionid" in cookie)


@pytest.mark.process
def test_a_double_sign_up_on_two_servers_logs_in_once(tmp_path):
    with Postgres() as postgres, Redis() as redis:
        shared = cluster_variables(postgres, redis)
        with faultless_server(tmp_path / "a", **shared) as a, faultless_server(tmp_path / "b", **shared) as b:
            with ThreadPoolExecutor() as threads:
                ((status, logins),) = set(threads.map(lambda server: outcome(sign_up(server, "ada")), (a, b)))
            assert (status, len(logins)) == (302, 1)

            # As a browser does, hang up on the first while it is being carried out.
            with postgres.connect(shared["DATABASE_URL"]) as database, database.transaction():
                database.execute("LOCK TABLE django_session")
                first = sign_up(a, "bob")
                wait_until(lambda: database.execute("SELECT 1 FROM accounts_player WHERE username = 'bob'").fetchone())
                first.close()
                second = sign_up(b, "bob")
            status, logins = outcome(second)
            assert (status, len(logins)) == (302, 1)
