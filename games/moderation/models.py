from datetime import UTC, datetime
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.accounts.models import Player, lock_players
from games.accounts.spelling import folded
from games.chat.models import Line
from games.matches.models import AppendOnly, Match
from games.moderation import mentions
from games.tournaments.models import Tournament

FOR_GOOD = datetime(9999, 1, 1, tzinfo=UTC)
MAX_TEXT = 1000


class Case(models.Model):
    """What has come in about one player since they were last judged."""

    class Outcome(models.TextChoices):
        UPHELD = "upheld"
        DISMISSED = "dismissed"

    # Empty for imports that nobody uploaded.
    player = models.ForeignKey(Player, models.PROTECT, "cases", null=True, blank=True)
    opened_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True, help_text="Empty while it is open.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player"], condition=models.Q(outcome=""), name="one_open_case")]
        indexes = [models.Index(fields=["outcome", "id"], name="case_by_outcome")]

    def __str__(self) -> str:
        return f"Case {self.pk}: {self.subject}"

    @classmethod
    def open_for(cls, player_id: int | None) -> "Case":
        """Inside a transaction. The player's row is locked, so the case cannot be closed before that ends."""
        lock_players(player_id)
        return cls.objects.filter(player=player_id, outcome="").first() or cls.objects.create(player_id=player_id)

    @property
    def subject(self) -> str:
        return self.player.name if self.player else "Imported matches"

    @property
    def topics(self) -> list[str]:
        reasons = [report.get_reason_display() for report in self.reports.all()]
        return list(dict.fromkeys(reasons + [signal.get_kind_display() for signal in self.signals.all()]))

    @property
    def was_acted_on(self) -> bool:
        return any(report.outcome == self.Outcome.UPHELD for report in self.reports.all())


class Report(models.Model):
    """Events and chat lines never change, so pointing at them keeps the evidence. Only a name has to be copied."""

    class Reason(models.TextChoices):
        ABUSE = "abuse"
        CHEATING = "cheating"
        STALLING = "stalling"
        NAME = "name"

    case = models.ForeignKey(Case, models.PROTECT, "reports")
    reporter = models.ForeignKey(Player, models.SET_NULL, "reports_made", null=True, blank=True)
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.TextField(blank=True)
    name = models.CharField(max_length=150, blank=True, help_text="The reported player's, at the time.")
    match = models.ForeignKey(Match, models.PROTECT, "reports", null=True, blank=True)
    step = models.PositiveIntegerField(null=True, blank=True)
    line = models.ForeignKey(Line, models.SET_NULL, "reports", null=True, blank=True)
    # What is reported, if the case is its organiser's, and otherwise where the player was seen.
    tournament = models.ForeignKey(Tournament, models.PROTECT, "reports", null=True, blank=True)
    tournament_name = models.CharField(max_length=40, blank=True, db_default="", help_text="At the time.")
    created_at = models.DateTimeField(default=timezone.now)
    # Its own, since a sanction from another page answers a report and leaves its case open.
    outcome = models.CharField(max_length=10, choices=Case.Outcome, blank=True, help_text="Empty while it waits.")
    outcome_seen = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_reason_display()} in case {self.case_id}"

    @property
    def is_of_a_tournament(self) -> bool:
        return self.tournament is not None and self.tournament.organiser_id == self.case.player_id


class Sample(models.Model):
    """What one finished match shows of how one person plays."""

    player = models.ForeignKey(Player, models.PROTECT, "+", db_index=False)
    match = models.ForeignKey(Match, models.PROTECT, "+", db_index=False)
    rated_against = models.ForeignKey(Player, models.PROTECT, "+", null=True, blank=True, db_index=False)
    reactions = models.JSONField(default=list)
    timed_out = models.BooleanField(default=False)
    gave_away = models.BooleanField(default=False)
    was_handed = models.BooleanField(default=False, help_text="Won, and the opponent had hardly tried.")
    against_newcomer = models.BooleanField(default=False, help_text="Rated, and the opponent's account was new.")

    class Meta:
        indexes = [models.Index(fields=["player", "-id"], name="sample_by_player")]

    def __str__(self) -> str:
        return f"{self.player_id} in {self.match_id}"


