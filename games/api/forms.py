import secrets

from django import forms

from games.accounts import names
from games.accounts.forms import PlainLabels


def _new_nonce() -> str:
    return secrets.token_hex(32)


class TokenForm(PlainLabels):
    """The token follows from the nonce, so the same form sent twice asks for the same one."""

    nonce = forms.RegexField(r"\A[0-9a-f]{64}\Z", required=False, initial=_new_nonce, widget=forms.HiddenInput)

    def clean_nonce(self) -> str:
        return self.cleaned_data["nonce"] or _new_nonce()


class ReplaceForm(TokenForm):
    replaces = forms.CharField(max_length=64, widget=forms.HiddenInput)


class BotNameForm(PlainLabels):
    name = forms.CharField(
        label="The bot's name",
        max_length=100,
        help_text=f"{names.SHORTEST} to {names.LONGEST} letters or digits. It is shown with yours, and stays as it is.",
        # Not "username", or a password manager would fill in the owner's.
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )


class NewBotForm(BotNameForm, TokenForm):
    pass
