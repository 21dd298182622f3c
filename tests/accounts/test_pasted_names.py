"""Lists of names, as people copy and type them."""

import pytest

from games.accounts.account_names import Namer
from games.accounts.pasted_names import MOST_NAMES, Layout, Unreadable, read
from tests.support.matches import make_player

CLASS = ["Ada Lovelace", "José García", "Seán O'Brien"]

LISTS = {
    "one a line": "Ada Lovelace\nJosé García\nSeán O'Brien",
    "windows": "\ufeffAda\u00a0Lovelace \r\n\r\n  José  García\u200b\r\n\u200eSeán O'Brien\r\n\r\n",
    "old mac, and accents apart": "Ada Lovelace\rJose\u0301 Garci\u0301a\rSeán O'Brien",
    "two columns": "Ada\tLovelace\nJosé\tGarcía\n\t\nSeán\tO'Brien",
    "empty first column": "\tAda\tLovelace\n\tJosé\tGarcía\n\tSeán\tO'Brien",
    "numbers and mail": "1\tAda\tLovelace\ta@x.org\n2\tJosé\tGarcía\t\n3\tSeán\tO'Brien\ts@x.org",
    "ids and dates": "S12\tAda Lovelace\t7b\t1/2/2014\nS13\tJosé García\t7b\t\nS14\tSeán O'Brien\t7b\t3 May 2014",
    "house": "Ada Lovelace\tRed\nJosé García\tBlue\nSeán O'Brien\tRed",
    "header": "Name\nAda Lovelace\nJosé García\nSeán O'Brien",
    "header with a colon": "Names:\nAda Lovelace\nJosé García\nSeán O'Brien",
    "surname first": "No.\tSurname\tFirst name\n1\tLovelace\tAda\n2\tGarcía\tJosé\n3\tO'Brien\tSeán",
    "german": "Name;Vorname;Klasse\nLovelace;Ada;7b\nGarcía;José;7b\nO'Brien;Seán;7b",
    "french": "Nom;Prénom\nLovelace;Ada\nGarcía;José\nO'Brien;Seán",
    "title and header": "Chess\t\n\t\nTutor\tStudent name\nMs X\tAda Lovelace\nMr Y\tJosé García\nMs Z\tSeán O'Brien",
    "title and total": "Class 7b\nAda Lovelace\nJosé García\nSeán O'Brien\nTotal: 3",
    "header again": "Name\tEmail\nAda Lovelace\ta@x.org\nName\tEmail\nJosé García\nSeán O'Brien",
    "last, first": "Lovelace, Ada\nGarcía, José\nO'Brien, Seán",
    "last, first under a header": "Name\nLovelace, Ada\nGarcía, José\nO'Brien, Seán",
    "last,first under a header": "Name\nLovelace,Ada\nGarcía,José\nO'Brien,Seán",
    "last, first in a column": "Lovelace, Ada\t1\nGarcía, José\t2\nO'Brien, Seán\t3",
    "last, first for some": "Lovelace, Ada\nJosé García\nO'Brien, Seán",
    "quoted": '"Lovelace, Ada",a@x.org\n"García, José",j@x.org\n"O\'Brien, Seán",s@x.org',
    "csv": "first_name,last_name,email\nAda,Lovelace,a@x.org\nJosé,García,\nSeán,O'Brien,",
    "csv with no header": "Ada,Lovelace\nJosé,García\nSeán,O'Brien",
    "a quote left open": "\"Ada Lovelace\nJosé García\nSeán O'Brien",
    "a cell of two lines": '"Ada\nLovelace"\t1\nJosé García\t2\nSeán O\'Brien\t3',
    "numbered": "1. Ada Lovelace\n2) José García\n3 Seán O'Brien",
    "numbered with colons": "1: Ada Lovelace\n2: José García\n3: Seán O'Brien",
    "bullets": "• Ada Lovelace\n- José García\n*\tSeán O'Brien",
    "commas at the ends": "Ada Lovelace,\nJosé García,\nSeán O'Brien",
    "across": "Ada Lovelace\tJosé García\tSeán O'Brien",
    "across after a heading": "Name\tAda Lovelace\tJosé García\tSeán O'Brien",
    "across with commas": "Ada Lovelace, José García, Seán O'Brien",
    "mail recipients": "Ada Lovelace <a@x.org>; José García <j@x.org>; Seán O'Brien <s@x.org>",
    "markdown": "| Name | Age |\n|---|---|\n| Ada Lovelace | 12 |\n| José García | 12 |\n| Seán O'Brien | 13 |",
    "one stray tab": "First,Last\nAda\t,Lovelace\nJosé,García\nSeán,O'Brien",
    "excel's hint": "sep=;\nAda;Lovelace\nJosé;García\nSeán;O'Brien",
    "a row with no name": "Name\tTutor\nAda Lovelace\tX\n\tMs Y\nJosé García\tX\nSeán O'Brien\tX",
    "one semicolon": "Lovelace, Ada\nGarcía, José;\nO'Brien, Seán",
}


