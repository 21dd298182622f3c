from django.conf import settings
from django.db import models
from django.utils import timezone

from games.matches.models import Match

MAX_LENGTH = 200


class Line(models.Model):
    """Something said at a table. It is deleted with its author's account, so whatever points here must let go."""

    match = models.ForeignKey(Match, models.PROTECT, "chat_lines", db_index=False)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "chat_lines")
    text = models.CharField(max_length=MAX_LENGTH)
    by_spectator = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False, help_text="A moderator has taken it off the page.")
    created_at = models.DateTimeField(default=timezone.now)
    # Made up by the page, so that a line which is sent again after a lost answer is said once.
    key = models.CharField(max_length=32, blank=True, editable=False)

    class Meta:
        indexes = [models.Index(fields=["match", "-id"], name="line_by_match")]

    def __str__(self) -> str:
        return f"{self.author.name}: {self.text}"


class BlockPeriod(models.Model):
    """When a block was in force. What either player said during it stays unseen by the other after it."""

    blocker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+")
    blocked = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+")
    began = models.DateTimeField()
    ended = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.blocker} blocked {self.blocked} at {self.began}"
