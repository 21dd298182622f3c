import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.chat.text import clean


@pytest.mark.parametrize(
    "text",
    [
        "<b hx-get='/'>&amp;</b> {{ x }}",
        "Việt Nam",
        "שלום, world",
        "می\u200cخواهم",
        "क्षत्रिय",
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
    ],
)
def test_what_could_upset_a_page_is_taken_out(typed, kept):
    assert clean(typed) == kept


@given(st.text(st.characters(categories=["Ll", "M", "C", "Z"])))
def test_whatever_is_typed_can_be_stored_and_has_no_tower(typed):
    kept = clean(typed)
    assert b"\0" not in kept.encode()
    assert "MMMM" not in "".join(unicodedata.category(letter)[0] for letter in kept)
