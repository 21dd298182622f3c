import secrets
from datetime import datetime
from functools import cached_property
from typing import Any, NoReturn, TypeVar

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.engine import codec, shuffle
from games.engine.game import AnyGame
from games.engine.state import MatchState
from games.matches.bot_names import bot_name
from games.rules import GAMES, find_game

M = TypeVar("M", bound=models.Model)

ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"


def new_id() -> str:
    return "".join(secrets.choice(ID_LETTERS) for _ in range(12))


def new_seed() -> str:
    return secrets.token_hex(32)


def whole_second() -> datetime:
    """Records give `created_at` to the second, and count every event's time from it."""
    return timezone.now().replace(microsecond=0)


# Plain `correspondence=False` becomes `NOT correspondence`, for which SQLite uses no index.
LIVE = models.Q(correspondence=models.Value(False))
CORRESPONDENCE = models.Q(correspondence=models.Value(True))


class Match(models.Model):
    """The terms of a match. Its result is copied here from the log, for lists and searches."""

    class Status(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        ENDED = "ended"

    class CasualReason(models.TextChoices):
        UNTIMED = "untimed"
        GUEST = "guest"
        BOT = "bot"
        DAILY_LIMIT = "daily_limit"

    id = models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)
    game = models.CharField(max_length=20)
    rules = models.PositiveSmallIntegerField(default=1)
    options = models.JSONField()
    # A copy of the option, for the indexes.
    correspondence = models.BooleanField(default=False, db_default=False, editable=False)
    # Secret until the match ends. Empty for an import that came without one.
    seed = models.CharField(max_length=64, default=new_seed, blank=True, editable=False)
    created_at = models.DateTimeField(default=whole_second)
    listed = models.BooleanField(default=True)
    rated = models.BooleanField(default=False)
    casual_reason = models.CharField(
        max_length=20, choices=CasualReason, blank=True, help_text="Why it is casual, if it was asked for as rated."
    )
    imported = models.BooleanField(default=False)
    invited = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "invitations", null=True, blank=True)
    host_seat = models.PositiveSmallIntegerField(default=0, help_text="Where whoever opened the table sits.")
    origin = models.JSONField(
        null=True, blank=True, editable=False, help_text="As in the record, if it had no deal of its own."
    )
    # The card events that such a match begins with. Secret until it ends.
    opening = models.JSONField(default=list, editable=False)
    private_until = models.DateTimeField(
        null=True, blank=True, editable=False, help_text="Until then, only its own players may see any of it."
    )
    # Its ID. No foreign key, since tournaments are a layer above.
    tournament = models.CharField(max_length=12, blank=True, default="", db_default="", editable=False)
    has_chat = models.BooleanField(default=True, db_default=True, editable=False)

    status = models.CharField(max_length=8, choices=Status, default=Status.OPEN)
    # When some process must next look at this match's clocks. A process that is running them keeps putting it off.
    # In correspondence it is when the next clock is due, and `waits.note` keeps it.
    wake_at = models.DateTimeField(null=True, blank=True, editable=False)
    ended_at = models.DateTimeField(null=True, blank=True)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    reason = models.CharField(max_length=20, blank=True)
    has_replay = models.BooleanField(default=False, help_text="It ended after the deal and has not been taken down.")
    voided = models.BooleanField(default=False, help_text="A moderator has struck out the result.")

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["status", "-created_at"], name="match_by_status"),
            # Thousands of correspondence matches may be waiting. These keep them out of every other search's way.
            models.Index(fields=["status", "correspondence", "-created_at"], name="match_by_pace"),
            models.Index(fields=["status", "correspondence", "wake_at"], name="match_by_wake"),
            models.Index(
                fields=["invited", "status", "correspondence", "listed", "-created_at"], name="match_by_invited"
            ),
            models.Index(fields=["-created_at", "-id"], name="match_by_age"),
            models.Index(fields=["-ended_at"], name="match_by_end"),
            models.Index(fields=["game", "-ended_at"], name="match_by_game"),
            # Most matches are practice, which the archive would otherwise have to walk past.
            models.Index(fields=["-ended_at"], condition=models.Q(listed=True, has_replay=True), name="match_public"),
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return f"/matches/{self.id}/"

    @property
    def rulebook(self) -> AnyGame:
        return find_game(self.game, self.rules)

    def blank_state(self) -> MatchState:
        game = self.rulebook
        opening = tuple(codec.event_from_dict(game, fields) for fields in self.opening)
        guided = self.origin == {"kind": "guide"}
        return MatchState(game, game.options(self.options), opening, guided, in_tournament=bool(self.tournament))

    @property
    def game_title(self) -> str:
        """Whatever the version, so that one match from a later release breaks no list."""
        return GAMES[self.game].title

    @property
    def open_to_all(self) -> bool:
        """Offered to strangers: no link, challenge, rematch or tournament's match."""
        return self.listed and self.invited_id is None and not self.tournament

    @property
    def is_private(self) -> bool:
        return self.private_until is not None and timezone.now() < self.private_until

    def is_open_to(self, player_id: int | None) -> bool:
        """An import has no players, so a private one is its uploader's."""
        if not self.is_private:
            return True
        own = models.Q(seats__player=player_id) | models.Q(upload__player=player_id)
        return player_id is not None and Match.objects.filter(own, pk=self.pk).exists()

    @cached_property
    def host(self) -> "Seat":
        return self.seats.select_related("player").get(number=self.host_seat)

    @property
    def asked_rated(self) -> bool:
        return self.rated or bool(self.casual_reason)

    @property
    def commitment(self) -> str:
        """Empty where the seed did not make the deal."""
        return shuffle.commitment(self.seed) if self.seed and not self.origin else ""


