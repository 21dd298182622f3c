from typing import Literal, TypeAlias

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
    """tournaments/refusal.txt has a sentence for each cause."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause
