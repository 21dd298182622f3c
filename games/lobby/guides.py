"""Starting a guided first match, and leaving it for a real one."""

from django.db import transaction
from django.db.models import QuerySet

from games.accounts.models import Player, lock_players
from games.engine.events import ABANDONED
from games.engine.game import AnyGame
from games.engine.openings import GuideOrigin, Opening
from games.ladder.progress import next_level
from games.lifecycle import operations
from games.lifecycle.start import start_match
from games.lobby import services
from games.matches import seating
from games.matches.models import Match

UNTIMED = {"timed": False}


@transaction.atomic
def start(player: Player, game: AnyGame) -> Match:
    """A new one, or the one that they are in the middle of. The game must have a guide. Raises CannotSit."""
    assert game.guide
    lock_players(player.pk)
    if match := _running(player, game).first():
        return match
    opening = Opening(GuideOrigin(), (game.rules.deal(game.options(UNTIMED), game.guide.deck),))
    return start_match(game, UNTIMED, player, min(game.levels), listed=False, opening=opening)


@transaction.atomic
def skip(player: Player, game: AnyGame) -> Match:
    """A real match in its place. The guided one is no loss. Raises CannotSit."""
    lock_players(player.pk)
    for match in _running(player, game):
        operations.act(match, lambda state: [ABANDONED])
    return services.face_bot(player, game, UNTIMED, next_level(player, game))


def _running(player: Player, game: AnyGame) -> QuerySet[Match]:
    return seating.live_at(player, Match.Status.RUNNING).filter(game=game.name, origin__kind="guide")
