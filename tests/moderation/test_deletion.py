import pytest

from games.accounts.models import Player
from games.api import bots
from games.api.models import Token
from games.moderation.models import Action
from tests.support.matches import make_player, played_match
from tests.support.pages import browser_of, seen


def address(player):
    return f"/admin/accounts/player/{player.pk}/delete/"


@pytest.mark.parametrize("kind", ["person", "guest", "bot"])
def test_an_administrator_deletes_an_account_once_and_the_log_keeps_no_name(boss, ada, bob, kind):
    zoe = bots.make(bob, "Zoe", "")[0] if kind == "bot" else make_player("Zoe", kind=kind)
    match = played_match(ada, zoe)
    assert address(zoe) in seen(f"/admin/accounts/player/{zoe.pk}/change/", boss)
    assert "This cannot be undone." in seen(address(zoe), boss)
    assert Player.objects.named("Zoe").exists()
    for _ in range(2):
        assert "The account is deleted." in browser_of(boss).post(address(zoe), follow=True).text
    assert [seat.name for seat in match.seats.all()] == ["ada", "Deleted player"]
    assert not Token.objects.exists()
    action = Action.objects.get(kind="delete_account", moderator=boss, player=zoe)
    assert "Zoe" not in seen(f"/admin/moderation/action/{action.pk}/change/", boss)


def test_no_administrator_is_deleted_from_there(boss):
    for target in (boss, make_player("chief", is_staff=True, is_superuser=True)):
        assert address(target) not in seen(f"/admin/accounts/player/{target.pk}/change/", boss)
        assert browser_of(boss).post(address(target)).status_code == 403
