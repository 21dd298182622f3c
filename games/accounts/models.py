import secrets
from datetime import datetime
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.utils import timezone

from games.accounts.spelling import folded, shape


class Players(UserManager["Player"]):
    def named(self, name: str) -> models.QuerySet["Player"]:
        """In any case. SQLite's own comparison knows the cases of ASCII only."""
        return self.none() if "\0" in name else self.filter(folded_name=folded(name))

    def get_by_natural_key(self, username: str | None) -> "Player":
        """A name that was taken away still logs its owner in, or they could never learn of it."""
        name = username or ""
        if "\0" not in name and (barred := self.filter(barred_shape=shape(name)).exclude(barred_shape="").first()):
            return barred
        return self.named(name).get()

    def create_superuser(self, username: str, *args: Any, **kwargs: Any) -> "Player":
        from games.accounts import names

        return super().create_superuser(names.check(username, staff=True), *args, **kwargs)

    def unused_name(self, prefix: str) -> str:
        """For a prefix that `names` keeps people from taking."""
        while self.named(name := f"{prefix}{secrets.randbelow(10**7):07}").exists():
            pass
        return name


class Player(AbstractUser):
    """Anybody who can take a seat, apart from the built-in bots."""

    class Kind(models.TextChoices):
        PERSON = "person"
        GUEST = "guest"
        BOT = "bot"
        # The row stays, emptied, so that other people's matches and the audit log still open.
        DELETED = "deleted"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PERSON)
    # Both follow from the username, and let the database decide a race for a name.
    folded_name = models.CharField(max_length=150, unique=True, editable=False)
    name_shape = models.CharField(max_length=150, unique=True, editable=False)
    # The shape of a name that a moderator took away, until its owner has picked another.
    barred_shape = models.CharField(max_length=150, blank=True, editable=False, db_index=True)
    muted_until = models.DateTimeField(null=True, blank=True)
    suspended_until = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[Players] = Players()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name, self.name_shape = folded(self.username), shape(self.username)
        if "username" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "folded_name", "name_shape"}
        super().save(*args, **kwargs)

    def lose_name(self) -> None:
        """The name goes at once. They play on under a placeholder until they pick another."""
        self.barred_shape = self.barred_shape or self.name_shape
        self.username = Player.objects.unused_name("Player")
        self.save(update_fields=["barred_shape", "username"])

    @property
    def must_rename(self) -> bool:
        return bool(self.barred_shape)

    @property
    def name(self) -> str:
        """What other people see."""
        return "Deleted player" if self.kind == self.Kind.DELETED else self.username

    @property
    def is_person(self) -> bool:
        return self.kind == self.Kind.PERSON

    @property
    def is_guest(self) -> bool:
        return self.kind == self.Kind.GUEST

    @property
    def is_bot(self) -> bool:
        return self.kind == self.Kind.BOT

    @property
    def is_muted(self) -> bool:
        return _still_ahead(self.muted_until)

    @property
    def is_suspended(self) -> bool:
        return _still_ahead(self.suspended_until)


def _still_ahead(moment: datetime | None) -> bool:
    return moment is not None and moment > timezone.now()


class Block(models.Model):
    """No chat, challenge or pairing between the two, in either direction."""

    blocker = models.ForeignKey(Player, models.CASCADE, related_name="blocks_made")
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="blocks_received")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_a_pair")]

    def __str__(self) -> str:
        return f"{self.blocker} blocks {self.blocked}"

    @classmethod
    def estranged_from(cls, player_id: int) -> set[int]:
        """Everybody this player blocks or is blocked by."""
        blocks = cls.objects.filter(models.Q(blocker=player_id) | models.Q(blocked=player_id))
        return {other for pair in blocks.values_list("blocker", "blocked") for other in pair} - {player_id}
