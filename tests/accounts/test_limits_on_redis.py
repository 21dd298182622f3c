"""The rate limiter, on a Redis of our own."""

import runpy
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from games.accounts import limits
from tests.support.services import Redis, wait_until

pytestmark = pytest.mark.process


@pytest.fixture(scope="module")
def service():
    with Redis() as service:
        yield service


@pytest.fixture
def server(service, settings, monkeypatch):
    monkeypatch.setenv("REDIS_URL", service.url)
    settings.CACHES = runpy.run_path(settings.PACKAGE / "settings.py")["CACHES"]
    with redis.Redis.from_url(service.url) as client:
        client.flushdb()
        yield client


def allow():
    return limits.allow("test", "ada", 3, 60)


def test_tries_at_once_are_counted_exactly_and_can_be_given_back(server):
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: allow(), range(40))) == 3
    limits.give_back("test", "ada")
    (key,) = server.keys()
    assert server.get(key) == b"39"
    assert 0 < server.ttl(key) <= 60


@pytest.mark.parametrize("step", [allow, lambda: limits.give_back("test", "ada")], ids=["count", "give back"])
@pytest.mark.parametrize("lapses_after", [1, 2, 3, 4])
def test_a_count_that_lapses_between_two_commands_leaves_no_key_for_ever(server, monkeypatch, step, lapses_after):
    allow()
    (key,) = server.keys()
    execute, commands = redis.Redis.execute_command, []

    def execute_and_lapse(*args, **kwargs):
        answer = execute(*args, **kwargs)
        commands.append(args)
        if len(commands) == lapses_after:
            execute(server, "DEL", key)
        return answer

    with monkeypatch.context() as patch:
        patch.setattr(redis.Redis, "execute_command", execute_and_lapse)
        step()
    assert commands
    assert server.ttl(key) != -1


def test_a_count_that_is_already_stuck_starts_afresh(server):
    allow()
    (key,) = server.keys()
    server.set(key, 500)
    assert [allow() for _ in range(4)] == [True, True, True, False]
    assert 0 < server.ttl(key) <= 60


def test_tries_are_counted_while_redis_is_away_and_shared_again_after(service, server, caplog):
    service.stop()
    try:
        assert [allow() for _ in range(4)] == [True, True, True, False]
        assert "Cannot reach Redis" in caplog.text
    finally:
        service.start()
    wait_until(lambda: [allow(), server.keys()][1])
