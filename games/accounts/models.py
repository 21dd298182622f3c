from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Player(AbstractUser):
    """Anybody who can take a seat, apart from the built-in bots."""

    class Kind(models.TextChoices):
        PERSON = "person"
        GUEST = "guest"
        BOT = "bot"
        # The row stays, emptied, so that other people's matches and the audit log still open.
        DELETED = "deleted"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PERSON)
    muted_until = models.DateTimeField(null=True, blank=True)
    suspended_until = models.DateTimeField(null=True, blank=True)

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
