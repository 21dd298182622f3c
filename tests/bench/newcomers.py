"""How often new accounts, or aborted matches, open a case. Run it with `python -m tests.bench.newcomers`.

No people were measured. A career is 20 rated matches, every one against a new account, looked at after each as the site
does. A newcomer who quits does so at an evenly random moment between the deal and the end, whoever would have won.
"""

import argparse
from dataclasses import replace
from functools import cache
from random import Random

# First, since it sets Django up.
from tests.bench.signals import SPEED, plan

# isort: split
from games.engine.events import Deal, Ended, Entry, PlayerEvent
from games.engine.simulate import simulate
from games.lobby import aborts
from games.moderation import patterns
from games.rules import GAMES

PLAYED = {"speed": replace(SPEED, bot=plan), "dash": GAMES["dash"]}
POOL = 100


def quits(share):
    def ending(entries, dice):
        dealt = next(seq for seq, _, event in entries if isinstance(event, Deal))
        return (dice.randrange(dealt, len(entries)), "resigned") if dice.random() < share else None

    return ending


def feeds(moves, reason="resigned", share=1):
    """Leaves after so many moves of their own. Somebody who times out lets the opponent play on for a while."""

    def ending(entries, dice):
        own = [seq for seq, _, event in entries if isinstance(event, Deal) or _is_newcomers(event)]
        last = own[moves + 1] - 1 if moves + 1 < len(own) else len(entries) - 1
        kept = last if reason == "timeout" else min(own[: moves + 1][-1], last)
        return (kept, reason) if dice.random() < share else None

    return ending


def _is_newcomers(event):
    return isinstance(event, PlayerEvent) and event.seat == 1 and not event.auto


# What it is, the game, the player's timing or level and the newcomers', how many accounts they have, how they leave.
MODELS = [
    ("Fair: 330 ms against beginners of 3,000 ms who play on", "speed", "extreme", "beginner", 20, quits(0)),
    ("Fair: the same, and they quit 10% of matches", "speed", "extreme", "beginner", 20, quits(0.1)),
    ("Fair: the same, and they quit 25%", "speed", "extreme", "beginner", 20, quits(0.25)),
    ("Fair: the same, and they quit 50%", "speed", "extreme", "beginner", 20, quits(0.5)),
    ("Fair: a class of 20 beginners who quit 10%", "speed", "beginner", "beginner", 20, quits(0.1)),
    ("Fair: the same in Dash", "dash", "easy", "easy", 20, quits(0.1)),
    ("Fair: the same in Dash, and they quit 25%", "dash", "easy", "easy", 20, quits(0.25)),
    ("Feeders: 20 accounts resign in the countdown", "speed", "steady", "steady", 20, feeds(0)),
    ("Feeders: 3 accounts resign after 2 moves", "speed", "steady", "steady", 3, feeds(2)),
    ("Feeders: 2 accounts time out after 4 moves", "speed", "fast", "steady", 2, feeds(4, "timeout")),
    ("Feeders: 5 accounts resign after 2 moves in Dash", "dash", "easy", "easy", 5, feeds(2)),
    ("Feeders: 5 accounts resign after 2 moves, but play out 25%", "speed", "fast", "steady", 5, feeds(2, share=0.75)),
    ("Feeders: 5 accounts lose slowly, and on purpose", "speed", "fast", "beginner", 5, quits(0)),
]
# The share of their matches with strangers that a player aborts.
ABORTERS = [("Fair: misses 5%", 0.05), ("Fair: misses 15%", 0.15), ("Aborts half", 0.5), ("Aborts all", 1)]


@cache
def match(game, levels, key):
    return simulate(PLAYED[game], levels=levels, key=key)


@cache
def was_handed(game, levels, key, ending):
    record = match(game, levels, key)
    entries = record.entries
    if ending:
        kept = entries[: ending[0]]
        entries = (*kept, Entry(kept[-1].seq + 1, kept[-1].at, Ended(0, ending[1])))
    return patterns.measure(record.game, record.options, entries)[0].was_handed


def is_fed(model, dice, key, pool=POOL):
    _, game, own, theirs, accounts, leaves = model
    samples = []
    for turn in range(patterns.WINDOW):
        deal = game, (own, theirs), f"{key}:{dice.randrange(pool)}"
        handed = was_handed(*deal, leaves(match(*deal).entries, dice))
        samples.insert(0, patterns.Sample(was_handed=handed, rated_against_id=turn % accounts))
        if handed and patterns.fed_by_newcomers(samples):
            return True
    return False


def is_aborting(share, dice):
    aborted = [dice.random() < share for _ in range(patterns.WINDOW)]
    return any(sum(aborted[start : start + aborts.WINDOW]) >= aborts.LIMIT for start in range(len(aborted)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000, help="careers of each model")
    parser.add_argument("--key", default="published", help="another key gives other deals and dice")
    asked = parser.parse_args()
    print("| Model | A case opens |\n|---|---|")
    for model in MODELS:
        dice = Random(f"{asked.key}:{model[0]}")
        fired = sum(is_fed(model, dice, asked.key) for _ in range(asked.players))
        print(f"| {model[0]} | {fired / asked.players:.1%} |", flush=True)
    for name, share in ABORTERS:
        dice = Random(f"{asked.key}:{name}")
        print(f"| {name} | {sum(is_aborting(share, dice) for _ in range(asked.players)) / asked.players:.1%} |")


if __name__ == "__main__":
    main()
