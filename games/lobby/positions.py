"""Opening a table on the cards of a finished match."""

from django.db import transaction

from games.accounts.models import Player, lock_players
from games.engine.cards import Seat
from games.engine.openings import Opening
from games.engine.record import origin_from
from games.lifecycle.start import start_match
from games.lobby import services
from games.matches import seating
from games.matches.models import Match


@transaction.atomic
def play_on(source: Match, opening: Opening, player: Player, seat: Seat, level: int | None, *, timed: bool) -> Match:
    """Against a level or, with none, whoever takes the link. Asked twice, it is one table. Raises CannotSit."""
    lock_players(player.pk)
    game = source.rulebook
    # A position is played in one sitting, however its match was.
    options = game.options(
        {name: source.options.get(name, usual) for name, usual in game.defaults.items()} | {"timed": timed}
    )
    waiting = seating.live_at(player, Match.Status.OPEN) if level is None else services.awaiting(player)
    for match in waiting.filter(host_seat=seat, origin__isnull=False):
        alike = (origin_from(match.origin), match.options) == (opening.origin, options)
        if alike and (level is None or match.seats.filter(level=level).exists()):
            return match
    if level is None:
        services.make_room(player)
    return start_match(
        game,
        options,
        player,
        level,
        listed=False,
        host_seat=seat,
        opening=opening,
        private_until=source.private_until if source.is_private else None,
    )
