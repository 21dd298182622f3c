import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import product
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import connection, models, transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games import hooks
from games.accounts import codes, guest_names, names
from games.accounts.spelling import SHAPE_LENGTH, folded, shape, shapes, tidy

# After their last visit.
NICKNAME_KEPT_FOR = timedelta(days=30)


class Players(UserManager["Player"]):
    def named(self, name: str) -> models.QuerySet["Player"]:
        """In any case. SQLite's own comparison knows the cases of ASCII only."""
        return self.none() if "\0" in name else self.filter(folded_name=folded(name))

    def get_by_natural_key(self, username: str | None) -> "Player":
        """A name that was taken away still logs its owner in, or they could never learn of it."""
        name = username or ""
        if player := self.named(name).first():
            return player
        if "\0" in name or not shape(name):
            raise self.model.DoesNotExist
        return self.filter(barred_shape=shape(name))[:1].get()

    def create_superuser(self, username: str, *args: Any, **kwargs: Any) -> "Player":
        return super().create_superuser(self.check_name(username, staff=True), *args, **kwargs)

    def check_name(self, name: str, owner: "Player | None" = None, *, staff: bool = False) -> str:
        """The name as it will be stored. Raises ValidationError. `owner` may keep their own name."""
        name = tidy(name)
        names.validate(name, staff)
        others = self.exclude(pk=owner.pk) if owner else self.all()
        self._free_nicknames(others.filter(Q(folded_name=folded(name)) | Q(name_shape__in=shapes(name))))
        if others.filter(folded_name=folded(name)).exists():
            raise ValidationError("That name is taken. Capitals make no difference.", "taken")
        if twin := others.filter(name_shape__in=shapes(name)).first():
            message = "That looks too much like %(twin)s, which is taken."
            raise ValidationError(message, "lookalike", {"twin": twin.name})
        # Last, so that an account which is deleted meanwhile is found one way or the other.
        if held := HeldName.find(name):
            if held.until is None:
                raise ValidationError("A moderator has taken that name out of use.", "barred")
            raise ValidationError("A deleted account had that name, or one very like it. It is not free yet.", "held")
        return name

    def _free_nicknames(self, holders: models.QuerySet["Player"]) -> None:
        """A guest who is long gone loses theirs only when somebody wants it, so most old results keep their names."""
        gone = holders.filter(kind=Player.Kind.GUEST, last_login__lt=timezone.now() - NICKNAME_KEPT_FOR)
        if gone.exists():
            with transaction.atomic():
                for guest in gone.select_for_update(no_key=True):
                    if guest.nickname and not guest.is_suspended:
                        guest.rename(self.unused_guest_name())

    def unused_guest_name(self) -> str:
        free = (name for name in guest_names.candidates() if not self.named(name).exists())
        return next(free, None) or self.unused_name("Guest")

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

    # Without Django's validator, which refuses most scripts' vowels. `check_name` decides.
    username = models.CharField(max_length=150, unique=True)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PERSON)
    # Both follow from the username, and let the database decide a race for a name.
    folded_name = models.CharField(max_length=150, unique=True, editable=False)
    name_shape = models.CharField(max_length=SHAPE_LENGTH, editable=False)
    # 0, but for a name that was taken before it counted as a lookalike of an older one.
    lookalike_number = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # The shape of a name that a moderator took away, until its owner has picked another.
    barred_shape = models.CharField(max_length=SHAPE_LENGTH, blank=True, editable=False, db_index=True)
    muted_until = models.DateTimeField(null=True, blank=True)
    suspended_until = models.DateTimeField(null=True, blank=True)
    # Signed into a password link, and replaced by the next one.
    reset_nonce = models.CharField(max_length=32, blank=True, default="", db_default="", editable=False)

    objects: ClassVar[Players] = Players()

    class Meta(AbstractUser.Meta):
        constraints = [models.UniqueConstraint(fields=["name_shape", "lookalike_number"], name="one_name_a_shape")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name, self.name_shape = folded(self.username), shape(self.username)
        if "username" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "folded_name", "name_shape"}
        super().save(*args, **kwargs)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return tidy(username) if isinstance(username, str) else username

    @transaction.atomic
    def rename(self, name: str, barred_shape: str = "") -> None:
        """Raises IntegrityError if somebody else has the name."""
        hooks.call(hooks.PLAYER_RENAMING, self)
        self.username, self.barred_shape = name, barred_shape
        self.save(update_fields=["username", "barred_shape"])

    def lose_name(self, action_id: int | None = None) -> None:
        """The name goes at once, until this action is lifted. They play on under a placeholder, or pick another."""
        HeldName.hold(self, {self.folded_name, self.name_shape}, action_id=action_id)
        self.rename(Player.objects.unused_name("Player"), self.barred_shape or self.name_shape)

    @property
    def must_rename(self) -> bool:
        return bool(self.barred_shape)

    @property
    def name(self) -> str:
        """What other people see."""
        return "Deleted player" if self.kind == self.Kind.DELETED else self.username

    @property
    def nickname(self) -> str:
        """The name of a guest who has picked their own."""
        picked = self.is_guest and not self.must_rename and not guest_names.GIVEN.fullmatch(self.username)
        return self.username if picked else ""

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


