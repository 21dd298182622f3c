from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from games.accounts import codes, login_links, names
from games.accounts.models import Invitation, Player
from games.accounts.passwords import guessing

NAME_INPUT = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false", "autofocus": True}
CODE_INPUT = {"autocomplete": "off", "autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
PASSWORD_ADVICE = "At least 8 characters, and not a common password."


def name_field() -> forms.CharField:
    advice = f"{names.SHORTEST} to {names.LONGEST} letters or digits. Other players see it."
    return forms.CharField(label="Name", max_length=100, help_text=advice, widget=forms.TextInput(NAME_INPUT))


def email_field() -> forms.EmailField:
    advice = "For resetting your password, and any mail that you turn on. Other players never see it."
    widget = forms.EmailInput({"autocomplete": "email"})
    return forms.EmailField(label="E-mail (optional)", required=False, max_length=254, help_text=advice, widget=widget)


def password_field(label: str, autocomplete: str, advice: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, help_text=advice, widget=widget)


class PlainLabels(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class NameForm(PlainLabels):
    username = name_field()

    def __init__(self, player: Player, *args: Any) -> None:
        super().__init__(*args, initial={"username": player.nickname})
        self.player = player

    def clean_username(self) -> str:
        return Player.objects.check_name(self.cleaned_data["username"], self.player if self.player.pk else None)


class SignupForm(NameForm):
    password1 = password_field("Password", "new-password", PASSWORD_ADVICE)
    email = email_field()

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        validate_password(password, Player(username=self.cleaned_data.get("username", "")))
        return password


class InvitationCodeForm(PlainLabels):
    invitation = forms.CharField(label="Invitation link or code", max_length=500, widget=forms.TextInput(CODE_INPUT))

    def clean_invitation(self) -> Invitation:
        if found := Invitation.objects.filter(code=codes.read(self.cleaned_data["invitation"])).first():
            return found
        raise ValidationError("There is no such invitation. Check that it is complete.", "unknown")


class LoginCodeForm(PlainLabels):
    code = forms.CharField(
        max_length=500,
        help_text=f"The {codes.LENGTH} letters and digits at the end of the link on your slip.",
        widget=forms.TextInput(CODE_INPUT | {"autofocus": True}),
    )


class LoginForm(PlainLabels, auth_forms.AuthenticationForm):
    username = auth_forms.UsernameField(label="Name", widget=forms.TextInput(NAME_INPUT))
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        with guessing(self.request, self.cleaned_data["username"]):
            return super().clean()


class OwnerForm(PlainLabels):
    """Asks for the password again, in case somebody else has sat down at a logged-in browser."""

    password = password_field("Current password", "current-password")

    def __init__(self, request: HttpRequest, player: Player, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, **kwargs)
        self.request, self.player = request, player
        if self.is_excused():
            del self.fields["password"]

    def is_excused(self) -> bool:
        return not self.player.has_usable_password()

    def clean_password(self) -> None:
        with guessing(self.request, self.player.username):
            if not self.player.check_password(self.cleaned_data["password"]):
                raise ValidationError("That is not your password.", "wrong")


class EmailForm(OwnerForm):
    email = email_field()
    field_order = ["email", "password"]


class PasswordForm(OwnerForm):
    new_password = password_field("New password", "new-password", PASSWORD_ADVICE)

    def is_excused(self) -> bool:
        return super().is_excused() or login_links.was_just_used(self.request)

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        validate_password(password, self.player)
        return password


class ResetRequestForm(PlainLabels, auth_forms.PasswordResetForm):
    email = forms.EmailField(label="E-mail", max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))

    def get_users(self, email: str) -> Iterable[Any]:
        """Django passes over an account with no password, as one from a sheet is."""
        return Player.objects.filter(email__iexact=email, is_active=True, kind=Player.Kind.PERSON)


class ResetForm(PlainLabels, auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = password_field("New password", "new-password", PASSWORD_ADVICE)
    new_password2 = password_field("New password again", "new-password")

    def save(self, commit: bool = True) -> Any:
        # Django would write the whole row, over whatever a moderator did while the password was being hashed.
        super().save(commit=False).save(update_fields=["password"])
        return self.user