class Signal(models.Model):
    """A pattern in somebody's play, for a person to judge."""

    class Kind(models.TextChoices):
        QUICK = "quick", "Very quick reactions"
        EVEN = "even", "Very even reactions"
        TIMEOUTS = "timeouts", "Frequent timeouts"
        FEEDING = "feeding", "Feeding wins"
        FED = "fed", "Fed by new accounts"
        ABORTING = "aborting", "Aborting matches"

    case = models.ForeignKey(Case, models.PROTECT, "signals")
    kind = models.CharField(max_length=10, choices=Kind)
    figures = models.JSONField()
    matches = models.ManyToManyField(Match, related_name="+")
    beneficiary = models.ForeignKey(Player, models.PROTECT, "+", null=True, blank=True)
    # The next signal of this kind must rest on later play. A match that was aborted has no sample.
    last_sample = models.ForeignKey(Sample, models.PROTECT, "+", null=True, blank=True, db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} in case {self.case_id}"

    def opponents(self) -> models.QuerySet[Player]:
        met = Player.objects.filter(seats__match__in=self.matches.all()).exclude(pk=self.case.player_id or 0)
        return met.distinct().order_by("pk")


class Kind(models.TextChoices):
    DISMISS = "dismiss", "Case dismissed"
    CLOSE = "close", "Case already dealt with"
    WARN = "warn", "Warning"
    HIDE = "hide", "Message hidden"
    MUTE = "mute", "Muted"
    SUSPEND = "suspend", "Suspended"
    RENAME = "rename", "Name taken away"
    STOP = "stop", "Match stopped"
    VOID = "void", "Match voided"
    TAKE_DOWN = "take_down", "Import taken down"
    RENAME_TOURNAMENT = "rename_tournament", "Tournament renamed"
    STOP_TOURNAMENT = "stop_tournament", "Tournament stopped"
    TAKE_DOWN_TOURNAMENT = "take_down_tournament", "Tournament taken down"
    LIFT = "lift", "Sanction lifted"
    REFUSE = "refuse", "Appeal refused"
    APPOINT = "appoint", "Made a moderator"
    RETIRE = "retire", "No longer a moderator"
    RESET_LINK = "reset_link", "Password link made"
    SETTINGS = "settings", "Site settings changed"
    INVITE = "invite", "Invitation made"
    WITHDRAW_INVITATION = "withdraw_invitation", "Invitation withdrawn"
    LOGIN_LINK = "login_link", "Login link made"
    WITHDRAW_LOGIN_LINK = "withdraw_login_link", "Login link withdrawn"
    DELETE_ACCOUNT = "delete_account", "Account deleted"
    ADMIT_GUESTS = "admit_guests", "Guests admitted to a tournament"
    SHUT_OUT_GUESTS = "shut_out_guests", "Guests shut out of a tournament"


