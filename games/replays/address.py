"""The moment that a replay's address names."""

import re
from typing import NamedTuple

from django.http import QueryDict

from games.engine.cards import Viewer

VIEWS: dict[str, Viewer] = {"0": 0, "1": 1, "all": "all"}
PACES = ("0.25", "0.5", "1", "2", "4")

_NUMBER = re.compile(r" *-?[0-9]+ *")


class Address(NamedTuple):
    step: int
    view: Viewer
    pace: str = "1"
    playing: bool = False

    def __str__(self) -> str:
        return f"?step={self.step}&view={self.view}{self.pace_query}{'&play=1' if self.playing else ''}"

    @property
    def pace_query(self) -> str:
        return "" if self.pace == "1" else f"&pace={self.pace}"

    def at(self, step: int) -> "Address":
        return Address(step, self.view, self.pace)


def number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text[:100])
    return int(found[0]) if found else None


def nearest(query: QueryDict, default: Address, last_step: int) -> Address:
    """What the query asks for, or the nearest thing to it that there is."""
    step = number(query.get("step", ""))
    step = default.step if step is None else min(max(step, 1), last_step)
    pace = query.get("pace", "")
    view = VIEWS.get(query.get("view", ""), default.view)
    return Address(step, view, pace if pace in PACES else default.pace, query.get("play") == "1")
