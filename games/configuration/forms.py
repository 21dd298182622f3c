"""The form for all the settings. It changes only what its sender changed, and never over somebody else's change."""

import unicodedata
from hashlib import sha256
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator

from games.configuration import colours, logos
from games.configuration.editing import Values
from games.configuration.models import SiteSettings

LONGEST_WELCOME = 1000
LONGEST_PAGE = 50_000
MOST_CELLS = 5000

CONFLICT = "This was changed while you had the page open. It is now: {now}. Save again to replace that with yours."
INCOMPLETE = "This form came incomplete. Check it, and save again."


class Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """Without `maxlength`, with which a browser silently cuts what is pasted."""
        return {"data-longest": self.max_length, "dir": "auto"}


class Line(Text):
    def to_python(self, value: Any) -> str:
        return " ".join(super().to_python(value).split())

    def validate(self, value: str) -> None:
        super().validate(value)
        if any(unicodedata.category(character) == "Cc" for character in value):
            raise ValidationError("This cannot hold control characters.")


def _validate_tables(text: str) -> None:
    """Markdown fills out a table's short rows, so a few thousand characters could ask for seconds of work."""
    blocks = [block.splitlines() for block in text.split("\n\n") if "|" in block]
    if sum(len(rows) * max(row.count("|") for row in rows) for rows in blocks) > MOST_CELLS:
        raise ValidationError(f"A text's tables may have about {MOST_CELLS:,} cells in all.")


def _markdown(label: str, longest: int, rows: int, advice: str) -> Text:
    widget, advice = forms.Textarea({"rows": rows}), f"{advice} Up to {longest:,} characters."
    return Text(
        label=label, required=False, max_length=longest, help_text=advice, widget=widget, validators=[_validate_tables]
    )


def _switch(label: str, advice: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=advice)


def _digest(value: object) -> str:
    return sha256(str(value).encode()).hexdigest()[:16]


class SettingsForm(forms.Form):
    name = Line(max_length=40, help_text="In titles, the header, link previews and mail. Up to 40 characters.")
    colour = forms.RegexField(
        r"^#[0-9a-fA-F]{6}\Z",
        widget=forms.ColorInput,
        help_text="For the header, links and buttons, made darker or lighter where text needs it. Felt stays green.",
        error_messages={"invalid": "Give a colour as #rrggbb."},
    )
    default_colour = _switch("Go back to the default green", "")
    logo = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif", "data-most": logos.MAX_BYTES}),
        help_text=(
            f"For the header, the tab and home screens, so best a square one. PNG, JPEG, WebP or GIF, up to "
            f"{logos.MAX_SIDE:,} pixels a side and {logos.MAX_BYTES // 1000} KB. Your browser shrinks a heavier file."
        ),
    )
    remove_logo = _switch("Remove the logo", "")
    welcome = _markdown("Welcome text", LONGEST_WELCOME, 4, "At the top of the front page, in Markdown.")
    contact = forms.EmailField(
        label="Contact address", required=False, max_length=254, help_text="An e-mail address, shown in the footer."
    )
    banner = Line(
        required=False,
        max_length=200,
        help_text="Plain text at the top of every page, also those that are open now. Empty it to take it down. "
        "Up to 200 characters.",
    )
    sign_up = forms.ChoiceField(
        label="Sign-up",
        choices=SiteSettings.SignUp.choices,
        help_text="Who can make an account: anybody, whoever has an invitation's link, or nobody. "
        "Existing accounts stay.",
    )
    guests = _switch("Guests", "Off: playing needs an account. Guests finish the matches that they are in.")
    chat = forms.ChoiceField(
        choices=SiteSettings.Chat.choices,
        help_text="What players can say at a table. Lines that the choice forbids are hidden, not deleted.",
    )
    uploads = _switch("Uploads", "Off: nobody can import a record through the site.")
    public_lists = _switch(
        "Public lists",
        "Off: no leaderboard, no archive of others' replays, no daily ranking, and no lists of running matches, "
        "open tables, online players, bots or tournaments. Staff still see them, and links still work.",
    )
    terms = _markdown("Terms", LONGEST_PAGE, 6, "At /terms/.")
    privacy = _markdown(
        "Privacy", LONGEST_PAGE, 6, "At /privacy/. The manual’s page on personal data lists what the site keeps."
    )
    imprint = _markdown("Imprint", LONGEST_PAGE, 6, "At /imprint/.")
    # A digest of each setting as the page first showed it.
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, stored: Values, data: Any = None, files: Any = None) -> None:
        self.stored = stored
        initial = stored | {"colour": stored["colour"] or colours.DEFAULT, "logo": None}
        initial["seen"] = " ".join(map(_digest, stored.values()))
        super().__init__(None if data is None else data.copy(), files, initial=initial, label_suffix="")

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not any(unicodedata.category(character)[0] in "LNS" for character in name):
            raise ValidationError("A name needs a letter, a digit or a symbol.")
        if "=?" in name:
            raise ValidationError("A name cannot hold “=?”, which mail programs read as the start of a code.")
        return name

    def clean_colour(self) -> str:
        colour: str = self.cleaned_data["colour"].lower()
        return "" if colour == colours.DEFAULT else colour

    def clean_logo(self) -> logos.Logo | None:
        return logos.from_upload(upload) if (upload := self.cleaned_data["logo"]) else None

    def clean(self) -> None:
        if len(self.cleaned_data.get("seen", "").split()) != len(self.stored):
            self._show_as_seen(self.initial["seen"])
            raise ValidationError(INCOMPLETE)
        if self.cleaned_data.get("logo") and self.cleaned_data["remove_logo"]:
            self.add_error("logo", "Either choose a new logo or remove the old one.")

    def changes_to(self, stored: Values) -> Values:
        """What a valid form would change. If somebody else has changed one of those too, it gets an error instead."""
        self.stored, seen = stored, dict(zip(stored, self.cleaned_data["seen"].split(), strict=True))
        edited = {name: value for name, value in self._wanted().items() if _digest(value) != seen[name]}
        changes = {name: value for name, value in edited.items() if value != stored[name]}
        conflicts = {name: _digest(stored[name]) for name in changes if _digest(stored[name]) != seen[name]}
        for name in conflicts:
            now = Truncator(self.in_words(name, stored[name]) or "empty").chars(200)
            self.add_error(name, CONFLICT.format(now=now))
        self._show_as_seen(" ".join((seen | conflicts).values()))
        return {} if conflicts else changes

    def in_words(self, name: str, value: Any) -> str:
        if isinstance(value, bool):
            return "On" if value else "Off"
        if name == "colour":
            return str(value or "The default green")
        if name == "logo":
            return f"Picture {value[:6]}" if value else "The built-in one"
        return str(dict(getattr(self.fields[name], "choices", ())).get(value, value))

    def _wanted(self) -> Values:
        data = self.cleaned_data
        wanted = {name: data[name] for name in self.stored if name != "logo"}
        if data["default_colour"]:
            wanted["colour"] = ""
        if data["logo"] or data["remove_logo"]:
            wanted["logo"] = data["logo"].digest if data["logo"] else ""
        return wanted

    def _show_as_seen(self, digests: str) -> None:
        self.data["seen"] = digests  # type: ignore[index]
