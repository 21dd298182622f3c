"""What pages call the built-in bots. Records, the API and commands use the level's own name."""

from games.rules import GAMES


def bot_name(game: str, level: int) -> str:
    """Such as "Easy Bot" or "Level 4 Bot". No account's name has a space, so none can be the same."""
    return f"{GAMES[game].levels.get(level, f'level {level}').capitalize()} Bot"