class HeldName(models.Model):
    """A name that nobody may take for now. `held_names` says for how long."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="held_names")
    digest = models.CharField(max_length=64, db_index=True)
    # Empty for a name that a moderator took away. `action_id` is then that line of the audit log, if it is known.
    until = models.DateTimeField(null=True, blank=True)
    action_id = models.PositiveBigIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return f"A name of player {self.player_id}"

    @classmethod
    def hold(cls, player: Player, spellings: set[str], **terms: Any) -> None:
        HeldName.objects.bulk_create(HeldName(player=player, digest=cls.digest_of(one), **terms) for one in spellings)

    @classmethod
    def find(cls, name: str) -> "HeldName | None":
        """What holds this name or one like it: a moderator's ban before anything else."""
        held = cls.objects.filter(digest__in=[cls.digest_of(one) for one in (folded(name), *shapes(name))])
        return held.exclude(cls.lapsed()).order_by(F("until").asc(nulls_first=True)).first()

    @staticmethod
    def lapsed() -> Q:
        now = timezone.now()
        return Q(until__lte=now) & (Q(player__suspended_until=None) | Q(player__suspended_until__lte=now))

    @staticmethod
    def digest_of(spelling: str) -> str:
        """Keyed, since names are few enough to try them all against a plain hash."""
        return salted_hmac("held name", spelling, algorithm="sha256").hexdigest()


class Block(models.Model):
    """No chat, challenge or pairing between the two, or their bots, in either direction."""

    blocker = models.ForeignKey(Player, models.CASCADE, related_name="blocks_made")
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="blocks_received")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_a_pair")]

    def __str__(self) -> str:
        return f"{self.blocker} blocks {self.blocked}"

    @classmethod
    def pairs_with(cls, player_ids: Iterable[int | None]) -> set[tuple[int, int]]:
        """Both ways round, every pair that a block keeps apart and that has one of these players, and maybe more."""
        if not (ids := set(filter(None, player_ids))):
            return set()
        ids |= set(Player.objects.filter(ownerships__bot__in=ids).values_list("pk", flat=True))
        blocks = list(cls.objects.filter(Q(blocker__in=ids) | Q(blocked__in=ids)).values_list("blocker", "blocked"))
        if not blocks:
            return set()
        sides = {player_id: [player_id] for block in blocks for player_id in block}
        bots = Player.objects.filter(ownership__owner__in=sides, kind=Player.Kind.BOT)
        for owner_id, bot_id in bots.values_list("ownership__owner", "pk"):
            sides[owner_id].append(bot_id)
        pairs = {pair for blocker, blocked in blocks for pair in product(sides[blocker], sides[blocked])}
        return {pair for one, other in pairs if one != other for pair in ((one, other), (other, one))}

    @classmethod
    def estranged_from(cls, player_id: int) -> set[int]:
        """Everybody this player blocks or is blocked by, and their bots."""
        return {other for one, other in cls.pairs_with([player_id]) if one == player_id}


class Invitation(models.Model):
    """A link that lets so many people sign up. Its code is kept, so that an administrator can copy it again."""

    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.new, editable=False)
    note = models.CharField(max_length=60, blank=True)
    uses = models.PositiveIntegerField()
    # Not a count of `players`: deleting an account gives no use back.
    used = models.PositiveIntegerField(default=0)
    players = models.ManyToManyField(Player, "invitations_used")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    withdrawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(used__lte=F("uses")), name="invitation_within_its_uses")]

    def __str__(self) -> str:
        return self.note or f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[codes.grouped(self.code)])

    @property
    def state(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        if self.used >= self.uses:
            return "used up"
        return "valid" if _still_ahead(self.expires_at) else "expired"

    def spend(self) -> bool:
        """In the transaction that makes the account. One statement checks and counts, so no race exceeds the uses."""
        valid = Invitation.objects.filter(withdrawn=False, used__lt=F("uses"), expires_at__gt=timezone.now())
        spent = valid.filter(pk=self.pk).update(used=F("used") + 1)
        return bool(spent)


class Sheet(models.Model):
    """A list of people whose accounts an administrator made, and can print login links for."""

    title = models.CharField(max_length=60)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


class Pupil(models.Model):
    """One line of a sheet."""

    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="pupils")
    player = models.OneToOneField(Player, models.CASCADE, related_name="pupil")
    name = models.CharField(max_length=80, help_text="As printed on the slip. Only administrators see it.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Player {self.player_id} on sheet {self.sheet_id}"


class LoginLink(models.Model):
    """Logs its player in once. It outlasts its use, so that whoever tries it can be told what became of it."""

    class Ending(models.TextChoices):
        REPLACED = "replaced"
        WITHDRAWN = "withdrawn"

    player = models.ForeignKey(Player, models.CASCADE, related_name="login_links")
    # The code's first group, against which wrong guesses are counted. The rest is the secret.
    prefix = models.CharField(max_length=codes.GROUP, db_index=True)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    used_at = models.DateTimeField(null=True, blank=True)
    used_by = models.CharField(max_length=64, blank=True, help_text="A digest of that browser's CSRF cookie.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"A login link of player {self.player_id}"

    @property
    def state(self) -> str:
        if self.used_at:
            return "used"
        return self.ending or ("valid" if _still_ahead(self.expires_at) else "expired")


def lock_players(*player_ids: int | None) -> None:
    """Until the transaction ends. In id order, so that two calls cannot deadlock: name every player in the first."""
    # On SQLite the transaction has the whole database already, and every table waits for it.
    if connection.features.has_select_for_update:
        players = Player.objects.filter(pk__in=list(filter(None, player_ids)))
        list(players.select_for_update(no_key=True).order_by("pk").values_list("pk"))
