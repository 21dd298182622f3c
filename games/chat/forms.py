from typing import Any

from django import forms

from games.chat import text
from games.chat.models import MAX_LENGTH

PHRASES = ("Hello!", "Good luck!", "Nice one!", "Oops!", "Good game!", "Thanks!")


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        typed = str(value or "")
        # Normalising takes quadratic time on a long tower of accents.
        if len(typed) > 10 * MAX_LENGTH:
            raise forms.ValidationError(self.error_messages["max_length"], "max_length")
        return text.clean(typed)


class LineForm(forms.Form):
    text = LineField(
        max_length=MAX_LENGTH,
        error_messages={"required": "Type something first.", "max_length": f"Keep it to {MAX_LENGTH} characters."},
    )
    key = forms.RegexField(
        r"\A[0-9a-z]{1,32}\Z", required=False, error_messages={"invalid": "Reload the page, then send it again."}
    )
