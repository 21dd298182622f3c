"""Names from all over the world, and their lookalikes."""

from urllib.parse import quote

import pytest
from django.contrib.auth import get_user
from django.core.management import call_command
from django.db import IntegrityError
from django.test import Client
from django.utils.html import escape
from hypothesis import given
from hypothesis import strategies as st

from games.accounts.models import Player
from games.accounts.spelling import SHAPE_LENGTH, folded, shape, tidy
from tests.support.matches import PASSWORD, make_player
from tests.support.migrations import migrate
from tests.support.names import refusal
from tests.support.pages import log_in

ZWNJ, ZWJ = "\u200c", "\u200d"
REAL_NAMES = {
    "Latin": ["Nguyễn", "Þórður", "Łukasz", "İpek", "Gal·la", "O'Brien", "N’Golo", "Oʻgʻiloy", "Ọlọ́run", "Keʻala"],
    "Greek": ["Ελένη", "Οδυσσέας"],
    "Cyrillic": ["Мар'яна", "В’ячеслав", "Ђорђе", "Әлия"],
    "Armenian": ["Տաթևիկ", "Հայկ"],
    "Georgian": ["გიორგი"],
    "Hebrew": ["שרה", "ג׳ורג׳", "צ'רלי", "בן־ציון", "שָּׁלוֹם", "רם", "מר"],
    "Arabic": ["محمد", "عبد_الله", "مُحَسِّن", "فاطمة", "سارا12", "Sara_سارة"],
    "Persian": [f"علی{ZWNJ}رضا", f"مهر{ZWNJ}آسا", f"روح{ZWNJ}الله", "پرویز۱۳"],
    "Urdu, Kurdish, Uyghur": ["عائشہ", "ئاڤێستا", "گۈلنار"],
    "Syriac, Thaana, N'Ko, Adlam": ["ܐܦܪܝܡ", "މުޙައްމަދު", "ߛߎߟߋߦߑߡߊ߲߬", "𞤀𞤤𞤭𞤴𞤵"],
    "Devanagari": ["लक्ष्मी", "श्रीकांत", "फ़ैज़ाँ", f"सुर्{ZWJ}या"],
    "Bengali": ["রবীন্দ্রনাথ", f"র{ZWJ}্যাচেল"],
    "Gurmukhi, Gujarati, Odia": ["ਗੁਰਪ੍ਰੀਤ", "હાર્દિક", "ସୁଭଦ୍ରା"],
    "Tamil, Telugu, Kannada": ["கோவிந்தன்", "శ్రీనివాస్", f"ರಾಜ್{ZWNJ}ಕುಮಾರ್"],
    "Malayalam": ["ഉണ്ണികൃഷ്ണൻ", f"മോഹന്{ZWJ}"],
    "Sinhala": [f"ශ්{ZWJ}රියානි", f"චන්ද්{ZWJ}රිකා"],
    "Thai and Lao": ["น้ำผึ้ง", "สมศักดิ์", "ຄຳຫຼ້າ", "ໜູນ້ອຍ"],
    "Khmer": ["សុផល", "ស្រីមុំ", "ហ៊ុំ"],
    "Burmese": ["ကျော်", "ကျော်စွာ", "မျိုး", "လျှော့", "ကျော့်", "အောင်ဆန်းစုကြည်"],
    "Tibetan": ["བསྟན་འཛིན", "སྒྲོལ་མ་", "དོན་གྲུབ"],
    "Mongolian": ["ᠪᠠᠲᠤ", "ᠰᠠᠷᠠᠨ\u180eᠠ", "ᠭ\u180bᠡᠷᠡᠯ"],
    "Ethiopic, Tifinagh, Cherokee, Inuktitut": ["ኃይሌ", "ⵎⴰⵙⵉⵏ", "ᏍᏏᏉᏯ", "ᐊᓂᖅᒥᐅᖅ"],
    "Chinese": ["王小明", "阿依·古丽", "〇〇七"],
    "Japanese": ["佐々木", "さくら", "ジョン・スミス", "ルーシー", "辻\U000e0100本"],
    "Korean": ["김민준", "이서연"],
}
EVERY_NAME = [name for some in REAL_NAMES.values() for name in some]


def logs_in(typed):
    log_in(client := Client(), typed)
    return get_user(client).username


@pytest.mark.parametrize("script", REAL_NAMES)
def test_a_real_name_signs_up_logs_in_and_is_shown_as_it_was_typed(db, script):
    for name in REAL_NAMES[script]:
        reply = Client().post("/accounts/signup/", {"username": name, "password1": PASSWORD})
        assert reply.status_code == 302, (name, reply.context["form"].errors)
        assert logs_in(name) == tidy(name)
        assert escape(tidy(name)) in Client().get(f"/players/{quote(name)}/").text


