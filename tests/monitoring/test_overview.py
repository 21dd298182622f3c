import os
import re
import time

import pytest

from games.live.delays import Recent
from games.moderation import reports
from tests.support.matches import make_player
from tests.support.moderation import make_moderator
from tests.support.pages import browser_of, seen, words


@pytest.fixture
def boss(db):
    return make_player("boss", is_staff=True, is_superuser=True)


def overview(boss):
    return words(seen("/admin/", boss).replace("><", "> <"))


def test_an_administrator_sees_every_figure(boss, busy_site, runtime, settings, monkeypatch):
    monkeypatch.setattr(runtime.registry.delays, "recent", lambda: Recent(1234, 0.00312, 1.5))
    page = overview(boss)
    for shown in (
        "People online 3 Tournaments 1 Live matches 1 Correspondence 2",
        "Median 3.1 ms 99th percentile 1,500 ms",
        "the last 1,234 moves",
        "Follow-ups 3 waiting 1 failing Oldest: 2 days ago",
        "Reviews 2 waiting 2 failing Oldest: 10 minutes ago",
        f"Version {settings.VERSION}",
        "Players 1 today, so far",
        "Matches 4 today, so far",
    ):
        assert shown in page
    assert re.search(r"Day Players Matches Today, so far 1 4 \w+ \d+ \w+ 0 0 \w+ \d+ \w+ 2 1 ", page)
    assert "This process" not in page


def test_each_plot_has_a_bar_for_each_day_with_play_and_says_its_peak(boss, busy_site):
    plots = re.findall(
        r'<svg role="img" aria-label="(\w+) by day. The most was (\d+),(.*?)</svg>', seen("/admin/", boss), re.S
    )
    drawn = [(title, peak, re.findall(r": (\d+)</title>", bars)) for title, peak, bars in plots]
    assert drawn == [("Players", "2", ["2", "1"]), ("Matches", "4", ["1", "4"])]


def test_a_new_site_says_that_there_is_nothing(boss):
    page = overview(boss)
    for shown in ("No move to measure", "Follow-ups None waiting Reviews None waiting", "0 today, so far"):
        assert shown in page
    assert "failing" not in page


@pytest.mark.parametrize(("vendor", "without"), [("sqlite", "None yet"), ("postgresql", "Not known")])
def test_the_last_backup(boss, backup_file, monkeypatch, vendor, without):
    monkeypatch.setattr("games.monitoring.templatetags.monitoring.connection", type("", (), {"vendor": vendor}))
    assert f"Last backup {without}" in overview(boss)
    backup_file.touch()
    os.utime(backup_file, (0, time.time() - 3 * 3600 - 5))
    page = overview(boss)
    assert "Last backup 3 hours ago" in page
    assert ("cannot see PostgreSQL’s backups" in page) == (vendor == "postgresql")


def test_with_several_processes_it_says_which_figures_are_this_ones(boss, monkeypatch, settings):
    monkeypatch.setattr("games.push.cluster.is_shared", lambda: True)
    page = overview(boss)
    assert "Move delay This process" in page
    assert f"Version {settings.VERSION} This process" in page


def test_a_writer_that_fails_is_not_hidden_behind_a_good_delay(boss, runtime):
    assert "Moves cannot be stored" not in overview(boss)
    runtime.registry.store._failing_until = time.monotonic() + 600
    assert "Moves cannot be stored" in overview(boss)


def test_the_way_to_the_queue_comes_first_and_says_what_waits(boss, ada, bob):
    reports.file(ada, bob, "name")
    assert "Overview Go to the queue 1 waiting Running" in overview(boss)


def test_a_moderator_gets_the_queue_alone(db):
    page = words(seen("/admin/", make_moderator("mia")))
    assert ("Open cases" in page, "Move delay" in page, "Version" in page) == (True, False, False)


def test_the_poll_brings_the_present_and_counts_no_days(boss):
    page = browser_of(boss).get("/admin/", headers={"HX-Request": "true", "HX-Trigger": "queue"}).text
    for selector in re.search(r'hx-select-oob="([^"]+)"', page)[1].split(","):
        assert f'id="{selector[1:]}"' in page
    assert "day-plot" not in page
