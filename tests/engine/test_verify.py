import json

import pytest

from games.engine.events import Unknown
from games.engine.record import to_json
from games.rules import GAMES
from tests.support.records import first, outcomes, played, splice, verdict


@pytest.mark.parametrize("game", GAMES)
def test_what_may_be_left_out(game):
    record = played(game, seed=False)
    for name in ("rules", "rated", "options"):
        del record[name]
    assert verdict(splice(record, 0, 3)) == "ok"


@pytest.mark.parametrize("game", GAMES)
def test_further_fields_and_events_are_passed_over_and_the_events_kept(game):
    record = {**played(game), "venue": "kitchen"}
    first(record, "dealt")["dealer"] = 1
    (read,) = outcomes(splice(record, 5, 5, {"type": "sneezed", "loudly": [1]}))
    assert read.entries[5].event == Unknown("sneezed", {"loudly": [1]})
    assert json.loads(to_json(read))["events"][5] == record["events"][5]


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ({"version": 2, "events": "new"}, "unsupported: record version 2; this release reads version 1"),
        ({"game": "snap"}, "unsupported: game 'snap'; this release has speed, dash"),
        ({"rules": 2}, "unsupported: version 2 of the rules of dash"),
        ({"options": {"nitro": True}}, "unsupported: dash has no option 'nitro'"),
        ({"options": {"jokers": 1}}, "invalid: option 'jokers' must be true or false"),
        ({"options": {"jokers": True}}, "invalid: event 4: `dealt` must hold each of the 54 shuffled cards once"),
        ({"format": "pgn"}, "invalid: not a match record"),
        ({"version": True}, "invalid: `version` must be a whole number"),
        ({"players": [{"name": "ada"}]}, "invalid: expected `array` of length 2"),
        ({"created_at": "0001-01-01T00:00:00+09:00"}, "invalid: `created_at` must lie in the years"),
        ({"fairness": {"commitment": "0" * 64, "seed": "0" * 64}}, "invalid: the seed does not match the commitment"),
        ({"fairness": {"commitment": "0" * 64, "seed": "7"}}, "invalid: expected 64 hex digits at `fairness.seed`"),
        ({"events": []}, "invalid: the last event must be `ended`"),
        ({"events": [7]}, "invalid: event 1: expected `object`"),
    ],
)
def test_a_changed_heading(change, line):
    assert verdict({**played("dash"), **change}).startswith(line)


@pytest.mark.parametrize(
    ("game", "kind", "change", "reason"),
    [
        ("speed", "played", {"seq": 1}, "`seq` should be"),
        ("speed", "played", {"at": 0}, "`at` falls from 3000 to 0"),
        ("speed", "played", {"at": 10**18}, "expected `int` <="),
        ("speed", "played", {"cards": ["1Z"]}, "expected a card such as TH at `cards[0]`"),
        ("speed", "played", {"cards": ["X1"]}, "(not in hand)"),
        ("speed", "played", {"seat": True}, "expected `int`, got `bool`"),
        ("speed", "drew", {"cards": []}, "in this `drew`, `cards` should be"),
        ("speed", "flipped", {"cards": ["X1", "X2"]}, "in this `flipped`, `cards` should be"),
        ("speed", "ended", {"winner": None}, "`winner` should be"),
        ("speed", "ended", {"reason": "resigned"}, '`reason` should be "out_of_cards"'),
        ("dash", "strip_set", {"cards": ["AS"]}, "(ten cards)"),
        ("dash", "revealed", {"turn": 2}, "`turn` should be 1"),
        ("dash", "revealed", {"cards": ["X1", "X2"]}, "`cards` should be"),
        ("dash", "edge_taken", {"kind": "draw", "card": "X1"}, "`card` should be"),
        ("dash", "edge_taken", {"kind": "in_strip", "slots": [4, 4]}, "(same slot)"),
    ],
)
def test_a_changed_event_is_named(game, kind, change, reason):
    record = played(game, having=kind)
    event = first(record, kind)
    number = event["seq"]
    event.update(change)
    assert verdict(record).startswith(f"invalid: event {number}: ")
    assert reason in verdict(record)


