from django import template

from games.accounts.models import Player
from games.engine.game import AnyGame, Options
from games.ladder import news, progress, reactions, recent
from games.matches.models import Match

register = template.Library()


def _player(user: object) -> Player | None:
    return user if isinstance(user, Player) else None


@register.simple_tag
def climb_of(user: object, game: AnyGame) -> progress.Climb:
    return progress.climb_of(_player(user), game)


@register.simple_tag
def news_of(match: Match, user: object) -> news.News | None:
    return news.news_of(match, user) if isinstance(user, Player) else None


@register.simple_tag
def practice_options(user: object, game: AnyGame) -> Options:
    return recent.practice_options(_player(user), game)


@register.simple_tag
def reaction_graph(user: object, game: AnyGame) -> reactions.Graph | None:
    return reactions.graph_of(reactions.weeks_of(user, game)) if isinstance(user, Player) else None
