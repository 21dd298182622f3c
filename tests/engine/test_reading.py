import io
import json
import re

import pytest

from games.engine import reading
from games.engine.record import MAX_EVENTS, to_json
from games.rules import find_game
from tests.support.records import outcomes, played, splice, verdict, verdicts

RECORD = played("speed", jokers=True)
LINE = json.dumps(RECORD)
PRETTY = json.dumps(RECORD, indent=2)


def respelled(spell):
    return re.sub(r'"([A2-9TJQK][SHDC]|X[12])"', lambda card: f'"{spell(card[1])}"', LINE).encode()


SAVED = {
    **{name: LINE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "pretty": PRETTY.encode(),
    "crlf": PRETTY.replace("\n", "\r\n").encode(),
    "notepad": (PRETTY + "\n").replace("\n", "\r\n").encode("utf-16"),
    "no indent": json.dumps(RECORD, indent=0).encode(),
    "blank lines": f"\n \n{LINE}\n\n\t\n".encode(),
    "sorted keys": json.dumps(RECORD, sort_keys=True).encode(),
    "numbers with a point": re.sub(r": (\d+)", r": \1.0", LINE).encode(),
    "in a list": json.dumps([RECORD]).encode(),
    "lower case": respelled(str.lower),
    "tens": respelled(lambda card: card.replace("T", "10").lower()),
    "suit signs": respelled(lambda card: card.replace("H", "♥")),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_opens_the_same(how):
    (record,) = outcomes(SAVED[how])
    assert json.loads(to_json(record)) == RECORD


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", "\r", "", "\n\ufeff"])
@pytest.mark.parametrize("text", [LINE, PRETTY], ids=["lines", "pretty"])
def test_several_records(text, between):
    assert verdicts(between.join([text] * 3).encode()) == ["ok"] * 3


def test_a_file_may_be_far_longer_than_a_record_may(monkeypatch):
    monkeypatch.setattr(reading, "MAX_SIZE", len(LINE) + 7)
    assert verdicts("\n".join([LINE] * 12).encode("utf-16")) == ["ok"] * 12


@pytest.mark.parametrize("length", [1, 40, *range(1_500, 1_570, 3), len(LINE) - 1])
def test_a_line_cut_off_anywhere_spoils_no_other(length):
    before, cut, after = verdicts(f"{LINE}\n{LINE[:length]}\n{LINE}\n".encode())
    assert (before, cut.endswith("the record is cut off"), after) == ("ok", True, "ok")


def test_a_cut_names_its_event():
    assert verdict(PRETTY[: PRETTY.index('"seq": 9') + 20].encode()) == "invalid: event 9: the record is cut off"


def test_a_slip_names_its_line():
    assert verdict(PRETTY.replace('"version": 1,', '"version": 1').encode()).startswith(
        "invalid: broken JSON at line 4, column 3"
    )


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (b"", "the file is empty"),
        (b"\xef\xbb\xbf \r\n", "the file is empty"),
        (b"dear diary\nI won\n", "not a match record"),
        (b"1. e4 e5\n2. Nf3 Nc6\n", "not a match record"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a match record"),
        (b"[]", "not a match record"),
        (b"[1, 2, 3]", "not a match record"),
        (b"null", "not a match record"),
        (b"[" * 100_000, "nested more than 20 deep"),
        (b'{"a":' * 21 + b"1" + b"}" * 21, "nested more than 20 deep"),
        (b'{"a": 1e999}', "a number is too large"),
        (b'{"a": ' + b"9" * 5_000 + b"}", "a number is too large"),
        (b'{"a": NaN}', "NaN is not JSON"),
        (b'{"a": "' + b"x" * reading.MAX_SIZE + b'"}', "longer than 2,000,000 characters"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_is_no_record_gets_one_line(data, line):
    assert verdict(data).startswith(f"invalid: {line}")


def test_too_many_events():
    record = splice(played("dash"), 1, 1, *[{"type": "blinked"}] * MAX_EVENTS)
    assert verdict(record) == "invalid: more than 10,000 events"


def test_a_huge_file_is_refused_without_being_read():
    file = io.BytesIO(b'{"events": [' + b"1," * 5 * reading.MAX_SIZE)
    (fault,) = reading.read(file, find_game)
    assert "longer than" in fault.reason
    assert file.tell() <= 2 * reading.MAX_SIZE


def test_a_file_full_of_damage_is_given_up():
    assert len(verdicts(b'{"a":\n' * 50_000)) == reading.MAX_DAMAGED + 1


@pytest.mark.parametrize(
    ("written", "name"),
    [("Zoë".encode("cp1252"), "Zoë"), ("Zoë".encode(), "Zoë"), (rb"a\u0000\ud800", "a\ufffd\ufffd"), (b"10h", "10h")],
)
def test_names_stay_text_that_can_be_stored(written, name):
    (record,) = outcomes(LINE.encode().replace(b"medium", written))
    assert record.players[0].name == name


def named(name, **layout):
    return json.dumps(RECORD | {"players": [{"name": name}] * 2}, ensure_ascii=False, **layout)


def names_in(data):
    return [getattr(outcome, "reason", None) or outcome.players[0].name for outcome in outcomes(data)]


UTFS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
WESTERN = ["é", "Ñ", "ÿþ", "€", "Šž", "“x”", "ÀÉÎÕÜàéîõü" * 15, "coding: latin_1 é"]
OTHERS = ["李", "上田", "Иван", "😀🎉" * 50, "♥♦♣♠" * 30]


@pytest.mark.parametrize("layout", [{}, {"sort_keys": True}, {"indent": 8}], ids=["line", "sorted", "indented"])
@pytest.mark.parametrize("encoding", [*UTFS, "cp1252"])
def test_any_one_encoding_gives_the_same_names(encoding, layout):
    names = WESTERN + OTHERS * (encoding != "cp1252")
    text = "\r\n" * 20 + "\n".join(named(name, **layout) for name in names)
    assert names_in(text.encode(encoding)) == names
    assert [names_in(named(name, **layout).encode(encoding)) for name in names] == [[name] for name in names]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be"])
def test_one_accent_at_the_end_of_a_long_file(monkeypatch, encoding):
    monkeypatch.setattr(reading, "MAX_SIZE", len(LINE) + 7)
    assert names_in("\n".join([LINE] * 12 + [named("Zoë")]).encode(encoding)) == ["medium"] * 12 + ["Zoë"]


def test_files_in_different_encodings_may_be_joined():
    data = b"\n".join(named("Zoë").encode(encoding) for encoding in ("utf-8-sig", "cp1252", "utf-8-sig", "utf-8"))
    assert names_in(data) == ["Zoë"] * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_line_cut_inside_a_letter_spoils_no_other(encoding):
    line = named("李").replace('H"', '♥"').encode(encoding)
    cut = line[: line.index("李".encode()) + 1]
    assert names_in(b"\n".join([line, cut, line])) == ["李", "the record is cut off", "李"]


def test_a_file_cut_inside_a_utf_16_unit_loses_only_its_last_record():
    data = "\n".join([named("李")] * 3).encode("utf-16")[:-1001]
    assert names_in(data) == ["李", "李", "the record is cut off"]


@pytest.mark.parametrize("junk", ["“x”".encode(), "# José".encode("cp1252"), b"\xff\x81", b"a\0b\0c"])
@pytest.mark.parametrize("layout", [{}, {"indent": 2}], ids=["line", "indented"])
def test_a_line_of_junk_spoils_no_record(junk, layout):
    record = named("José", **layout).encode()
    assert names_in(b"\n".join([junk, record, junk, record, junk]))[1::2] == ["José", "José"]


@pytest.mark.parametrize("encoding", UTFS[2:])
def test_stray_bytes_after_a_wide_file_lose_no_record(encoding):
    text = "\n".join([named("李")] * 2)
    for data in (text.encode(encoding) + b"\n", (text + '\n{"x": "\ud83d').encode(encoding, "surrogatepass")):
        assert names_in(data)[:2] == ["李", "李"]
