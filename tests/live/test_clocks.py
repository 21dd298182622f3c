import pytest
from channels.db import database_sync_to_async
from django.db import OperationalError

from games.engine.events import Ended
from games.engine.moves import SayReady
from games.lifecycle import operations
from games.matches import log
from games.matches.models import Match
from games.rules.speed.moves import Play
from tests.support.matches import make_match

QUEEN = Play(0, ("QH",), "KH")


def types(entries):
    return [entry.event.type for entry in entries]


@pytest.mark.parametrize("game", ["speed", "dash"])
async def test_bots_and_clocks_play_a_match_to_its_end(registry, game):
    match = await database_sync_to_async(make_match)("hard", "easy", game, seed=2)
    table = await registry.table(match.id)
    await registry.clock.advance(600_000)
    await database_sync_to_async(match.refresh_from_db)()
    assert match.reason in ("out_of_cards", "matched", "crash", "brakes")
    assert (match.status, match.has_replay, match.winner) == ("ended", True, table.state.result.winner)


async def test_a_match_that_nobody_is_ready_for_is_abandoned_even_after_leaving_memory(registry, ada, bob):
    match = await database_sync_to_async(make_match)(ada, bob)
    registry.clock.catch_up()
    await registry.sweep()
    assert match.id in registry.tables
    await registry.sweep(), await registry.sweep()
    assert not registry.tables
    for _ in range(152):
        await registry.clock.advance(2000)
        await registry.sweep()
    match = await Match.objects.aget()
    assert (match.reason, match.has_replay) == ("abandoned", False)
    assert not registry.tables


async def test_an_overdue_clock_pauses_and_play_resumes_when_both_are_back(begin, registry, sit, stored):
    table, ada, bob = await begin("dash")
    table.unwatch(bob)
    registry.clock.jump(123_001)
    await registry.clock.advance(0)
    assert table.state.phase == "paused"
    sit(table, 1)
    await registry.clock.advance(119_000)
    assert types(await stored(table))[4:] == ["paused", "returned", "returned", "resumed"]
    await registry.clock.advance(1000)
    assert "strip_set" in types(ada.shown)


@pytest.mark.parametrize("stored_after_all", [False, True])
async def test_while_the_database_refuses_writes_moves_are_unavailable(begin, registry, monkeypatch, stored_after_all):
    table, ada, bob = await begin(seed=5)
    insert, failures = log.insert, []

    def fail(rows):
        if stored_after_all and not failures:
            insert(rows)
        failures.append(rows)
        raise OperationalError("disk I/O error")

    with monkeypatch.context() as broken:
        broken.setattr(log, "insert", fail)
        ada.send(QUEEN), bob.send(Play(1, ("6C",), "5S"))
        await registry.clock.advance(200_000)
        assert ada.errors == bob.errors == ["unavailable"]
        assert not registry.store.healthy

    await registry.clock.advance(1000)
    assert table.state.phase == "countdown"
    await registry.clock.advance(3000)
    assert table.state.phase == "playing"
    assert table.state.board.tops == ("QH" if stored_after_all else "KH", "5S")
    assert registry.store.healthy


async def test_an_exception_in_one_match_is_a_refusal_there_and_nothing_elsewhere(begin, monkeypatch, caplog):
    (broken, ada, _), (sound, other, _) = await begin(seed=5), await begin(seed=5)
    monkeypatch.setattr(broken, "_commit", None)
    ada.send(QUEEN), other.send(QUEEN)
    await broken.settled(), await sound.settled()
    assert (ada.errors, other.errors) == (["unavailable"], [])
    assert sound.state.board.tops[0] == "QH"
    assert broken.terms.id in caplog.text
    assert broken.terms.seed not in caplog.text


async def test_a_table_hears_what_a_view_stores(registry, ada, bob, sit):
    match = await database_sync_to_async(make_match)(ada, bob)
    sitting = sit(await registry.table(match.id), 0)
    await database_sync_to_async(operations.stop)(match)
    await registry.clock.advance(0)
    sitting.send(SayReady(""))
    await registry.clock.advance(0)
    assert sitting.shown[-1].event == Ended(None, "stopped")
    assert sitting.errors == ["not_now"]
