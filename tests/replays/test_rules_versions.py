"""A match is folded by the version of the rules that it stored, or not at all."""

import json
from dataclasses import replace

import pytest

from games import rules
from games.engine.game import UnknownRules
from games.engine.record import to_json
from games.engine.simulate import simulate
from games.matches import log
from games.matches.models import Match
from games.matches.terms import terms_of
from games.replays.records import store
from tests.support.matches import make_match
from tests.support.records import outcomes, verdict

FIRST = rules.GAMES["dash"]
# Here the pile is turned over after the deal, so the same log leads to other boards.
SECOND = replace(
    FIRST,
    version=2,
    rules=replace(
        FIRST.rules,
        begin=lambda options, dealt, at: FIRST.rules.begin(
            options, type(dealt)(dealt.hands, dealt.target, dealt.pile[::-1]), at
        ),
    ),
)


@pytest.fixture
def release_second(monkeypatch):
    def release():
        monkeypatch.setattr(rules, "VERSIONS", (*rules.VERSIONS, SECOND))
        monkeypatch.setitem(rules.GAMES, "dash", SECOND)

    return release


def with_a_draw(game):
    records = (simulate(game, key=key) for key in range(50))
    return next(record for record in records if b'"kind":"draw"' in to_json(record))


def test_a_match_keeps_its_rules_when_newer_ones_are_released(release_second, ada):
    older = make_match(ada, "hard", "dash")
    release_second()
    newer = make_match(ada, "hard", "dash")
    stored = [Match.objects.get(pk=match.pk) for match in (older, newer)]
    assert [match.rules for match in stored] == [1, 2]
    assert [terms_of(match).game for match in stored] == [FIRST, SECOND]


@pytest.mark.parametrize("game", [FIRST, SECOND], ids=["first", "second"])
def test_a_record_is_verified_stored_folded_and_exported_by_its_own_rules(release_second, client, db, game):
    release_second()
    played = with_a_draw(game)
    (record,) = outcomes(to_json(played))
    match = Match.objects.get(pk=store(record, imported=True, listed=True).pk)
    assert log.current_state(match).board == list(played.steps())[-1][1].board
    exported = client.get(f"/matches/{match.id}/record.json").json()
    assert (exported["rules"], verdict(exported)) == (game.version, "ok")
    assert verdict(exported | {"rules": 3 - game.version}).startswith("invalid: event")


def test_a_record_of_an_unknown_version_is_unsupported(release_second):
    release_second()
    record = json.loads(to_json(simulate(FIRST))) | {"rules": 3}
    assert verdict(record) == "unsupported: version 3 of the rules of dash; this release has version 1 and 2"


def test_a_stored_match_of_an_unknown_version_is_never_folded(db):
    match = store(simulate(SECOND), imported=True, listed=True)
    with pytest.raises(UnknownRules, match="version 2 of the rules of dash; this release has version 1"):
        log.current_state(match)


@pytest.mark.parametrize("page", ["", "replay/?step=1&view=all", "replay/frames.json", "record.json"])
def test_its_pages_say_why_and_the_archive_still_lists_it(client, db, page):
    match = store(simulate(SECOND), imported=True, listed=True)
    client.raise_request_exception = False
    response = client.get(f"/matches/{match.id}/{page}", follow=True)
    assert (response.status_code, "This match has newer rules" in response.text) == (500, True)
    assert match.id in client.get("/replays/").text
