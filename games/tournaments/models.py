from django.conf import settings
from django.db import models
from django.utils import timezone

from games.configuration.models import SiteSettings
from games.matches.models import Match, new_id
from games.rules import GAMES
from games.tournaments.formats import FORMATS
from games.tournaments.formats.base import Format
from games.tournaments.points import Score

LONGEST_NAME = 40


class Tournament(models.Model):
    """Whatever changes its state, admits a player or pairs two locks this row first, and then the players."""

    class State(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Kind(models.TextChoices):
        ARENA = "arena"
        ROUND_ROBIN = "round_robin", "Round robin"

    class Repeats(models.TextChoices):
        DAILY = "daily"
        WEEKLY = "weekly"

    UNFINISHED = (State.OPEN, State.RUNNING)

    id = models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)
    name = models.CharField(max_length=LONGEST_NAME)
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "organised")
    game = models.CharField(max_length=20)
    options = models.JSONField()
    format = models.CharField(max_length=20, choices=Kind)
    minutes = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Empty for a round robin.")
    listed = models.BooleanField(default=False)
    rated = models.BooleanField(default=False)
    has_chat = models.BooleanField(default=True)
    admits_bots = models.BooleanField(default=False)
    # On a site that has no guests otherwise. Only an administrator sets it, so no copy inherits it.
    admits_guests = models.BooleanField(default=False, db_default=False)
    # Digits, which can be read aloud in any language. No two unfinished tournaments have the same.
    code = models.CharField(max_length=6, editable=False)
    previous = models.OneToOneField(
        "self", models.PROTECT, related_name="again", null=True, blank=True, help_text="The one that this runs again."
    )
    repeats = models.CharField(max_length=8, choices=Repeats, blank=True)
    first_start = models.DateTimeField(null=True, blank=True, help_text="Of its series, whose hour it keeps.")
    time_zone = models.CharField(max_length=64, blank=True, help_text="In which a recurring one keeps its hour.")

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    created_at = models.DateTimeField(default=timezone.now)
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Until the start, empty means a Start button.")
    ends_at = models.DateTimeField(null=True, blank=True, help_text="Of an arena that has started, or once it is over.")
    closing = models.BooleanField(default=False, help_text="No more matches begin. Those that have are played out.")
    # Written at every round of pairing, so that a gap shows an outage.
    ticked_at = models.DateTimeField(null=True, blank=True, editable=False)
    taken_down = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["code"], condition=models.Q(state__in=("open", "running")), name="one_tournament_a_code"
            )
        ]
        indexes = [models.Index(fields=["state", "starts_at"], name="tournament_by_state")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/tournaments/{self.id}/"

    def lock(self) -> None:
        """Until the transaction ends. It is read afresh too."""
        self.refresh_from_db(from_queryset=Tournament.objects.select_for_update(no_key=True))

    @classmethod
    def open_to_strangers(cls) -> "models.QuerySet[Tournament]":
        return cls.objects.filter(admits_guests=True, state__in=cls.UNFINISHED, taken_down=False)

    def takes_guests(self, site: SiteSettings) -> bool:
        return not self.rated and (self.admits_guests or site.allows_guests)

    @property
    def rules(self) -> Format:
        return FORMATS[self.format]

    @property
    def game_title(self) -> str:
        return GAMES[self.game].title

    @property
    def plain_name(self) -> str:
        """Such as "Speed arena", for one that was given no name or has lost it."""
        return f"{self.game_title} {self.get_format_display().lower()}"

    @property
    def is_over(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def is_pairing(self) -> bool:
        return self.state == self.State.RUNNING and not self.closing

    @property
    def admits_newcomers(self) -> bool:
        return self.state == self.State.OPEN or (self.is_pairing and not self.rules.fixtures)


class Entrant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        WITHDRAWN = "withdrawn"
        REMOVED = "removed"

    TAKING_PART = (Status.ACTIVE, Status.PAUSED)

    tournament = models.ForeignKey(Tournament, models.PROTECT, "entrants", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "entries", db_index=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    since = models.DateTimeField(default=timezone.now, help_text="Free or paused from then. A rest puts it ahead.")
    match = models.ForeignKey(Match, models.PROTECT, "+", null=True, blank=True, help_text="The one being played.")
    last_opponent = models.ForeignKey("self", models.SET_NULL, "+", null=True, blank=True)
    # Counted afresh from the pairings, in the transaction that changes one.
    points = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    played = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_a_player")]
        indexes = [models.Index(fields=["player", "-id"], name="entry_by_player")]

    def __str__(self) -> str:
        return self.player.name

    @property
    def score(self) -> Score:
        return Score(self.points, self.wins, self.played)


class Pairing(models.Model):
    """Two entrants, by seat. A round robin has them all from its start, and one that is forfeited may get no match."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, "pairings")
    first = models.ForeignKey(Entrant, models.PROTECT, "+")
    second = models.ForeignKey(Entrant, models.PROTECT, "+")
    match = models.OneToOneField(Match, models.PROTECT, related_name="pairing", null=True, blank=True)
    # Both are empty until it is decided.
    first_points = models.PositiveSmallIntegerField(null=True, blank=True)
    second_points = models.PositiveSmallIntegerField(null=True, blank=True)
    forfeited = models.BooleanField(default=False, help_text="One or both did not turn up.")

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"

    @staticmethod
    def of(*entrant_ids: int) -> "models.QuerySet[Pairing]":
        return Pairing.objects.filter(models.Q(first__in=entrant_ids) | models.Q(second__in=entrant_ids))

    def points_of(self, entrant_id: int) -> int | None:
        return self.first_points if entrant_id == self.first_id else self.second_points
