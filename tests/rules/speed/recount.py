"""Some of the review's findings by a second route: from a record's JSON, with none of the product's code.

The review counts forwards on a clock. This looks backwards from each play, at the whole position after every event.
"""

from itertools import cycle, islice

from tests.rules.speed import modelled
from tests.support.careless import EVERY_SET_UP, play_out

RANKS = "A23456789TJQK"


def matches(count):
    """Every set of options in turn. Two in three are careless and have outages, and the rest are modelled."""
    set_ups = cycle(options for name, options in EVERY_SET_UP if name == "speed")
    for key, options in enumerate(islice(set_ups, count)):
        table = play_out("speed", options, key, outages=0.06) if key % 3 else modelled.play(key, **options)[0]
        yield table.record()


def missed(record):
    events, doubles, found = record["events"], record["options"]["doubles"], []
    positions = list(_positions(events))
    for index, event in enumerate(events):
        if event["type"] != "played":
            continue
        seat, pile, faced = 1 - event["seat"], event["pile"], positions[index - 1]
        top = faced["tops"][pile]
        fitted = {card for card in faced["hands"][seat] if _fits(card, top, doubles)}
        if not fitted or any(_fits(card, event["cards"][-1], doubles) for card in fitted):
            continue
        ms, back = -_lag(faced["pings"], seat), index - 1
        while positions[back]["tops"][pile] == top and fitted & positions[back]["hands"][seat]:
            if positions[back]["running"] and events[back + 1]["type"] != "paused":
                ms += events[back + 1]["at"] - events[back]["at"]
            back -= 1
        if ms >= 1_000:
            found.append({"seq": event["seq"], "seat": seat, "ms": ms})
    return found


def longest_runs(record):
    longest = [0, 0]
    for seat in (0, 1):
        pile, run = None, 0
        for event in record["events"]:
            kind, own = event["type"], event.get("seat") == seat
            if kind == "played" and own and not event.get("auto"):
                pile, run = event["pile"], len(event["cards"]) + (run if event["pile"] == pile else 0)
                longest[seat] = max(longest[seat], run)
            elif kind in ("flipped", "reshuffled") or (
                kind in ("played", "drew") and (own or event.get("pile", -1) == pile)
            ):
                run = 0
    return longest


def _positions(events):
    hands, tops, pings, running, centre = [set(), set()], [None, None], [0, 0], False, None
    for event in events:
        match event["type"]:
            case "dealt":
                hands, centre = [set(hand) for hand in event["hands"]], event["centre"]
            case "started":
                tops, running = [pile[0] for pile in centre], True
            case "played":
                hands[event["seat"]] -= set(event["cards"])
                tops[event["pile"]] = event["cards"][-1]
            case "drew":
                hands[event["seat"]] |= set(event["cards"])
            case "flipped":
                tops = list(event["cards"])
            case "reshuffled":
                tops = [pile[0] for pile in event["centre"]]
            case "pinged":
                pings[event["seat"]] = event["ms"]
            case "paused" | "restarted":
                running = event["type"] == "restarted"
        yield {"hands": [set(hand) for hand in hands], "tops": list(tops), "pings": list(pings), "running": running}


def _fits(card, top, doubles):
    if "X" in (card[0], top[0]):
        return True
    return abs(RANKS.index(card[0]) - RANKS.index(top[0])) in ((0, 1, 12) if doubles else (1, 12))


def _lag(pings, seat):
    nearer_by = pings[1 - seat] - pings[seat]
    return pings[seat] + (min(nearer_by, 120) if nearer_by >= 5 else 0)
