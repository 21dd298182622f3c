"""The pasted list, and the preview in which it is corrected."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from games.accounts import pasted_names
from games.accounts.account_names import Namer
from games.accounts.forms import PlainLabels
from games.accounts.models import Pupil, Sheet
from games.accounts.pasted_names import MOST_NAMES, MOST_ROWS, Layout, Reading, plain
from games.accounts.spelling import folded
from games.moderation.admin.ways_in import LinkForm

MOST_CHARACTERS = 50_000
LONGEST_CALLED = 80
TOO_MANY = f"Paste {MOST_NAMES} names at most. You can add more to the sheet afterwards."


class PasteForm(PlainLabels):
    # Not stripped: a first cell may be empty, and lines are counted from the top.
    names = forms.CharField(
        strip=False,
        help_text=f"Type one a line, or paste up to {MOST_NAMES} from a spreadsheet. Other columns are not kept.",
        widget=forms.Textarea({"rows": 10, "spellcheck": "false", "autocomplete": "off"}),
        error_messages={"required": "Paste or type at least one name."},
    )
    layout = forms.TypedChoiceField(
        label="How the list is laid out",
        coerce=Layout,
        required=False,
        empty_value=Layout.GUESS,
        choices=[
            (Layout.GUESS.value, "Work it out"),
            (Layout.FIRST_LAST.value, "One person a row, first name first"),
            (Layout.LAST_FIRST.value, "One person a row, last name first"),
            (Layout.CELLS.value, "Several people in a row"),
        ],
    )
    style = forms.ChoiceField(
        label="Account names",
        required=False,
        help_text="Other players see these.",
        choices=[("whole", "Whole name: Ada_Lovelace"), ("initial", "First name and initial: Ada_L")],
    )

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        if len(self.cleaned_data["names"]) > MOST_CHARACTERS:
            raise ValidationError({"names": f"Paste {MOST_CHARACTERS:,} characters at most: copy only the names."})
        try:
            self.reading = pasted_names.read(self.cleaned_data["names"], self.cleaned_data["layout"])
        except pasted_names.Unreadable as why:
            message = TOO_MANY if why.args == ("too many",) else "Paste or type at least one name."
            raise ValidationError({"names": message}) from None
        return self.cleaned_data


class AccountsForm(LinkForm):
    title = forms.CharField(label="Title (optional)", max_length=60, required=False, help_text="Such as the class.")
    field_order = ["title", "days"]

    def clean_title(self) -> str:
        return plain(self.cleaned_data["title"])[:60] or "Untitled"


@dataclass
class Line:
    """One row of the preview."""

    source: str
    called: str
    account: str = ""
    wanted: bool = True
    remark: str = ""
    renamed_for: str = ""
    same_as: int = 0
    known: Pupil | None = None
    error: str = ""


def suggested(reading: Reading, initial_only: bool, sheet: Sheet | None) -> list[Line]:
    namer, lines, seen = Namer(), [], dict[str, int]()
    known = {folded(pupil.name): pupil for pupil in _pupils_called(row.name for row in reading.rows)}
    known |= {folded(pupil.name): pupil for pupil in sheet.pupils.select_related("sheet")} if sheet else {}
    for number, row in enumerate(reading.rows, 1):
        source = " | ".join(filter(None, row.cells))[:200]
        line = Line(source, (row.name or source)[:LONGEST_CALLED], wanted=row.wanted, remark=row.remark)
        if row.wanted:
            line.same_as, line.known = seen.get(folded(line.called), 0), known.get(folded(line.called))
            seen.setdefault(folded(line.called), number)
            # Somebody who pastes the whole class again, to add a newcomer, wants no second account for the others.
            line.wanted = not (line.known and line.known.sheet == sheet)
            line.account, line.renamed_for = namer.suggest(line.called, initial_only)
            if not line.account:
                line.error = "No account name can be made of this. Type one."
        lines.append(line)
    return lines


def corrected(data: QueryDict) -> list[Line]:
    """Each with its error, if it has one."""
    namer, ticked = Namer(), set(data.getlist("wanted"))
    columns = zip(*(data.getlist(name)[:MOST_ROWS] for name in ("source", "called", "account")), strict=False)
    lines = [
        Line(plain(source[:200]), plain(called[:200]), plain(account[:100]), str(number) in ticked)
        for number, (source, called, account) in enumerate(columns, 1)
    ]
    for line in filter(lambda line: line.wanted, lines):
        if not line.account:
            line.account, _ = namer.suggest(line.called, initial_only=False)
            line.error = "Check the account name that has been filled in." if line.account else "Type an account name."
            continue
        try:
            line.account = namer.claim(line.account)
        except ValidationError as refusal:
            line.error = refusal.messages[0]
        line.called = line.called or line.account
        if len(line.called) > LONGEST_CALLED:
            line.error = f"A slip has room for {LONGEST_CALLED} characters."
    return lines


def _pupils_called(names: Iterable[str]) -> Iterable[Pupil]:
    return Pupil.objects.filter(name__in=set(names)).select_related("sheet")
