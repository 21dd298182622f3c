"""How often the moderators' signals fire on simulated play. Run it with `python -m tests.bench.signals [--players N]`.

No people were measured. Each kind of player is a model, and plays Speed through the real referee and clocks. A career
is 20 matches, looked at after each one as the site does. A cell is the careers in which that signal ever fired.
"""

import argparse
import os
from dataclasses import replace
from functools import partial
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from games.engine.events import Ended, Entry  # noqa: E402
from games.engine.game import LEVELS, Plan  # noqa: E402
from games.engine.simulate import simulate  # noqa: E402
from games.moderation import patterns  # noqa: E402
from games.rules import GAMES  # noqa: E402

SPEED = GAMES["speed"]
# Simulating is slow, so the careers of one model draw their matches from a pool of so many.
POOL = 300


def person(usual, spread):
    return lambda dice: max(usual * dice.lognormvariate(0, spread), 120)


# The milliseconds that a model takes over a move.
TIMINGS = {
    "beginner": person(3_000, 0.5),
    "steady": person(1_100, 0.4),
    "fast": person(500, 0.3),
    "extreme": person(330, 0.2),
    "instant": lambda dice: dice.uniform(20, 150),
    "fixed": lambda dice: dice.uniform(690, 710),
    "idle": lambda dice: 60_000,
}
# What it is, its timing, its opponent's, and the shares of all its matches that it loses by a dropped connection,
# of its lost matches that it lets run out, and of its lost matches that it resigns. All of these come two thirds of the
# way through. A last True resigns every match after a few moves.
MODELS = [
    ("Fair: built-in `hard` bot", "hard", "hard", 0, 0, 0),
    ("Fair: 1,100 ms, 3% dropped", "steady", "steady", 0.03, 0, 0.1),
    ("Fair: 500 ms, 3% dropped", "fast", "fast", 0.03, 0, 0.1),
    ("Fair: 330 ms, very steady", "extreme", "fast", 0.03, 0, 0.1),
    ("Fair: 15% dropped", "steady", "steady", 0.15, 0, 0.1),
    ("Fair: outclassed, resigns 30% of losses", "steady", "fast", 0.03, 0, 0.3),
    ("Fair: outclassed, resigns 80% of losses", "steady", "fast", 0.03, 0, 0.8),
    ("Script: 20 to 150 ms", "instant", "fast", 0, 0, 0),
    ("Script: always 700 ms", "fixed", "fast", 0, 0, 0),
    ("Script: imitates the 500 ms model", "fast", "steady", 0, 0, 0),
    ("Staller: lets every loss run out", "steady", "steady", 0, 1, 0),
    ("Feeder: never moves", "idle", "steady", 0, 0, 0),
    ("Feeder: resigns at once", "steady", "steady", 0, 0, 0, True),
]


def plan(timing, view, seat, random_for):
    """Each possible move is noticed some time after it appeared, and the first one noticed is made."""
    if timing in LEVELS:
        return SPEED.bot(timing, view, seat, random_for)
    noticed = []
    for move in SPEED.visibility.legal(view, seat):
        pile = getattr(move, "pile", None)
        since = view.acted_at[seat] if pile is None else max(view.acted_at[seat], view.topped_at[pile])
        noticed.append(Plan(since + round(TIMINGS[timing](random_for(f"{since}:{move}"))), move))
    return min(noticed, key=lambda option: option.at, default=None)


def pool(timings, key, size):
    """For each match: whether seat 0 lost, and a function that gives its sample, had it ended for that reason."""
    made = []
    for number in range(size):
        record = simulate(replace(SPEED, bot=plan), levels=timings, key=f"{key}:{number}")
        made.append((record.entries[-1].event.winner == 1, partial(_sample, record, {})))
    return made


def _sample(record, known, reason):
    if reason not in known:
        entries = record.entries
        if reason:
            kept = entries[: 10 if reason == "at once" else len(entries) * 2 // 3]
            ended = Ended(1, "timeout" if reason == "timeout" else "resigned")
            entries = (*kept, Entry(kept[-1].seq + 1, kept[-1].at, ended))
        known[reason] = patterns.measure(SPEED, record.options, entries)[0]
        # The hardest case for the signal of feeding: every match is rated, and against the same opponent.
        known[reason].rated_against_id = 1
    return known[reason]


def career(matches, dice, drops, stalls, resigns, at_once=False):
    samples, fired = [], set()
    for lost, sample in dice.sample(matches, patterns.WINDOW):
        timed_out = dice.random() < drops or (lost and dice.random() < stalls)
        reason = "timeout" if timed_out else "resigned" if lost and dice.random() < resigns else ""
        samples.insert(0, sample("at once" if at_once else reason))
        fired |= {kind for kind, look_for in patterns.PATTERNS.items() if look_for(samples)}
    return fired


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000, help="careers of each model")
    parser.add_argument("--key", default="published", help="another key gives other deals and dice")
    asked, pools = parser.parse_args(), {}
    print(f"| Model | {' | '.join(kind.capitalize() for kind in patterns.PATTERNS)} |\n|---|---|---|---|---|")
    for name, own, other, *habits in MODELS:
        matches = pools[own, other] = pools.get((own, other)) or pool((own, other), asked.key, min(POOL, asked.players))
        dice = Random(f"{asked.key}:{name}")
        careers = [career(matches, dice, *habits) for _ in range(asked.players)]
        shares = (f"{sum(kind in fired for fired in careers) / len(careers):.1%}" for kind in patterns.PATTERNS)
        print(f"| {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
