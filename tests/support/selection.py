"""Which tests a run takes, and on how many workers: the pytest option `--slow`."""

import gc
from pathlib import Path

import pytest

MOST_WORKERS = 8


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests: faults, the cluster, browsers")


def starts_servers(item):
    return bool(item.get_closest_marker("browser") or item.get_closest_marker("process"))


def is_slow(item):
    return starts_servers(item) or bool(item.get_closest_marker("slow"))


def deselect(config, items, unwanted):
    config.hook.pytest_deselected(items=[item for item in items if unwanted(item)])
    items[:] = [item for item in items if not unwanted(item)]


def _leaves_out_slow_tests(config):
    """Whoever chooses tests gets them, slow or not."""
    option = config.option
    return not (option.slow or option.postgres or option.file_or_dir or option.keyword or option.markexpr)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported here lives to the end. Looking through it again and again took a tenth of a run."""
    gc.set_threshold(50_000)
    collected = yield
    gc.freeze()
    return collected


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    # Workers take whole files, in this order. The long ones go first, so that no worker is left with one at the end.
    items.sort(key=lambda item: not is_slow(item))
    if _leaves_out_slow_tests(config):
        deselect(config, items, lambda item: is_slow(item) and not item.get_closest_marker("smoke"))


def pytest_terminal_summary(config, terminalreporter):
    if _leaves_out_slow_tests(config):
        terminalreporter.write_line(
            "Left out: the slow tests (faults, the cluster, most servers and browsers, the sweeps of every page).\n"
            "Run everything with `scripts/test --slow`, or name a folder, a file or a test.",
            yellow=True,
        )


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """How many there are without `-n`."""
    cores = yield
    named = config.option.file_or_dir
    only_files = named and not any(Path(name).is_dir() for name in named)
    # Workers take seconds to start, and what a test prints in one is lost.
    if only_files or config.option.capture == "no" or config.option.trace:
        return 0
    # A test with a real server spends much of its time waiting for the game's clocks.
    return min(cores * 2 if config.option.slow else cores + 1, MOST_WORKERS)
