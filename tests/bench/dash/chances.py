"""Sets the review's chances against what then happens, in races of `hard` against `hard`."""

from collections import Counter
from itertools import pairwise

import numpy as np

from games.rules.dash.events import SLOTS, EdgeTaken
from games.rules.dash.moves import TakeEdge
from games.rules.dash.review import as_move, chances
from tests.bench.dash.races import HARD, on_every_core, points_of, race


def _raced(key, jokers):
    """Its steps, those from `started` on, and the engine's edges, which here are the ones that were taken."""
    steps = race((HARD, HARD), key, jokers)
    started = [step for step in steps[:-1] if step.board.started]
    best = {
        before.entry.seq: as_move(after.entry.event, after.board.turn)
        for before, after in pairwise(started)
        if isinstance(after.entry.event, EdgeTaken)
    }
    return steps, started, best


def forecasts(key, jokers):
    """For each step and seat, the chance given and whether that seat won. Also the deal's score, and the one made."""
    steps, started, best = _raced(key, jokers)
    told = [
        (win, points_of(steps, seat) == 2)
        for c in chances.chances_along(started, best)
        for seat, win in enumerate(c.win)
    ]
    return told, (chances.deal_score(steps[0].board), points_of(steps, 0) / 2)


def calibration(count, jokers):
    """The Brier score; by fifth of the range the forecasts, their mean and the share that won; and the deals."""
    races = on_every_core(forecasts, [(f"chances:{number}", jokers) for number in range(count)])
    told, won = np.array([each for told, _ in races for each in told]).T
    fifths = [np.minimum(told * 5, 4).astype(int) == fifth for fifth in range(5)]
    rows = [(int(fifth.sum()), told[fifth].mean(), won[fifth].mean()) for fifth in fifths]
    return ((told - won) ** 2).mean(), rows, np.array([deal for _, deal in races])


def _drawing(view, rng):
    return TakeEdge(view.turn, "draw") if view.strips[view.viewer] else HARD(view, rng)


def _middle_forecasts(key):
    """None, and no race, unless one is made as the Target turns."""
    start = next(step for step in race((_drawing, _drawing), key) if step.board.started)
    if not any(0.4 <= win < 0.6 for win in chances.chances_along([start], {})[0].win):
        return []
    return [(told, won) for told, won in forecasts(key, False)[0] if 0.4 <= told < 0.6]


def middle(count):
    """Few forecasts lie in the middle fifth, so it gets more deals: its races, told, won, and the 95% interval."""
    races = filter(None, on_every_core(_middle_forecasts, [(f"middle:{number + 1}",) for number in range(count)]))
    sizes, told, won = np.array([(len(each), *np.sum(each, axis=0)) for each in races]).T
    share = won.sum() / sizes.sum()
    # The forecasts of one race stand or fall together.
    return len(sizes), told.sum() / sizes.sum(), share, 1.96 * np.linalg.norm(won - share * sizes) / sizes.sum()


def _rollouts(key):
    steps, started, best = _raced(key, False)
    turns = 1 << np.arange(SLOTS)
    counted = [Counter((turns @ ends.edges * 3 + ends.points).tolist()) for _, ends in chances.finishes(started, best)]
    return [(counts, points_of(steps, 0)) for counts in counted]


def fit_trust(count):
    """The TRUST with the lowest Brier score, by coordinate descent, on other deals than `calibration` uses."""
    steps = [step for steps in on_every_core(_rollouts, [(f"fit:{n}",) for n in range(count)]) for step in steps]
    at, kind, share = np.array([(at, *row) for at, (counts, _) in enumerate(steps) for row in counts.items()]).T
    taken, made = (kind // 3)[:, None] >> np.arange(SLOTS) & 1, np.array([made for _, made in steps])

    def brier(trust):
        kept = np.exp(taken @ np.log(np.array(trust) / 100))
        lost = (1 - kept) * chances.USUAL_WINS[False] / 100
        told = [np.bincount(at, (kept * (kind % 3 == won) + lost) * share / chances.SAMPLES) for won in (2, 0)]
        return np.mean([(told[0] - (made == 2)) ** 2, (told[1] - (made == 0)) ** 2])

    trust = list(chances.TRUST)
    for turn in [*range(SLOTS - 1, 0, -1)] * 3:
        trust[turn] = min(range(30, 101, 2), key=lambda value: brier([*trust[:turn], value, *trust[turn + 1 :]]))
    return tuple(trust), brier(trust)
