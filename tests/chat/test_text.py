import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.chat.text import clean


def tags(letters):
    return "".join(chr(0xE0000 + ord(letter)) for letter in letters)


def flag(region):
    return "🏴" + tags(region + "\x7f")


@pytest.mark.parametrize(
    "text",
    [
        "<b hx-get='/'>&amp;</b> {{ x }}",
        "Việt Nam",
        "שלום, world",
        "می\u200cخواهم",
        "क्षत्रिय",
        "क्\u200dष ज\u093c्\u200cय അവന്\u200d ශ්\u200dරී র\u200d্যাব",
        "ကျော် ကြောင့် လျှော့",
        "བསྒྲུབས ཧྲཱིཾ",
        "\u05e9\u05b8\u05bc\u05c1\u05a3\u05dd",
        "ᠬᠠᠷ\u180eᠠ ᠭ\u180bᠠ",
        "\u0600١٢ \u06dd٣",
        f"{flag('gbsct')}{flag('gbwls')} {flag('gbeng')} {flag('ustx')} 🇨🇦🇺🇦",
        "🏳\ufe0f\u200d⚧\ufe0f 🏴\u200d☠\ufe0f 👨🏽\u200d👩\u200d👧\u200d👦",
        "👩\u200d❤\ufe0f\u200d👩 1\ufe0f\u20e3",
    ],
)
def test_real_writing_is_kept_as_it_is(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a\0b\x1b[2J\ud800", "ab[2J"),
        ("\u202egg\u202c \u2066x\u2069\u200f", "gg x"),
        ("  one\r\n\ttwo\u2028three ", "one two three"),
        ("x" + "\u0336" * 80, "x" + "\u0336" * 3),
        ("x" + "\u0336\u200b" * 80, "x" + "\u0336" * 3),
        ("x" + "\u0336\u200d" * 80, "x\u0336\u200d\u0336"),
        ("\u3164\u2800\u200b\u200d \u0336\ufe0f", ""),
        ("ก" + "\u0e49" * 80, "ก" + "\u0e49" * 3),
        ("ཀ" + "".join(map(chr, range(0xFAD, 0xFB8))), "ཀ" + "".join(map(chr, range(0xFAD, 0xFB5)))),
        ("hi" + tags("gbsct\x7f"), "hi"),
        (flag("a hidden message"), "🏴"),
        (flag("gbsct") + tags("more\x7f"), flag("gbsct")),
    ],
)
def test_what_could_upset_a_page_is_taken_out(typed, kept):
    assert clean(typed) == kept


@given(st.text(st.characters(categories=["Ll", "M", "C", "Z"])))
def test_whatever_is_typed_can_be_stored_and_has_no_tower(typed):
    kept = clean(typed)
    assert b"\0" not in kept.encode()
    assert "MMMM" not in "".join(unicodedata.category(letter)[0] for letter in kept)