def test_no_real_name_is_taken_for_another():
    assert len(set(map(shape, EVERY_NAME))) == len(EVERY_NAME)


@pytest.mark.parametrize("name", ["น้ำผึ้ง", "ໜູນ້ອຍ", "Տաթևիկ", "ကျော်", f"علی{ZWNJ}رضا", "O'Brien"])
def test_an_administrators_name_keeps_its_spelling_too(db, name):
    call_command("createsuperuser", username=name, email="", interactive=False, verbosity=0)
    assert Player.objects.get().username == name


@pytest.mark.parametrize(("name", "typed"), [(f"علی{ZWNJ}رضا", "علیرضا"), ("O'Brien", "o’brien"), ("ג׳ורג׳", "ג'ורג'")])
def test_logging_in_works_from_another_keyboard(db, name, typed):
    make_player(name)
    assert logs_in(typed) == name


@pytest.mark.parametrize(
    "name",
    [
        f"ad{ZWNJ}a",
        f"ada{ZWJ}",
        f"{ZWNJ}علی",
        f"علی{ZWNJ}",
        f"علی{ZWNJ}{ZWNJ}رضا",
        f"ශ්{ZWJ}{ZWJ}රි",
        "ada\U000e0100",
        "ada\u180b",
        "علی\u200f",
        "ก" + "้" * 3,
        "a\u0e34\u0e35\u0e49",
        "ကျြွှိုော့်",
        "'ada",
        "a''b",
        "a_·b",
        'a"b',
    ],
)
def test_nothing_hides_or_piles_up_in_a_name(db, name):
    assert refusal(name) == "characters"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("bob", "bסb"),
        ("bob", "bهb"),
        ("Bill", "Biاا"),
        ("Bill", "Bi١l"),
        ("eva", "eטa"),
        ("Lola", "L߀la"),
        ("Milo", "Miסו"),
        # Read from the right.
        ("leo", "סeו"),
        ("vol", "וסט"),
        ("علي", "علی"),
        ("كمال", "کمال"),
        ("محمد", "محمـد"),
        ("محمد", "مُحَمَّد"),
        ("أحمد", "احمد"),
        ("فاطمة", "فاطمه"),
        ("سارا٤", "سارا۴"),
        ("שלום", "שָׁלוֹם"),
        ("שלום", "שלןם"),
        ("ロロ", "口口"),
        ("カーラ", "力一ラ"),
        ("แมว", "เเมว"),
        ("Keʻala", "Ke'ala"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_lookalikes_are_refused_whichever_came_first(db, one, other, step):
    taken, wanted = [one, other][::step]
    make_player(taken)
    assert refusal(wanted) == "lookalike"
    with pytest.raises(IntegrityError):
        make_player(wanted)


def test_a_name_that_mixes_directions_is_compared_as_it_looks_in_either_kind_of_line(db):
    make_player("lisa"), make_player("bobo")
    assert [refusal(name) for name in ("וisa", "סbob", "mסd", "וסוa")] == ["lookalike", "lookalike", "staff", None]
    assert [refusal(name) for name in ("admin'", "the·mod", "hard’")] == ["staff", "staff", "bot"]


def test_a_joiner_makes_no_new_name(db):
    make_player("علیرضا")
    assert refusal(f"علی{ZWNJ}رضا") == "taken"


@given(st.text(min_size=1, max_size=100))
def test_any_text_has_a_shape_that_fits_its_column(text):
    assert len(shape(text)) <= SHAPE_LENGTH
    assert folded(tidy(text)) == folded(text)


@pytest.mark.django_db(transaction=True)
def test_names_that_have_become_lookalikes_both_log_in_and_save():
    released = migrate(("accounts", "0001_initial"))
    try:
        old = released.get_model("accounts", "Player").objects
        (hashed := Player()).set_password(PASSWORD)
        pairs = ["bסb", "bob", "bهb", "علي", "علی"]
        for name in pairs:
            old.create(username=name, folded_name=name, name_shape=name, password=hashed.password)
        # Each has had a name taken away. The first looks like a name that somebody else has.
        for name, barred in [("Player1", "عَلي"), ("Player2", "سارة"), ("Player3", "гaлa")]:
            fields = {"folded_name": folded(name), "name_shape": shape(name), "barred_shape": barred}
            old.create(username=name, password=hashed.password, **fields)
    finally:
        call_command("migrate", verbosity=0)

    for name in pairs:
        assert logs_in(name) == name
        Player.objects.get(username=name).save()
    assert [logs_in(name) for name in ("عَلي", "سارة", "Гала")] == ["Player1", "Player2", "Player3"]
    assert [refusal(name) for name in ("b߀b", "على", "سارہ", "Гала")] == ["lookalike", "lookalike", "barred", "barred"]