class Seat(models.Model):
    match = models.ForeignKey(Match, models.PROTECT, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "seats", null=True, blank=True, db_index=False)
    # Only for a seat with no player: a built-in bot's name, or the name in an imported record.
    label = models.CharField(max_length=150, blank=True)
    level = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="Of a built-in bot. Its name may since have passed to another level."
    )
    is_bot = models.BooleanField(default=False)
    aborted = models.BooleanField(default=False, help_text="The match ended before the deal because of this player.")
    # A player's seat in a correspondence match that is open or running.
    corresponding = models.BooleanField(default=False, db_default=False, editable=False)
    # When this player's clock runs out. It is set exactly while a correspondence match waits for them.
    due_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="one_sitter_a_seat"),
            models.UniqueConstraint(fields=["player", "match"], name="one_seat_a_player"),
        ]
        indexes = [
            models.Index(fields=["player", "-id"], name="seat_by_player"),
            models.Index(fields=["player", "aborted"], condition=models.Q(aborted=True), name="seat_aborted"),
            models.Index(
                fields=["player", "corresponding"], condition=models.Q(corresponding=True), name="seat_corresponding"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """For pages. A built-in bot goes by its level, since its label may now mean a stronger one."""
        return bot_name(self.match.game, self.level) if self.level else self.recorded_name

    @property
    def recorded_name(self) -> str:
        """For records and the API."""
        return self.player.name if self.player else self.label


class FollowUp(models.Model):
    """Work that an ending has left to be done. The row is deleted in the transaction that does it."""

    match = models.ForeignKey(Match, models.PROTECT, "+", db_index=False)
    step = models.CharField(max_length=40, help_text="A key of `hooks.FOLLOW_UPS`.")
    attempts = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True, blank=True, help_text="Empty until a worker first claims it.")

    def __str__(self) -> str:
        return f"{self.step} of match {self.match_id}"


class Unalterable(Exception):
    """Somebody tried to change or delete a row of a log."""


class AppendOnlyQuerySet(models.QuerySet[M]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise Unalterable

    def delete(self) -> NoReturn:
        raise Unalterable


class AppendOnly(models.Model):
    """Rows are added, and never changed or deleted. Their foreign keys must be PROTECT, or a cascade could."""

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise Unalterable
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Unalterable


class Event(AppendOnly):
    match = models.ForeignKey(Match, models.PROTECT, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    at = models.PositiveBigIntegerField(help_text="Milliseconds since the match was created.")
    type = models.CharField(max_length=64)
    # The other fields, as the match record names them.
    data = models.JSONField()

    class Meta:
        # This decides every race between two processes.
        constraints = [models.UniqueConstraint(fields=["match", "seq"], name="one_event_a_seq")]

    def __str__(self) -> str:
        return f"{self.match_id} #{self.seq} {self.type}"
