"""A game's options in words, which come from its own templates/rules/GAME/variations.html."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

from django.template.loader import render_to_string

from games.engine.game import AnyGame


@cache
def words(game_name: str, option: str, say: Literal["label", "help", "changed"]) -> str:
    return render_to_string(f"rules/{game_name}/variations.html", {"option": option, "say": say}).strip()


def variations(game: AnyGame, options: Mapping[str, bool]) -> list[str]:
    """How these options differ from the standard game."""
    changed = [name for name, default in game.defaults.items() if options.get(name, default) != default]
    return [words(game.name, name, "changed") for name in changed]
