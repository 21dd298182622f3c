from collections.abc import Mapping
from functools import cache

from django import template
from django.template.loader import render_to_string

from games.engine.game import AnyGame

register = template.Library()


@register.simple_tag
def variations(game: AnyGame, options: Mapping[str, bool]) -> tuple[str, ...]:
    """How these options differ from the standard game, in the words of its own variations.html."""
    return _lines(game.name, **{**game.defaults, **options})


@cache
def _lines(game_name: str, /, **options: bool) -> tuple[str, ...]:
    return tuple(filter(None, render_to_string(f"rules/{game_name}/variations.html", options).splitlines()))
