"""Finding the people in a list that was pasted from a spreadsheet, or typed.

Nothing is dropped or guessed silently: each row comes back with its text, and each guess with a remark, which
the preview words.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

MOST_NAMES = 200
# Titles and headers come on top of the names.
MOST_ROWS = MOST_NAMES + 20

# Headings, in small letters without accents, spaces or punctuation.
_WHOSE = "(?:students?|pupils?|childs?|learners?|players?|legal|preferred)?"
_HEADINGS = {
    "first": f"{_WHOSE}(first|firstnames?|givennames?|forenames?|vorname|prenom|voornaam|nombres?|nome)",
    "last": f"{_WHOSE}(last|lastname|surname|familyname|nachname|familienname|nomdefamille|achternaam|apellidos?"
    "|cognome)",
    "whole": f"{_WHOSE}(full|display)?names?(lastfirst|firstlast)?|lastnamefirstname|firstnamelastname"
    "|students?|pupils?|learners?|players?|nom|naam|schuler(in)?|eleves?|alumn[oa]s?",
    "other": f"{_WHOSE}(e?mail(address)?|id|no|nr|number|class|klasse|grade|group|gender|dob|dateofbirth|username)",
}
_TITLE = re.compile(
    r"(?i).*:.*|sep=.*|```.*|(class|klasse|classe|year|grade|period|form|group|room|total)\b.*"
    r"|.*\b(class|list|roster|register|club|school|pupils|students|names)\b.*"
)
_EMAIL = re.compile(r"<?(?<![^\s<(])([^\s@<>(]+)@[^\s@<>]+>?")
_NUMBERING = re.compile(r"^(#?\d+\s*[.):\-\u2013]+|#?\d+\s|[-*\u2022\u00b7\u2013\u25e6\u25aa])\s*")
_SUFFIX = re.compile(r"(?i)(jr|sr|ii|iii|iv)\.?")


class Layout(StrEnum):
    GUESS = "guess"
    FIRST_LAST = "first_last"
    LAST_FIRST = "last_first"
    CELLS = "cells"


class Unreadable(Exception):
    """Its argument is "empty" or "too many"."""


@dataclass
class Row:
    line: int
    cells: list[str]
    name: str = ""
    wanted: bool = True
    remark: str = ""


@dataclass
class Reading:
    rows: list[Row]
    remarks: list[str] = field(default_factory=list)


def read(text: str, layout: Layout = Layout.GUESS) -> Reading:
    """Raises Unreadable."""
    text = "\n".join(map(_printable, text.splitlines()))
    delimiter = _delimiter(text.strip().split("\n"))
    rows = _split(text, delimiter)
    if len(rows) > MOST_ROWS:
        raise Unreadable("too many")
    reading = Reading(rows)
    columns = _set_aside_headers(rows) if len(rows) > 1 else []
    _set_aside_titles(rows)
    people = [row for row in rows if row.wanted]
    # A person writes "Lovelace, Ada", and a spreadsheet "Ada,Lovelace".
    typed_commas = delimiter == "," and not re.search(r",[^\s,]", text)
    if layout == Layout.CELLS or (layout == Layout.GUESS and not columns and _runs_across(people, typed_commas)):
        _spread(reading)
        reading.remarks += ["across"] if layout == Layout.GUESS else []
    else:
        columns = columns if columns and any(_pick(row, columns) for row in people) else []
        _join(reading, people, columns, layout, typed_commas)
    for row in reading.rows:
        if row.wanted and not row.name:
            _fall_back(row)
    if not reading.rows:
        raise Unreadable("empty")
    if len(reading.rows) > MOST_ROWS or sum(row.wanted for row in reading.rows) > MOST_NAMES:
        raise Unreadable("too many")
    return reading


def plain(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join(_printable(" ".join(text.split())).split())


def _printable(line: str) -> str:
    """Without byte order marks, direction marks and the like. Joiners stay, since some scripts spell with them."""
    spaced = re.sub(r"[^\S\t]", " ", unicodedata.normalize("NFC", line))
    return "".join(letter for letter in spaced if letter.isprintable() or letter in "\t\u200c\u200d")


def _delimiter(lines: list[str]) -> str:
    """Not csv.Sniffer, which splits a single column at some letter. One stray mark must not decide for every line."""
    counts = {mark: sum(mark in line for line in lines) for mark in "\t;|,"}
    # Under a header of one word, a comma is part of the name.
    if any("," not in line and _heading(line) for line in lines[:6]):
        counts[","] = 0
    return next(mark for mark, count in counts.items() if count * 2 >= max(counts.values()))


def _split(text: str, delimiter: str) -> list[Row]:
    try:
        return list(_rows(text, delimiter, quoted=True))
    except csv.Error:
        # A quote that is never closed would swallow the rest of the list.
        return list(_rows(text.replace('"', ""), delimiter, quoted=False))


def _rows(text: str, delimiter: str, quoted: bool) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=quoted), 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield Row(line, [plain(cell) for cell in cells], remark="lines" if reader.line_num > line else "")
        line = reader.line_num + 1


def _heading(cell: str) -> str:
    word = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", cell).casefold())
    return next((kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), "")


def _set_aside_headers(rows: list[Row]) -> list[int]:
    """The columns that the header says hold the name, first name first. Whatever is above it is a title."""
    for at, header in enumerate(rows[:6]):
        kinds = [_heading(cell) for cell in header.cells]
        # One heading among other words may be somebody's name: Gary Player.
        if sum(map(bool, kinds)) >= 2 or (any(kinds) and (at == 0 or _opens_a_table(rows, at, kinds))):
            break
    else:
        return []
    for row in rows:
        if row.cells == header.cells:
            row.wanted, row.remark = False, "header"
        elif row.line < header.line:
            row.wanted, row.remark = False, "title"
    # Beside a first name, "Name" is the last one, and the other way round.
    named: list[str] = [kind for kind in ("first", "last") if kind in kinds]
    if len(named) < 2 and "whole" in kinds:
        named = ["whole", "last"] if named == ["last"] else [*named, "whole"]
    return [kinds.index(kind) for kind in named]


def _opens_a_table(rows: list[Row], at: int, kinds: list[str]) -> bool:
    above = [row.cells for row in rows[:at]]
    alone = all(sum(map(bool, cells)) == 1 for cells in above)
    return alone and bool(set(kinds) - {"", "other"}) and (len(kinds) > 1 or at == 1 or all(map(_is_title, above)))


def _is_title(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return bool(_TITLE.fullmatch(_NUMBERING.sub("", filled[0]))) and not any(map(_words, filled[1:]))


def _set_aside_titles(rows: list[Row]) -> None:
    for row in rows:
        if row.wanted and _is_title(row.cells):
            row.wanted, row.remark = False, "title"
    people = [row for row in rows if row.wanted]
    if len(people) > 2 and not people[0].remark and people[0] is rows[0]:
        first, second, *_ = people
        set_apart = second.line - first.line > 1 and people[2].line - second.line == 1
        narrower = sum(map(bool, first.cells)) == 1 < min(sum(map(bool, row.cells)) for row in people[1:])
        # As a header is, in a language that is not known here.
        only_words = [not re.search(r"[\d@]", "".join(row.cells)) for row in people]
        if set_apart and narrower:
            first.wanted, first.remark = False, "title"
        elif set_apart or narrower or (only_words[0] and not any(only_words[1:])):
            first.remark = "maybe title"


def _words(cell: str) -> str:
    """What could be a name in this cell, without its numbering or an e-mail address."""
    rest = _NUMBERING.sub("", _EMAIL.sub("", cell).strip()).strip(" ,;(")
    return rest if any(map(str.isalpha, rest)) else ""


def _names(row: Row) -> list[str]:
    """A cell such as 7b or S1234 is a name only in a row that has no better."""
    cells = list(filter(None, map(_words, row.cells)))
    return [cell for cell in cells if not re.search(r"\d", cell)] or cells[:1]


def _runs_across(people: list[Row], typed_commas: bool) -> bool:
    found = [[name for name in _names(row) if not _SUFFIX.fullmatch(name)] for row in people]
    if len(found) == 1:
        return len(found[0]) > 2 or (len(found[0]) == 2 and all(" " in name for name in found[0]))
    return typed_commas and any(len(names) > 2 for names in found) and all(" " in n for row in found for n in row)


def _spread(reading: Reading) -> None:
    rows = []
    for row in reading.rows:
        cells = [cell for cell in row.cells if _words(cell)] if row.wanted else []
        rows += [_cell_alone(row, cell, reading) for cell in cells] or [row]
    reading.rows = rows


def _cell_alone(row: Row, cell: str, reading: Reading) -> Row:
    if _heading(cell) or _is_title([cell]):
        return Row(row.line, [cell], wanted=False, remark="title")
    return Row(row.line, [cell], _in_order(_words(cell), reading))


def _pick(row: Row, columns: list[int]) -> list[str]:
    return list(filter(None, (_words(row.cells[column]) for column in columns if column < len(row.cells))))


def _join(reading: Reading, people: list[Row], columns: list[int], layout: Layout, typed_commas: bool) -> None:
    found = [_pick(row, columns) if columns and min(columns) < len(row.cells) else _names(row) for row in people]
    if not columns and _second_is_a_class(found):
        found = [names[:1] for names in found]
        reading.remarks.append("one column")
    for row, names in zip(people, found, strict=True):
        suffixes = [name for name in names[1:] if _SUFFIX.fullmatch(name)][:1]
        parts = names[:1] + [name for name in names[1:] if not _SUFFIX.fullmatch(name)]
        if len(parts) > 2:
            _remark(reading, "more columns")
            row.remark = row.remark or "more"
        parts = parts[:2]
        if len(parts) == 2 and len(columns) < 2:
            if layout == Layout.LAST_FIRST or (layout == Layout.GUESS and typed_commas):
                parts.reverse()
            if layout == Layout.GUESS:
                _remark(reading, "last first" if typed_commas else "two columns")
        elif len(parts) == 1 and layout == Layout.LAST_FIRST and "," not in parts[0]:
            last, _, first = parts[0].partition(" ")
            parts = [first, last]
        if layout != Layout.FIRST_LAST:
            parts = [_in_order(part, reading) for part in parts]
        row.name = " ".join(filter(None, parts + suffixes))


def _second_is_a_class(found: list[list[str]]) -> bool:
    """Whether the column after the first says the same of many people, as a class, a house or a gender does."""
    seconds = [names[1] for names in found if len(names) > 1]
    whole_names = sum(" " in names[0] for names in found if names) * 2 > len(found)
    return whole_names and len(seconds) > 1 and len(set(seconds)) * 3 <= len(seconds) * 2


def _in_order(name: str, reading: Reading) -> str:
    last, comma, first = name.partition(",")
    if not comma or _SUFFIX.fullmatch(first.strip()):
        return name
    _remark(reading, "last first")
    return f"{first.strip()} {last.strip()}"


def _remark(reading: Reading, remark: str) -> None:
    if remark not in reading.remarks:
        reading.remarks.append(remark)


def _fall_back(row: Row) -> None:
    if address := _EMAIL.search(" ".join(row.cells)):
        row.name, row.remark = plain(re.sub("[._]", " ", address[1])).title(), "address"
    else:
        row.wanted, row.remark = False, "no name"
