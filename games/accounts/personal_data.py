"""Handing over what the site knows of a player, and forgetting it."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from games.accounts.models import Block, Player
from games.accounts.signals import account_deleting, data_wanted
from games.push.sockets import close_sockets, player_topic


def gather(player: Player) -> dict[str, Any]:
    account = {
        "name": player.username,
        "email": player.email,
        "joined": player.date_joined,
        "last_login": player.last_login,
        "blocks": [block.blocked.name for block in player.blocks_made.select_related("blocked")],
    }
    sections: list[Any] = [answer for _, answer in data_wanted.send(Player, player=player)]
    return {"account": account, **{key: list(rows) for key, rows in sections}}


@transaction.atomic
def delete_account(player: Player) -> None:
    # First, so that no seat can be taken behind the receivers' backs.
    Player.objects.filter(pk=player.pk).update(is_active=False)
    account_deleting.send(Player, player=player)
    Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete()
    player.groups.clear()
    player.user_permissions.clear()
    player.kind, player.username = Player.Kind.DELETED, Player.objects.unused_name("Deleted")
    player.email = player.first_name = player.last_name = player.barred_shape = ""
    player.is_active = player.is_staff = player.is_superuser = False
    player.last_login = None
    player.set_unusable_password()
    player.save()
    close_sockets(player_topic(player.pk))
