from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.urls import reverse

from games.matches.models import Match
from games.rules import puzzles


class Deal(models.Model):
    """One day's Speed deal. Of two processes that make it at once, the key lets one store theirs."""

    date = models.DateField(primary_key=True)
    level = models.PositiveSmallIntegerField()
    # The `dealt` event, as in the record. Secret until the day is over.
    dealt = models.JSONField(editable=False)

    def __str__(self) -> str:
        return f"The deal of {self.date}"


class FirstTry(models.Model):
    """The match that counts for a player. If it ends before its deal, their next one takes its place."""

    deal = models.ForeignKey(Deal, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="first_tries", db_index=False)
    match = models.OneToOneField(Match, models.PROTECT, related_name="+")
    # Both are empty until `tries.settle` has seen the match ended.
    counted = models.BooleanField(null=True, help_text="Whether it was dealt before the day was over.")
    winning_ms = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "deal"], name="one_first_try_a_day")]
        indexes = [models.Index(fields=["deal", "winning_ms"], name="first_try_by_time")]

    def __str__(self) -> str:
        return f"Player {self.player_id}'s first try on {self.deal_id}"

    @property
    def seconds(self) -> float | None:
        return None if self.winning_ms is None else self.winning_ms / 1000


class Puzzle(models.Model):
    date = models.DateField(null=True, blank=True, unique=True, help_text="Set if it was a day's puzzle.")
    # A `puzzles.Puzzle`, with the hidden cards and the answer.
    data = models.JSONField(editable=False)

    def __str__(self) -> str:
        return f"Puzzle {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("puzzle", args=[self.pk])

    @cached_property
    def position(self) -> puzzles.Puzzle:
        return msgspec.convert(self.data, puzzles.Puzzle)


class Answer(models.Model):
    # Protected, so that a guest who has only answered puzzles is not cleared away as unused.
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="puzzle_answers", db_index=False)
    puzzle = models.ForeignKey(Puzzle, models.PROTECT, related_name="answers")
    date = models.DateField()
    # The move, as the bot API spells it.
    edge = models.JSONField()
    right = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "puzzle"], name="one_answer_a_puzzle")]

    def __str__(self) -> str:
        return f"Player {self.player_id}'s answer to puzzle {self.puzzle_id}"
