"""The form that sets a tournament up."""

import zoneinfo
from datetime import UTC, datetime, timedelta, tzinfo
from datetime import timezone as fixed_zone
from functools import cache
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from games.accounts.models import Player
from games.chat.forms import LineField
from games.engine.game import AnyGame
from games.lobby.forms import switch
from games.rules import GAMES
from games.tournaments import services
from games.tournaments.formats import FORMATS
from games.tournaments.models import LONGEST_NAME, Tournament

# A tournament is always timed, and never correspondence.
FIXED_OPTIONS = ("timed", "correspondence")
BAD_LENGTH = f"An arena lasts {services.SHORTEST} to {services.LONGEST} whole minutes."

_zone_names = cache(zoneinfo.available_timezones)


class OptionsForm(forms.Form):
    """Its labels and help are in the game's options.html."""

    def __init__(self, game: AnyGame, data: QueryDict | None) -> None:
        super().__init__(data, prefix=game.name, initial=dict(game.defaults))
        self.game = game
        for name in game.defaults:
            if name not in FIXED_OPTIONS:
                self.fields[name] = switch(attrs={"aria-describedby": f"id_{game.name}-{name}_helptext"})

    @property
    def options(self) -> dict[str, bool]:
        return {field.name: bool(field.value()) for field in self}


class StartField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            # Django's own sentence for a time that comes twice or never pays no heed to `error_messages`.
            raise forms.ValidationError(self.error_messages[str(error.code)], error.code) from None


class SetUpForm(forms.Form):
    name = LineField(
        required=False,
        max_length=LONGEST_NAME,
        error_messages={"max_length": f"Keep the name to {LONGEST_NAME} characters."},
        widget=forms.TextInput({"placeholder": "Friday club", "autocomplete": "off", "dir": "auto"}),
    )
    game = forms.ChoiceField(
        label="Game", choices=[(name, game.title) for name, game in GAMES.items()], widget=forms.RadioSelect
    )
    format = forms.ChoiceField(label="Format", choices=Tournament.Kind, widget=forms.RadioSelect)
    minutes = forms.IntegerField(
        label="Length in minutes",
        min_value=services.SHORTEST,
        max_value=services.LONGEST,
        error_messages=dict.fromkeys(("required", "invalid", "min_value", "max_value"), BAD_LENGTH),
        widget=forms.NumberInput({"inputmode": "numeric"}),
    )
    start = forms.ChoiceField(
        label="It starts",
        choices=[("button", "When I press Start"), ("time", "At a set time")],
        widget=forms.RadioSelect,
    )
    starts_at = StartField(
        label="Day and time",
        error_messages=dict.fromkeys(("required", "invalid"), "Pick the day and the time of the start.")
        | {"ambiguous_timezone": "The clocks change just then. Pick another time."},
        widget=forms.DateTimeInput({"type": "datetime-local", "aria-describedby": "zone"}),
    )
    repeats = forms.ChoiceField(
        label="It repeats",
        choices=[("", "Never"), *Tournament.Repeats.choices],
        required=False,
        widget=forms.RadioSelect,
    )
    listed = switch("List publicly", "Players can find it and join. Otherwise it takes the link or the code.")
    rated = switch("Rated", "Ratings move with the results. Every player needs an account.")
    has_chat = switch("Chat", "Players and spectators can write at the tables.")
    admits_bots = switch("Bots may enter", "Programs can join through the API.")

    def __init__(self, organiser: Player, data: QueryDict | None = None) -> None:
        first = {"game": next(iter(GAMES)), "format": Tournament.Kind.ARENA, "start": "button", "repeats": ""}
        initial = first | {"minutes": services.USUAL, "has_chat": True}
        super().__init__(data, initial=initial, label_suffix="", use_required_attribute=False)
        self.organiser = organiser
        self.options_forms = {name: OptionsForm(game, data) for name, game in GAMES.items()}
        if not organiser.is_superuser:
            del self.fields["repeats"]
        if organiser.is_muted:
            self.fields["listed"].disabled = True
            self.fields["listed"].help_text = "While you are muted, players can join only by the link or the code."

    def full_clean(self) -> None:
        """A field that does not apply is hidden, so whatever it holds is no error."""
        with timezone.override(self._zone()):
            super().full_clean()
        if self.is_bound:
            rules = FORMATS.get(self.cleaned_data.get("format", ""))
            applies = {"minutes": rules and not rules.fixtures, "starts_at": self.data.get("start") == "time"}
            for name in (name for name in applies if not applies[name]):
                self.errors.pop(name, None)
                self.cleaned_data[name] = None

    def clean_starts_at(self) -> datetime:
        moment: datetime = self.cleaned_data["starts_at"]
        if moment <= timezone.now():
            raise forms.ValidationError("That time has passed. Pick a later one.", "past")
        if moment > timezone.now() + services.FURTHEST_START:
            raise forms.ValidationError(f"Pick a time within {services.FURTHEST_START.days} days.", "far")
        # PostgreSQL refuses an offset of 16 hours or more.
        return moment.astimezone(UTC)

    def clean_repeats(self) -> str:
        return str(self.cleaned_data["repeats"]) if self.data.get("start") == "time" else ""

    def tournament(self) -> Tournament:
        """Unsaved."""
        chosen: dict[str, Any] = self.cleaned_data
        same = ("game", "format", "minutes", "starts_at", "listed", "rated", "has_chat", "admits_bots")
        tournament = Tournament(organiser=self.organiser, **{name: chosen[name] for name in same})
        tournament.options = self.options_forms[tournament.game].options
        tournament.name = chosen["name"] or tournament.plain_name
        if repeats := chosen.get("repeats"):
            tournament.repeats, tournament.time_zone = repeats, getattr(self._zone(), "key", "UTC")
        return tournament

    def _zone(self) -> tzinfo:
        """From the browser. Its offset, in minutes at the start, stands in for a zone that the server does not know."""
        if (name := self.data.get("time_zone")) and name in _zone_names():
            return zoneinfo.ZoneInfo(name)
        try:
            return fixed_zone(timedelta(minutes=int(self.data.get("utc_offset", ""))))
        except (ValueError, OverflowError):
            return UTC