def people(text, layout=Layout.GUESS):
    return [row.name for row in read(text, layout).rows if row.wanted]


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_every_way_of_writing_the_class_gives_the_class(text):
    assert people(text) == CLASS


@pytest.mark.parametrize(
    ("text", "expected", "remarks"),
    [
        ("Ada\nBob\nCy", ["Ada", "Bob", "Cy"], []),
        ("Ada, Bob, Cy", ["Ada", "Bob", "Cy"], ["across"]),
        ("Al Fox, Bo Yu, Cy Ng,\nDi Wu", ["Al Fox", "Bo Yu", "Cy Ng", "Di Wu"], ["across"]),
        ("Ada\tLovelace", ["Ada Lovelace"], ["two columns"]),
        ("Lovelace, Ada", ["Ada Lovelace"], ["last first"]),
        ("King, Martin, Jr.\nde la Cruz, Ana Sofia", ["Martin King Jr.", "Ana Sofia de la Cruz"], ["last first"]),
        ("Ada\tKing\tLovelace\nAlan\tM\tTuring", ["Ada King", "Alan M"], ["more columns", "two columns"]),
        ("Ron\tWeasley\nFred\tWeasley", ["Ron Weasley", "Fred Weasley"], ["two columns"]),
        ("First\tLast\nGary\tPlayer", ["Gary Player"], []),
        ("Ada\tKing\nGary\tPlayer", ["Ada King", "Gary Player"], ["two columns"]),
        ("ada.lovelace@x.org\nbob@x.org", ["Ada Lovelace", "Bob"], []),
        ("Ada\nBob\nJin\tNo", ["Ada", "Bob", "Jin No"], ["two columns"]),
        ("team1\nteam2", ["team1", "team2"], []),
        ("李明\nعلي حسن\nकिरण", ["李明", "علي حسن", "किरण"], []),
    ],
)
def test_a_guess_is_remarked_on(text, expected, remarks):
    assert (people(text), read(text).remarks) == (expected, remarks)


def test_the_layout_can_be_stated():
    text = "Ada\tBob\nCy\tDee"
    assert people(text, Layout.CELLS) == ["Ada", "Bob", "Cy", "Dee"]
    assert people(text, Layout.LAST_FIRST) == ["Bob Ada", "Dee Cy"]
    assert people("Lovelace Ada", Layout.LAST_FIRST) == people("Ada, Lovelace", Layout.FIRST_LAST) == ["Ada Lovelace"]
    assert read(text, Layout.FIRST_LAST).remarks == []


def test_no_row_disappears():
    rows = read("Class 7b\nName\nAda\n12345\nBob").rows
    assert [(row.remark, row.wanted) for row in rows] == [
        ("title", False),
        ("header", False),
        ("", True),
        ("no name", False),
        ("", True),
    ]
    assert read("Chess\n\nAda\nBob\nCy").rows[0].remark == "maybe title"
    assert read("Lp.\tImię\n1\tAda\n2\tBob").rows[0].remark == "maybe title"


@pytest.mark.parametrize("separator", ["\n", "\t", ", "])
def test_the_limit(separator):
    assert len(people(separator.join(["Ada"] * MOST_NAMES))) == MOST_NAMES
    with pytest.raises(Unreadable, match="too many"):
        read(separator.join(["Ada"] * (MOST_NAMES + 1)))


@pytest.mark.parametrize(
    ("called", "expected"),
    [
        ("José García", "José_García"),
        ("Seán O’Brien", "Seán_O’Brien"),
        ("Anne-Marie St. John", "Anne-Marie_St_John"),
        ("Robert (Bobby) Tables", "Robert_Tables"),
        ("Maria del Carmen Rodriguez", "Maria_Rodriguez"),
        ("Maximiliana Featherstonehaugh", "Maximiliana_F"),
        ("Venkatanarasimharajuvaripeta", "Venkatanarasimharaju"),
        ("Joe Root", "Joe_R"),
        ("<b>Ada</b> 🎉", "bAdab"),
        ("किरण शर्मा", "किरण_शर्मा"),
        ("Admin", ""),
        ("🎉", ""),
    ],
)
def test_account_names(db, called, expected):
    assert Namer().suggest(called, initial_only=False)[0] == expected


def test_names_that_are_taken_or_alike_are_numbered(db):
    for name in ("ada_l", "Ada_L2"):
        make_player(name)
    namer = Namer()
    assert [namer.suggest(name, initial_only=True) for name in ("Ada Lovelace", "Ada Lee", "José", "Jose")] == [
        ("Ada_L3", "taken"),
        ("Ada_L4", "taken"),
        ("José", ""),
        ("Jose2", "twice"),
    ]


def test_one_name_many_times_costs_no_more_than_many_names(db, django_assert_max_num_queries):
    namer = Namer()
    with django_assert_max_num_queries(5 * MOST_NAMES):
        assert len({namer.suggest("Ada", initial_only=False)[0] for _ in range(MOST_NAMES)} - {""}) == MOST_NAMES
