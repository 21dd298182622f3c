"""The pytest option `--postgres`."""

import os

import pytest

from tests.support.selection import deselect, starts_servers
from tests.support.services import Postgres


def pytest_addoption(parser):
    parser.addoption(
        "--postgres",
        action="store_true",
        help="run on a private PostgreSQL, leaving out the browser and process tests, which start their own servers",
    )


# Before pytest-django reads the settings.
@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    if not early_config.known_args_namespace.postgres or "PYTEST_XDIST_WORKER" in os.environ:
        return
    try:
        postgres = Postgres()
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        raise pytest.UsageError(missing.msg) from None
    early_config.add_cleanup(postgres.start().__exit__)
    os.environ["DATABASE_URL"] = postgres.new_database()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("postgres"):
        deselect(config, items, starts_servers)
