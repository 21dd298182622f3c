from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from games.accounts.models import Player
from games.chat.forms import LineField
from games.chat.text import clean
from games.matches.models import Match
from games.moderation import decisions, roles
from games.moderation.decisions import OVERTAKEN
from games.moderation.models import FOR_GOOD, MAX_TEXT, Action, Case, Kind, Report
from games.moderation.proposals import Proposal
from games.tournaments.models import Tournament

LENGTHS = {
    "hour": ("for an hour", timedelta(hours=1)),
    "day": ("for a day", timedelta(days=1)),
    "week": ("for a week", timedelta(weeks=1)),
    "month": ("for 30 days", timedelta(days=30)),
    "good": ("for good", None),
}
REASONS = [
    (Report.Reason.ABUSE, "Abuse: insults, threats or spam"),
    (Report.Reason.CHEATING, "Cheating: a program, or fixed results"),
    (Report.Reason.STALLING, "Stalling: wasting time on purpose"),
    (Report.Reason.NAME, "Name: offensive, or posing as somebody"),
]
# The button that carries out the ticked proposals and no other.
TICKED_ONLY = "ticked"


class Text(forms.CharField):
    """Cleaned as chat is, so that it holds nothing invisible."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_TEXT, widget=forms.Textarea({"rows": 3}), label_suffix="", **kwargs)

    def to_python(self, value: Any) -> str:
        return clean(super().to_python(value) or "")


class ReportForm(forms.Form):
    player = forms.ChoiceField(label="Who?", label_suffix="", widget=forms.RadioSelect)
    reason = forms.ChoiceField(label="What is wrong?", label_suffix="", choices=REASONS, widget=forms.RadioSelect)
    note = Text(label="What happened? (optional)", required=False)

    def __init__(self, suspects: Sequence[Player | None], data: QueryDict | None, **kwargs: Any) -> None:
        super().__init__(data, auto_id="report-%s", **kwargs)
        self.suspects = {str(player.pk if player else ""): player for player in suspects}
        if len(suspects) > 1:
            self.fields["player"].choices = [(p.pk, p.name) for p in suspects if p]  # type: ignore[attr-defined]
        else:
            del self.fields["player"]

    @property
    def suspect(self) -> Player | None:
        return self.suspects[self.cleaned_data.get("player") or next(iter(self.suspects))]


class TournamentReportForm(ReportForm):
    """Its organiser answers for the tournament itself. There may be hundreds of players, so they are in a menu."""

    player = forms.ChoiceField(label="What are you reporting?", label_suffix="")

    def __init__(self, tournament: Tournament, suspects: Sequence[Player | None], data: QueryDict | None) -> None:
        super().__init__(suspects, data)
        if "player" in self.fields:
            players = [(player.pk, player.name) for player in suspects if player and player != tournament.organiser]
            first = (tournament.organiser_id, "The tournament, or its organiser")
            choices = [first if tournament.organiser in suspects else ("", "Choose a player"), ("A player", players)]
            self.fields["player"].choices = choices  # type: ignore[attr-defined]


class AppealForm(forms.Form):
    appeal = Text(label="Why should it be lifted?", help_text="You can appeal each decision once.")


def _length(label: str, initial: str) -> forms.ChoiceField:
    choices = [(key, words) for key, (words, _) in LENGTHS.items()]
    return forms.ChoiceField(
        choices=choices, initial=initial, required=False, widget=forms.Select({"aria-label": label})
    )


@dataclass(frozen=True)
class DecisionOptions:
    """What a page puts to the moderator, and what that is about."""

    verdicts: Sequence[Proposal] = ()
    extras: Sequence[Proposal] = ()
    player: Player | None = None
    case: Case | None = None
    match: Match | None = None
    suspects: Sequence[Player] = ()
    """Those of whom the moderator may say that it was their fault."""
    objections: Sequence[str] = ()
    revision: int = 0

    @property
    def renaming(self) -> Proposal | None:
        return next((each for each in (*self.verdicts, *self.extras) if each.new_name), None)

    def open_to(self, moderator: Player) -> "DecisionOptions":
        """Without what this moderator may not do, and with the reasons."""
        barred = {each: roles.objection(moderator, each) for each in (*self.verdicts, *self.extras)}
        objections = (why for each, why in barred.items() if why and each.kind not in roles.FOR_ADMINISTRATORS)
        return replace(
            self,
            verdicts=[each for each in self.verdicts if not barred[each]],
            extras=[each for each in self.extras if not barred[each]],
            objections=list(dict.fromkeys(objections)),
            revision=decisions.revision(self.player, self.case, self.match),
        )


class DecisionForm(forms.Form):
    """One button for each verdict, and a tick box for each proposal that can go along with it."""

    reason = Text(error_messages={"required": "Give a reason."})
    mute = _length("How long to mute", "day")
    suspend = _length("How long to suspend", "week")
    new_name = LineField(
        required=False, max_length=40, error_messages={"max_length": "Keep the name to 40 characters."}
    )
    at_fault = forms.ChoiceField(required=False, error_messages={"invalid_choice": OVERTAKEN})
    seen = forms.IntegerField(widget=forms.HiddenInput, error_messages={"required": OVERTAKEN, "invalid": OVERTAKEN})

    def __init__(self, options: DecisionOptions, data: QueryDict | None) -> None:
        super().__init__(data)
        self.options, self.suspects = options, {str(player.pk): player for player in options.suspects}
        self.fields["at_fault"].choices = [(pk, pk) for pk in self.suspects]  # type: ignore[attr-defined]
        self.pressed, self.ticked = (data.get("do"), data.getlist("also")) if data else (None, [])
        self.proposals: list[Proposal] = []
        self.until: datetime | None = None

    def digest(self, path: str) -> str:
        """`seen` grows with every decision, so only the same form sent again gives the same digest."""
        sent = [path, self.pressed, self.ticked, *(self.data.get(name) for name in self.fields)]
        return sha256(ascii(sent).encode()).hexdigest()

    def clean(self) -> None:
        extras = [proposal for proposal in self.options.extras if proposal.key in self.ticked]
        verdict = [proposal for proposal in self.options.verdicts if proposal.key == self.pressed]
        ticked_only = self.options.extras and self.pressed == TICKED_ONLY
        if len(extras) != len(set(self.ticked)) or not (verdict or ticked_only):
            raise forms.ValidationError(OVERTAKEN)
        if at_fault := self.suspects.get(self.cleaned_data.get("at_fault", "")):
            verdict = [replace(proposal, player=at_fault) for proposal in verdict]
        self.proposals = [self._with_new_name(proposal) for proposal in extras + verdict]
        if not self.proposals:
            raise forms.ValidationError("Tick what is to be done, or press another button.")
        if self.cleaned_data.get("new_name") and not any(proposal.new_name for proposal in self.proposals):
            raise forms.ValidationError("You typed a new name for the tournament. Choose to rename it, or clear that.")
        if extras and self.pressed == Kind.DISMISS:
            raise forms.ValidationError("To dismiss a case is to do nothing. Clear the ticks, or press another button.")
        if self.pressed in (Kind.MUTE, Kind.SUSPEND):
            if (chosen := self.cleaned_data.get(self.pressed or "")) not in LENGTHS:
                raise forms.ValidationError("Choose for how long.")
            length = LENGTHS[chosen][1]
            self.until = timezone.now() + length if length else FOR_GOOD

    def _with_new_name(self, proposal: Proposal) -> Proposal:
        if not (proposal.tournament and proposal.new_name):
            return proposal
        name = self.cleaned_data.get("new_name") or proposal.new_name
        if name == proposal.tournament.name and not self.has_error("new_name"):
            raise forms.ValidationError("The tournament has that name now. Type another.")
        return replace(proposal, new_name=name)

    def save(self, moderator: Player, digest: str) -> list[Action]:
        """Empty if nothing was done, and then the errors say why."""
        if self.is_valid():
            reason, seen = self.cleaned_data["reason"], self.cleaned_data["seen"]
            case, match = self.options.case, self.options.match
            try:
                return decisions.decide(moderator, self.proposals, reason, self.until, case, seen, match, digest)
            except decisions.Refused as refusal:
                self.add_error(None, str(refusal))
        return []