class Action(AppendOnly):
    """A line of the audit log. It never changes. It holds people by key, so a name goes with its account."""

    moderator = models.ForeignKey(Player, models.PROTECT, "actions_taken")
    kind = models.CharField(max_length=20, choices=Kind)
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    player = models.ForeignKey(Player, models.PROTECT, "actions_received", null=True, blank=True)
    case = models.ForeignKey(Case, models.PROTECT, "actions", null=True, blank=True)
    match = models.ForeignKey(Match, models.PROTECT, "actions", null=True, blank=True)
    # A line goes with its author's account, and this row must not change when it does.
    line = models.ForeignKey(Line, models.DO_NOTHING, "+", null=True, blank=True, db_constraint=False)
    tournament = models.ForeignKey(Tournament, models.PROTECT, "+", null=True, blank=True)
    tournament_name = models.CharField(max_length=40, blank=True, db_default="", help_text="Until this action.")
    new_name = models.CharField(max_length=40, blank=True, db_default="", help_text="Of a tournament that is renamed.")
    tournaments_changed = models.ManyToManyField(Tournament, "actions", help_text="That one, and copies of it.")
    until = models.DateTimeField(null=True, blank=True)
    reviews = models.ForeignKey("self", models.PROTECT, "+", null=True, blank=True)
    details = models.JSONField(null=True, blank=True, help_text="What was changed or made, if no other field says.")
    form_digest = models.CharField(max_length=64, blank=True, help_text="The same if its form is sent again.")

    class Meta:
        verbose_name_plural = "audit log"
        indexes = [models.Index(fields=["kind", "-id"], name="action_by_kind")]

    def __str__(self) -> str:
        return f"Action {self.pk}: {self.get_kind_display()}"

    @property
    def is_for_good(self) -> bool:
        return self.until == FOR_GOOD

    @cached_property
    def reason_with_names(self) -> str:
        return mentions.to_names(self.reason)


class FormerName(models.Model):
    """A name that a player once had. It is deleted with their account."""

    player = models.ForeignKey(Player, models.CASCADE, "former_names")
    name = models.CharField(max_length=150)
    folded_name = models.CharField(max_length=150, db_index=True)
    taken_by = models.OneToOneField(Action, models.PROTECT, related_name="name_taken", null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def keep(cls, player: Player, taken_by: Action | None = None) -> None:
        cls.objects.create(player=player, name=player.username, folded_name=folded(player.username), taken_by=taken_by)


class Sanctions(models.QuerySet["Sanction"]):
    def on_record(self) -> "Sanctions":
        return self.filter(action__player=models.F("player"))

    def in_force(self) -> "Sanctions":
        return self.filter(lifted=None, action__until__gt=timezone.now())

    def appealed(self) -> "Sanctions":
        """Waiting for an answer."""
        return self.filter(appealed_at__isnull=False, lifted=None, refused=None)

    def in_full(self) -> "Sanctions":
        related = ("player", "action__moderator", "action__line", "action__name_taken", "lifted", "refused")
        return self.select_related(*related).order_by("-id")


class Sanction(models.Model):
    """An action as one player meets it: they are told, they may appeal once, and it can be lifted."""

    action = models.ForeignKey(Action, models.PROTECT, "sanctions")
    player = models.ForeignKey(Player, models.PROTECT, "sanctions")
    seen = models.BooleanField(default=False)
    appeal = models.TextField(blank=True)
    appealed_at = models.DateTimeField(null=True, blank=True, db_index=True)
    lifted = models.ForeignKey(Action, models.PROTECT, "+", null=True, blank=True, db_index=False)
    refused = models.ForeignKey(Action, models.PROTECT, "+", null=True, blank=True, db_index=False)

    objects = Sanctions.as_manager()

    def __str__(self) -> str:
        return f"{self.action.get_kind_display()}: {self.player.name}"

    def get_absolute_url(self) -> str:
        return f"{reverse('account_status')}#sanction-{self.pk}"

    @property
    def is_on_record(self) -> bool:
        """Both players are told of a stop or a void. It counts only against the one whom the action names."""
        return self.action.player_id == self.player_id

    @property
    def can_be_lifted(self) -> bool:
        """A stopped match or tournament cannot go on, so lifting that does nothing but clear a record."""
        return not self.lifted_id and (self.is_on_record or self.action.kind == Kind.VOID)

    @property
    def can_be_appealed(self) -> bool:
        return self.can_be_lifted and self.appealed_at is None

    @property
    def is_in_force(self) -> bool:
        return not self.lifted_id and self.action.until is not None and self.action.until > timezone.now()

    @property
    def awaits_answer(self) -> bool:
        return self.appealed_at is not None and not self.lifted_id and not self.refused_id
