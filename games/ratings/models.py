from django.conf import settings
from django.db import models
from django.utils import timezone

from games.matches.models import AppendOnly, Match

START_RATING = 1500
START_UNCERTAINTY = 250.0
PROVISIONAL_ABOVE = 150.0


class Outcome(models.TextChoices):
    WIN = "win", "Won"
    LOSS = "loss", "Lost"
    DRAW = "draw", "Draw"
    # Abandoned, stopped or voided.
    NONE = "none", "No result"


class Standing(models.Model):
    """Where a player stands in one game. These are running totals, so that no page has to add up a history."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "standings", db_index=False)
    game = models.CharField(max_length=20)
    rating = models.IntegerField(default=START_RATING)
    uncertainty = models.FloatField(default=START_UNCERTAINTY)
    # Follows from the uncertainty. Stored, since the leaderboard's index sorts by it.
    provisional = models.BooleanField(default=True)
    rated_matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "game"], name="one_standing_a_game")]
        indexes = [
            models.Index(
                fields=["game", "provisional", "-rating", "id"],
                condition=models.Q(rated_matches__gt=0),
                name="standing_by_rating",
            )
        ]

    def __str__(self) -> str:
        return f"{self.player.name} in {self.game}: {self.rating}"

    @classmethod
    def locked(cls, player_id: int, game: str) -> "Standing":
        """Locked until the transaction ends. Take several in the order of their players' ids, or two may deadlock."""
        return cls.objects.select_for_update().get_or_create(player_id=player_id, game=game)[0]

    @property
    def played(self) -> int:
        return self.wins + self.losses + self.draws

    def count(self, outcome: str, times: int = 1) -> None:
        self.wins += times * (outcome == Outcome.WIN)
        self.losses += times * (outcome == Outcome.LOSS)
        self.draws += times * (outcome == Outcome.DRAW)


class RatingChange(AppendOnly):
    """The ledger. A standing's rating is always the starting one plus its changes."""

    standing = models.ForeignKey(Standing, models.PROTECT, "changes", db_index=False)
    match = models.ForeignKey(Match, models.PROTECT, "rating_changes", db_index=False)
    is_refund = models.BooleanField(default=False)
    restores = models.PositiveIntegerField(default=0, help_text="How often a void of the match has been lifted so far.")
    points = models.IntegerField()
    uncertainty_change = models.FloatField()
    rating = models.IntegerField(help_text="After the change.")
    provisional = models.BooleanField(help_text="After the change.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["match", "standing", "is_refund", "restores"], name="one_change_a_match")
        ]
        indexes = [models.Index(fields=["standing", "-id"], name="change_by_standing")]

    def __str__(self) -> str:
        return f"{self.points:+} for {self.match_id}"


class Result(models.Model):
    """One player's side of a match that ended after the deal: a line of their history."""

    match = models.ForeignKey(Match, models.PROTECT, "results", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "results", db_index=False)
    # Empty against a built-in bot, whose level is `opponent_label`.
    opponent = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "+", null=True, blank=True)
    opponent_label = models.CharField(max_length=150, blank=True)
    outcome = models.CharField(max_length=4, choices=Outcome)
    points = models.IntegerField(null=True, blank=True, help_text="The rating change, if it was rated.")
    is_walkover = models.BooleanField(default=False, help_text="A rated win over a player who had made no move.")
    winning_ms = models.PositiveIntegerField(null=True, blank=True, help_text="Only for a race won with the cards.")
    # Copied from the match, so that an index can hold them.
    game = models.CharField(max_length=20)
    listed = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "player"], name="one_result_a_player")]
        indexes = [
            models.Index(fields=["player", "-id"], name="result_by_player"),
            models.Index(fields=["player", "-id"], condition=models.Q(listed=True), name="result_listed"),
            models.Index(fields=["player", "opponent", "game", "outcome"], name="result_by_opponent"),
            models.Index(
                fields=["player", "game", "winning_ms"],
                condition=models.Q(winning_ms__isnull=False),
                name="result_by_speed",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player.name} in {self.match_id}: {self.outcome}"

    @property
    def opponent_name(self) -> str:
        """For a list, prefetch `match__seats`: only its seat knows a built-in bot's level."""
        if self.opponent:
            return self.opponent.name
        return next(seat.name for seat in self.match.seats.all() if seat.player_id is None)

    @property
    def winning_seconds(self) -> float | None:
        return None if self.winning_ms is None else self.winning_ms / 1000
