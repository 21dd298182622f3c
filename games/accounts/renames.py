from django.db import transaction

from games import hooks
from games.accounts.models import Player


@transaction.atomic
def rename(player: Player, name: str) -> None:
    """In place of a name that a moderator took away. Raises IntegrityError if somebody else has it."""
    hooks.call(hooks.PLAYER_RENAMING, player)
    player.username, player.barred_shape = name, ""
    player.save(update_fields=["username", "barred_shape"])
