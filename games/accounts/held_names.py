"""Names that are out of use: a deleted account's for 30 days or while it is suspended, a banned one until lifted."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.accounts.models import HeldName, Player

AFTER_DELETION = timedelta(days=30)


def hold_after_deletion(player: Player) -> None:
    spellings = {player.barred_shape} if player.must_rename else {player.folded_name, player.name_shape}
    HeldName.hold(player, spellings, until=timezone.now() + AFTER_DELETION)


def release(player: Player, action_id: int) -> None:
    """The action that took one of this player's names away has been lifted."""
    player.held_names.filter(Q(action_id=action_id) | Q(action_id=None), until=None).delete()


def clear_lapsed() -> None:
    # Looking first keeps an idle site from taking SQLite's write lock.
    if (lapsed := HeldName.objects.filter(HeldName.lapsed())).exists():
        lapsed.delete()
