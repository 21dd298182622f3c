"""What an administrator does with a sheet. Each is one transaction, and is logged for every account that it touches."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from games.accounts import codes, login_links
from games.accounts.models import LoginLink, Player, Pupil, Sheet, lock_players
from games.accounts.spelling import folded, shape
from games.moderation.models import Action, Kind


class Printing(NamedTuple):
    """One press of a button. `key` is the same if its form is sent again."""

    administrator: Player
    key: str
    days: int

    @property
    def form_digest(self) -> str:
        return sha256(self.key.encode()).hexdigest()

    def logged(self) -> list[Action]:
        made = Action.objects.filter(kind=Kind.LOGIN_LINK, moderator=self.administrator)
        return list(made.filter(form_digest=self.form_digest))


class Slip(NamedTuple):
    pupil: Pupil
    code: str
    link: LoginLink


@transaction.atomic
def make_accounts(printing: Printing, sheet: Sheet, people: Sequence[tuple[str, str]]) -> None:
    """Takes what each is called and their account's name. Raises IntegrityError if one has just been taken."""
    lock_players(printing.administrator.pk)
    if printing.logged():
        return
    # Only ever new rows, so that no list can hand out an account that somebody has.
    players = [Player(username=name, folded_name=folded(name), name_shape=shape(name)) for _, name in people]
    for player in players:
        player.set_unusable_password()
    Player.objects.bulk_create(players)
    sheet.save()
    pairs = zip(players, people, strict=True)
    Pupil.objects.bulk_create(Pupil(sheet=sheet, player=player, name=called) for player, (called, _) in pairs)
    _make_links(printing, sheet, players, "The account was made from a list.")


@transaction.atomic
def renew(printing: Printing, sheet: Sheet, pupils: Sequence[Pupil]) -> None:
    players = _locked(printing.administrator, pupils)
    if not printing.logged():
        _make_links(printing, sheet, list(filter(login_links.may_have_one, players)), "A new slip was printed.")


@transaction.atomic
def withdraw(administrator: Player, sheet: Sheet, pupils: Sequence[Pupil]) -> int:
    """How many links there were to withdraw."""
    players = _locked(administrator, pupils)
    holders = list(Player.objects.filter(login_links__in=login_links.valid().filter(player__in=players)))
    login_links.withdraw(players)
    _log(administrator, Kind.WITHDRAW_LOGIN_LINK, holders, "Its slip no longer works.", details={"sheet": sheet.pk})
    return len(holders)


@transaction.atomic
def remove(administrator: Player, sheet: Sheet) -> None:
    """The accounts stay."""
    withdraw(administrator, sheet, list(sheet.pupils.all()))
    sheet.delete()


def slips(printing: Printing) -> list[Slip]:
    """Those of this printing that still work."""
    pupils = Pupil.objects.filter(player__in=[action.player_id for action in printing.logged()])
    links = {link.digest: link for link in login_links.valid().filter(player__pupil__in=pupils)}
    coded = ((pupil, login_links.code_for(pupil.player, printing.key)) for pupil in pupils.select_related("player"))
    found = ((pupil, code, links.get(login_links.digest_of(code))) for pupil, code in coded)
    return [Slip(pupil, codes.grouped(code), link) for pupil, code, link in found if link]


def _locked(administrator: Player, pupils: Sequence[Pupil]) -> list[Player]:
    ids = [pupil.player_id for pupil in pupils]
    lock_players(administrator.pk, *ids)
    return list(Player.objects.filter(pk__in=ids).order_by("pk"))


def _make_links(printing: Printing, sheet: Sheet, players: Sequence[Player], reason: str) -> None:
    login_links.make(players, printing.key, timezone.now() + timedelta(days=printing.days))
    details = {"sheet": sheet.pk, "days": printing.days}
    _log(printing.administrator, Kind.LOGIN_LINK, players, reason, details=details, form_digest=printing.form_digest)


def _log(administrator: Player, kind: str, players: Sequence[Player], reason: str, **fields: Any) -> None:
    Action.objects.bulk_create(
        Action(moderator=administrator, kind=kind, player=player, reason=reason, **fields) for player in players
    )