@pytest.mark.parametrize("seed", [True, False])
@pytest.mark.parametrize(
    ("game", "options", "having"),
    [("speed", {"auto_draw": True}, "reshuffled"), ("dash", {"jokers": True}, "target_replaced")],
)
def test_no_card_event_can_be_doubled_and_none_that_follows_from_another_dropped(game, options, having, seed):
    text = json.dumps(played(game, having, seed, **options))
    assert verdict(json.loads(text)) == "ok"
    for index, event in enumerate(json.loads(text)["events"]):
        if event["type"] not in ("seated", "hinted", "edge_taken"):
            assert verdict(splice(json.loads(text), index, index, event)).startswith("invalid: event "), event
        if event["type"] not in ("seated", "hinted", "ready"):
            assert verdict(splice(json.loads(text), index, index + 1)).startswith("invalid: "), event


def test_a_misspelt_event_is_pointed_out():
    record = played("dash")
    first(record, "started")["type"] = "Startd"
    assert verdict(record) == (
        "invalid: event 8: `started` is due here, not `revealed`; "
        "event 7, 'Startd', was passed over: should it be `started`?"
    )


def test_a_changed_nonce_gives_another_deal():
    record = played("speed")
    first(record, "ready")["nonce"] = "2c"
    assert verdict(record) == "invalid: event 4: `dealt` does not follow from the seed"


def test_a_seed_needs_the_nonces():
    assert "both seats must be `ready`" in verdict(splice(played("speed"), 1, 2))


def test_a_reshuffle_must_follow_from_the_seed():
    record = played("speed", having="reshuffled")
    event = first(record, "reshuffled")
    event["sides"].reverse()
    assert verdict(record) == f"invalid: event {event['seq']}: `reshuffled` does not follow from the seed"


def test_without_a_seed_the_deal_must_still_be_one_deck_properly_laid_out():
    doubled, lopsided = played("speed", seed=False), played("speed", seed=False)
    hands = first(doubled, "dealt")["hands"]
    hands[0][0] = hands[1][0]
    dealt = first(lopsided, "dealt")
    dealt["reserves"][0].insert(0, dealt["hands"][0].pop())
    assert "each of the 52 shuffled cards once" in verdict(doubled)
    assert "`hands` should be" in verdict(lopsided)


def test_a_batch_is_illegal_one_at_a_time():
    record = played("speed")
    record["options"]["batches"] = False
    assert "(one at a time)" in verdict(record)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("winner", "reason", "ok"),
    [
        (0, "resigned", True),
        (1, "timeout", True),
        (None, "abandoned", True),
        (None, "stopped", True),
        (None, "resigned", False),
        (0, "abandoned", False),
        (None, "deadlock", False),
        (0, "out_of_cards", False),
        (0, "matched", False),
        (0, "bored", False),
    ],
)
def test_how_a_match_may_end_early(game, winner, reason, ok):
    record = splice(played(game), 5, None, {"type": "ended", "winner": winner, "reason": reason})
    assert verdict(record).startswith("ok" if ok else "invalid: event 6: ")


def test_a_match_that_ended_before_the_deal_has_no_record():
    record = splice(played("dash"), 2, None, {"type": "ended", "winner": None, "reason": "abandoned"})
    assert verdict(record) == "invalid: event 3: `ended` comes before the deal"


def test_nothing_follows_the_end():
    record = played("dash")
    assert "nothing may follow `ended`" in verdict(splice(record, len(record["events"]), None, {"type": "cheered"}))


@pytest.mark.parametrize("game", GAMES)
def test_clocks_are_not_judged(game):
    record = played(game)
    for event in record["events"]:
        event.update(at=0, auto=True)
    assert verdict(record) == "ok"


def test_a_play_during_a_lock_stands():
    record = played("speed")
    play = first(record, "played")
    index, hand = play["seq"] - 1, first(record, "dealt")["hands"][play["seat"]]
    (read,) = outcomes(splice(record, index, index, {**play, "type": "misplayed", "cards": hand}))
    assert [type(entry.event).__name__ for entry in read.entries[index : index + 2]] == ["Misplayed", "Played"]


@pytest.mark.parametrize(
    "aside",
    [
        {"type": "paused"},
        {"type": "resumed"},
        {"type": "seated"},
        {"type": "restarted"},
        {"type": "pinged", "ms": "slow"},
        {"type": "beaten", "by": 12},
        {"type": "misplayed", "seat": 0, "pile": 0, "cards": ["X1"]},
    ],
)
def test_another_programs_aside_with_one_of_our_names_is_unknown_for_good(aside):
    (read,) = outcomes(splice(played("speed"), 6, 6, aside))
    assert isinstance(read.entries[6].event, Unknown)
    assert outcomes(to_json(read)) == [read]
