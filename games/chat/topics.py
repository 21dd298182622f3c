"""Whom a line is pushed to. A table page follows up to three of these."""


def everybody(match_id: str) -> str:
    return f"chat:{match_id}"


def spectators(match_id: str) -> str:
    return f"chat:{match_id}:spectators"


def one_player(match_id: str, player_id: int) -> str:
    return f"chat:{match_id}:{player_id}"
