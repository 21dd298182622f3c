"""A PostgreSQL, a Redis or an nginx of our own, on a private loopback port."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest


def program(name, package):
    """Its path. Without it the test is skipped, except in CI, where a skip would hide that nothing was tested."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join(map(str, [*os.get_exec_path(), "/usr/sbin", *versions]))):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {name}: install the package {package}")


def free_port():
    """Below the range that the system hands out, so that nothing takes it while its server is being restarted."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def wait_until(condition, within=60):
    deadline = time.monotonic() + within
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(0.05)
    return result


class Service:
    quit_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        # Not pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="cardgames-service-"))
        self.as_user = {}
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=log, stderr=log, **self.as_user)
        wait_until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return self

    def stop(self, how=None):
        if self.process.poll() is None:
            self.process.send_signal(how or self.quit_signal)
        self.process.wait(60)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(Service):
    def __init__(self):
        server = program("redis-server", "redis-server")
        super().__init__()
        self.password = secrets.token_hex(8)
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", self.password, "--save", ""]
        self.command = [server, *options]


class Postgres(Service):
    # Its "immediate" shutdown: the next start recovers as after a crash.
    quit_signal = signal.SIGQUIT if hasattr(signal, "SIGQUIT") else signal.SIGTERM

    def __init__(self):
        initdb = Path(program("initdb", "postgresql")).resolve()
        super().__init__()
        self.password = secrets.token_hex(8)
        (self.folder / "password").write_text(self.password)
        if os.name == "posix" and os.geteuid() == 0:
            # It refuses to run as root.
            self.as_user = {"user": "nobody", "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        make = [initdb, "-D", "data", "-U", "cardgames", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        make += ["--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(make, cwd=self.folder, check=True, capture_output=True, **self.as_user)
        self.command = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.command += ["-c", "fsync=off"]

    def url(self, database):
        return f"postgres://cardgames:{self.password}@127.0.0.1:{self.port}/{database}"

    def connect(self, url=None):
        import psycopg

        return psycopg.connect(url or self.url("postgres"), autocommit=True)

    def new_database(self):
        """Returns its address."""
        name = f"site_{secrets.token_hex(4)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def answers(self):
        import psycopg

        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True


def cluster_variables(postgres, redis):
    """What the processes of one new site share."""
    return {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "CARDGAMES_SECRET_KEY": "k" * 50}
