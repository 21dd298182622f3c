"""Records as plain JSON values, for tests to tamper with."""

import io
import json

from games.engine.reading import read
from games.engine.record import Fault, to_json
from games.engine.simulate import simulate
from games.rules import GAMES, find_game


def played(game, having=None, seed=True, **options):
    """The first simulated match that has an event of this type."""
    for key in range(200):
        record = json.loads(to_json(simulate(GAMES[game], options, key=key)))
        if having is None or any(event["type"] == having for event in record["events"]):
            if not seed:
                del record["fairness"]
            return record
    raise AssertionError(f"no match had a {having}")


def first(record, kind):
    return next(event for event in record["events"] if event["type"] == kind)


def splice(record, start, stop, *events):
    """Put these events in place of events[start:stop], and number them all again."""
    at = record["events"][start - 1]["at"] if start else 0
    record["events"][start:stop] = [{"at": at, **event} for event in events]
    for seq, event in enumerate(record["events"], 1):
        event["seq"] = seq
    return record


def outcomes(data):
    return list(read(io.BytesIO(data if isinstance(data, bytes) else json.dumps(data).encode()), find_game))


def verdicts(data):
    return [str(outcome) if isinstance(outcome, Fault) else "ok" for outcome in outcomes(data)]


def verdict(data):
    (only,) = verdicts(data)
    return only
