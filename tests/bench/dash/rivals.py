"""Rates every simple plan from a few races of each, so that those that do well against the engine are met most."""

from itertools import product
from random import Random

import numpy as np

from tests.bench.dash.plans import KINDS, Plan

KEPT, SWITCH_FROM, HABITS = (2, 3), (1, 5, 7), ("draw", "face", "ace", "bluff")
# A plan is met e times less often for each such step, in score, that it seems to be behind the best.
TOLERANCE = 0.012
RIDGE = 60


def every_late(jokers, length):
    return ["".join(late) for late in product([kind for kind in KINDS if jokers or kind != "X"], repeat=length)]


def every_plan(jokers):
    """Slots 7 to 9 or 6 to 9 by kind, with every way of keeping cards and of taking edges."""
    return [Plan(*each) for each in product(every_late(jokers, 3) + every_late(jokers, 4), KEPT, SWITCH_FROM, HABITS)]


def traits(plan):
    """For a ridge regression. Combinations are many and seldom seen, so they are held back more."""
    late = plan.late.rjust(4, "-")
    single = {*enumerate(late), ("kept", plan.kept), (plan.switch_from, plan.habit)}
    single |= {(kind, late.count(kind)) for kind in "FAX"}
    joint = {("67", late[:2]), ("78", late[1:3]), ("89", late[2:]), ("79", late[1::2]), ("789", late[1:])}
    joint |= {(plan.habit, late[3]), ("faces", late.count("F"), late[2:])}
    return dict.fromkeys(single, 1) | dict.fromkeys(joint, 0.4)


class Rivals:
    def __init__(self, jokers, remembered=0.98):
        """`remembered` is what a race still counts for a round later, when the engine may have changed."""
        self.plans, self._remembered, self._rng = every_plan(jokers), remembered, Random(0)
        rows = [traits(plan) for plan in self.plans]
        names = sorted({name for row in rows for name in row}, key=repr)
        self._table = np.array([[row.get(name, 0) for name in names] for row in rows])
        self._together, self._gains = np.zeros((len(names), len(names))), np.zeros(len(names))
        self._scores, self._drawn = np.zeros(len(self.plans)), []

    @property
    def ranked(self):
        return [self.plans[at] for at in np.argsort(-self._scores, kind="stable")]

    def draw(self, count):
        favour = np.exp((self._scores - self._scores.max()) / TOLERANCE)
        self._drawn = self._rng.choices(range(len(self.plans)), favour, k=count)
        return [self.plans[at] for at in self._drawn]

    def learn(self, made):
        """From the points that the plans last drawn have made."""
        seen = self._table[self._drawn]
        centred = seen - seen.mean(axis=0)
        self._together = self._remembered * self._together + centred.T @ centred
        self._gains = self._remembered * self._gains + centred.T @ np.array(made) / 2
        weights = np.linalg.solve(self._together + RIDGE * np.eye(len(self._gains)), self._gains)
        self._scores = (self._table @ weights).round(9)
