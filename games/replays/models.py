from django.conf import settings
from django.db import models
from django.utils import timezone

from games.accounts.spelling import folded
from games.engine.record import MAX_NAME
from games.matches.models import Match


class Upload(models.Model):
    """Who brought an imported match. Only they and the moderators are ever shown that."""

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="upload")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="uploads")
    created_at = models.DateTimeField(default=timezone.now)
    digest = models.CharField(max_length=64, blank=True, help_text="Tells the same record when it is sent again.")
    removed_at = models.DateTimeField(null=True, blank=True, help_text="By the uploader, not by a moderator.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "digest"], condition=~models.Q(digest=""), name="one_upload_a_record"
            )
        ]

    def __str__(self) -> str:
        return f"{self.match_id} from {self.player}"


class ImportedName(models.Model):
    """A seat's name in an imported match, as it is searched for. SQLite ignores case only in ASCII."""

    match = models.ForeignKey(Match, models.PROTECT, related_name="imported_names")
    number = models.PositiveSmallIntegerField()
    key = models.CharField(max_length=MAX_NAME)

    class Meta:
        indexes = [models.Index(fields=["key"], name="imported_name_by_key")]

    def __str__(self) -> str:
        return self.key

    @staticmethod
    def key_of(name: str) -> str:
        # Folding can lengthen a name.
        return folded(name)[:MAX_NAME]


class StoredReview(models.Model):
    """A match's review, or its place in the queue. Any row can be deleted: it is made again when it is next wanted."""

    class State(models.TextChoices):
        QUEUED = "queued"
        DONE = "done"
        FAILED = "failed"

    class Priority(models.IntegerChoices):
        AWAITED = 0, "Somebody is waiting for it"
        BACKGROUND = 1, "Somebody is likely to want it"
        OVER_LIMIT = 2, "Asked for by an address that is over its limit"

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="+")
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    version = models.PositiveIntegerField(null=True, blank=True, help_text="Of the analysis that made it, or failed.")
    findings = models.TextField(blank=True, help_text="JSON, in the shape of that analysis.")

    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.BACKGROUND)
    since = models.DateTimeField(default=timezone.now, help_text="When it got this state, or this priority.")
    asked_by = models.CharField(max_length=16, blank=True, help_text="One of an address's tickets: a keyed hash.")
    claims = models.PositiveIntegerField(default=0, help_text="Only the latest claim may change the row.")
    held_until = models.DateTimeField(null=True, blank=True, help_text="By a worker, or between two tries.")
    failures = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["state", "priority", "since"], name="review_queue")]
        constraints = [
            models.UniqueConstraint(fields=["asked_by"], condition=~models.Q(asked_by=""), name="one_review_a_ticket")
        ]

    def __str__(self) -> str:
        return f"Review of {self.match_id}"
