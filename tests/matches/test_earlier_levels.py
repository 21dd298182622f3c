"""Seats from before levels had numbers get theirs, by a migration or as a dump is loaded."""

import json

import pytest
from channels.db import database_sync_to_async
from django.core import serializers
from django.core.management import call_command

from games.engine import bots
from games.engine.record import to_json
from games.engine.simulate import simulate
from games.matches import log
from games.matches.models import Match, Seat
from games.replays.records import store
from games.rules import GAMES
from tests.support.matches import is_dealt, make_match, make_player, play, record_of
from tests.support.migrations import migrate

EARLIER = {"speed": {"easy": 2, "medium": 6, "hard": 9}, "dash": {"easy": 1, "medium": 2, "hard": 4}}


def seats():
    return list(Seat.objects.order_by("pk").values_list("label", "level"))


@pytest.fixture
def expected(ada):
    """Fills a site, and returns each seat's name with the level that it had before the upgrade."""
    expected = []
    for game, numbers in EARLIER.items():
        for name, number in numbers.items():
            make_match(make_player(f"{game}{number}", kind="bot"), name, game)
            expected += [("", None), (name, number)]
    for imported in (False, True):
        store(simulate(GAMES["dash"], levels=("hard", "easy")), imported=imported, listed=True)
    return [*expected, ("hard", 4), ("easy", 1), ("hard", None), ("easy", None)]


@pytest.mark.django_db(transaction=True)
def test_the_migration_numbers_built_in_seats_and_changes_no_record(expected):
    def records():
        return [to_json(record_of(match)) for match in Match.objects.filter(has_replay=True).order_by("pk")]

    before = records()
    try:
        migrate(("matches", "0003_follow_ups"))
    finally:
        migrate()
    assert (seats(), records()) == (expected, before)


@pytest.mark.parametrize("older", [True, False])
def test_an_older_dump_gets_its_levels_and_a_newer_one_keeps_them(expected, tmp_path, older):
    present, rows = seats(), json.loads(serializers.serialize("json", Seat.objects.all()))
    assert present != expected
    for row in rows if older else ():
        del row["fields"]["level"]
    (tmp_path / "site.json").write_text(json.dumps(rows))
    Seat.objects.all().delete()
    call_command("loaddata", tmp_path / "site.json", verbosity=0)
    assert seats() == (expected if older else present)


async def test_a_race_that_runs_across_the_upgrade_goes_on_at_level_4(registry, monkeypatch):
    def dealt_before_the_upgrade():
        play(match := make_match("easy", "hard", "dash"), until=is_dealt)
        try:
            migrate(("matches", "0003_follow_ups"))
        finally:
            migrate()
        return match

    def next_plan(state, seat, level, seed, plan=bots.next_plan):
        asked.add(level)
        return plan(state, seat, level, seed)

    match, asked = await database_sync_to_async(dealt_before_the_upgrade)(), set()
    monkeypatch.setattr(bots, "next_plan", next_plan)
    table = await registry.table(match.id)
    await registry.clock.advance(600_000)
    ended = await database_sync_to_async(log.current_state)(match)
    assert ended.result.reason in ("matched", "crash", "brakes")
    assert (table.terms.names, asked) == (("Easy Bot", "Level 4 Bot"), {"easy", "level 4"})
