"""Each form has a switch for every option of its game, and starts from what this browser chose last time."""

from typing import Any, ClassVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest

from games.accounts.models import Player
from games.configuration.models import SiteSettings
from games.engine.game import LEVELS, AnyGame
from games.lifecycle.start import why_casual
from games.lobby.guests import known_player
from games.lobby.renderers import ChoiceRenderer
from games.matches.models import Match

CHOICES = "lobby-choices"


def switch(label: str = "", help_text: str = "", attrs: dict[str, str] | None = None) -> forms.BooleanField:
    widget = forms.CheckboxInput({"class": "switch", "role": "switch", **(attrs or {})})
    return forms.BooleanField(label=label, help_text=help_text, required=False, widget=widget)


class VariationsForm(forms.Form):
    default_renderer = ChoiceRenderer()
    kind: ClassVar[str]
    first_time: ClassVar[dict[str, Any]]
    # A built-in bot is always there, so nobody needs a day to meet it.
    offers_correspondence = False

    def __init__(self, request: HttpRequest, game: AnyGame, *, submitted: bool = False) -> None:
        self.request, self.game = request, game
        self.key = f"{self.kind}-{game.name}"
        initial = {**game.defaults, **self.first_time, **request.session.get(CHOICES, {}).get(self.key, {})}
        super().__init__(request.POST if submitted else None, auto_id=f"{self.key}-%s", initial=initial)
        self._option_names = game.option_names if self.offers_correspondence else tuple(game.defaults)
        for name in self._option_names:
            # Its label and help are in the game's options.html.
            self.fields[name] = switch(attrs={"aria-describedby": f"{self.key}-{name}_helptext"})

    @property
    def options(self) -> dict[str, bool]:
        chosen = self.cleaned_data if self.is_bound else self.initial
        return self.game.options({name: bool(chosen.get(name)) for name in self._option_names})

    @property
    def chosen(self) -> dict[str, Any]:
        return self.cleaned_data

    def remember(self) -> None:
        """Unless the field `once` says that the terms were a button's, and not the player's choice."""
        if "once" in self.data:
            return
        session = self.request.session
        session[CHOICES] = session.get(CHOICES, {}) | {self.key: self.chosen}


class LevelField(forms.ChoiceField):
    """Offers a game's levels by name, and takes their numbers too."""

    def __init__(self, game: AnyGame) -> None:
        choices = [(name, name.capitalize() if name in LEVELS else str(number)) for number, name in game.levels.items()]
        super().__init__(choices=choices, widget=forms.RadioSelect)
        self.game = game

    def to_python(self, value: Any) -> str:
        try:
            return self.game.levels[self.game.level(value)]
        except ValueError as error:
            raise forms.ValidationError(str(error), "invalid_choice") from None


class BotForm(VariationsForm):
    kind = "bot"
    first_time = {"timed": False, "level": LEVELS[0], "listed": False}

    # These have a button of their own. The dialog has every level.
    named_levels = LEVELS

    listed = switch("List publicly", "Others can watch, and find it among the replays.")

    def __init__(self, request: HttpRequest, game: AnyGame, *, submitted: bool = False) -> None:
        super().__init__(request, game, submitted=submitted)
        self.fields["level"] = LevelField(game)

    def clean_listed(self) -> bool:
        """Only the dialog has the switch. Every other button follows what was chosen there."""
        wanted = self.cleaned_data["listed"] if "listed" in self.data else self.initial["listed"]
        return bool(wanted) and SiteSettings.for_request(self.request).public_lists


class ChallengeForm(VariationsForm):
    kind = "challenge"
    first_time = {"rated": True}
    offers_correspondence = True

    rated = switch("Rated", "Both ratings move with the result. Only timed matches can be rated.")

    def __init__(
        self, request: HttpRequest, game: AnyGame, *, submitted: bool = False, opponent: Player | None = None
    ) -> None:
        super().__init__(request, game, submitted=submitted)
        player = known_player(request)
        self.casual_reason = why_casual(player, opponent) if player else Match.CasualReason.GUEST
        # At the daily limit the wish is still kept, so that a rematch tomorrow is rated.
        if self.casual_reason not in ("", Match.CasualReason.DAILY_LIMIT):
            del self.fields["rated"]

    def clean(self) -> None:
        if self.cleaned_data.get("correspondence") and not self.cleaned_data["timed"]:
            raise forms.ValidationError("Correspondence needs a clock.", "needs_clock")

    @property
    def fault(self) -> str:
        """Why it is not valid, as a cause in lobby/refusal.txt."""
        return "needs_clock" if self.has_error(NON_FIELD_ERRORS, "needs_clock") else "bad_form"

    @property
    def chosen(self) -> dict[str, Any]:
        """A switch that was missing or disabled is sent as off, which is no choice of the player's."""
        could_choose = "rated" in self.fields and self.cleaned_data["timed"]
        return self.cleaned_data if could_choose else self.cleaned_data | {"rated": self.initial["rated"]}

    @property
    def is_rated(self) -> bool:
        return bool(self.cleaned_data.get("rated"))


class TableForm(ChallengeForm):
    kind = "table"
    first_time = {"rated": True, "seen": "listed"}

    seen = forms.ChoiceField(
        label="Who can join",
        choices=[("listed", "Anyone"), ("link", "A friend, by link")],
        widget=forms.RadioSelect,
    )

    def clean_seen(self) -> str:
        """Without public lists, a link is the only way to a table."""
        return str(self.cleaned_data["seen"]) if SiteSettings.for_request(self.request).public_lists else "link"
