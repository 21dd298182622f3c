from typing import Literal, TypeAlias

from django.template.loader import render_to_string

from games.tournaments.models import Tournament

Cause: TypeAlias = Literal[
    "suspended",
    "needs_account",
    "too_many_unfinished",
    "too_many_today",
    "too_few",
    "over",
    "started",
    "full",
    "no_bots",
    "removed",
]


class Refused(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause

    def explain(self, tournament: Tournament) -> str:
        return render_to_string("tournaments/refusal.txt", {"cause": self.cause, "tournament": tournament}).strip()
