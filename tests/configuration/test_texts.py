import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.configuration.templatetags.markdown import markdown
from tests.support.configuration import save_settings


@pytest.mark.parametrize("slug", ["terms", "privacy", "imprint"])
def test_a_legal_page_exists_and_is_linked_only_while_it_has_a_text(boss, client, slug):
    def links():
        return [client.get(path).text.count(f'href="/{slug}/"') for path in ("/", "/accounts/signup/")]

    save_settings(boss, **{slug: "Be **kind**."})
    assert "<p>Be <strong>kind</strong>.</p>" in client.get(f"/{slug}/").text
    assert links() == [1, 2]
    save_settings(boss, **{slug: " \r\n"})
    assert (client.get(f"/{slug}/").status_code, links()) == (404, [0, 0])
    assert "site-footer" not in client.get("/").text


def test_the_front_page_has_the_welcome_and_the_contact_address(boss, client):
    save_settings(boss, welcome="Hello, *7B* <3", contact="a?b@example.org")
    page = client.get("/").text
    assert "Hello, <em>7B</em> &lt;3" in page
    assert '<a href="mailto:a%3Fb@example.org">a?b@example.org</a>' in page


def test_an_ordinary_page_reads_one_small_row(boss, client):
    save_settings(boss, terms="Be kind", colour="#8b0000", banner="Hello")
    with CaptureQueriesContext(connection) as queries:
        client.get("/")
    (query,) = (query["sql"] for query in queries if "configuration_" in query["sql"])
    assert "legalpage" not in query
    assert "icon" not in query


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<a href="/">a</a>',
        "[a](javascript:alert(1))",
        "[a](JaVa&#115;cript:alert(1))",
        "[a](<java\tscript:alert(1)>)",
        "<javascript:alert(1)>",
        "[a](data:image/png;base64,AAAA)",
        "![a](data:image/png;base64,AAAA)",
    ],
)
def test_html_and_links_that_run_stay_text(text):
    assert "<" not in markdown(text).removeprefix("<p>").removesuffix("</p>\n")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("# One\n## Two", "<h2>One</h2>\n<h3>Two</h3>"),
        ("### Three", "<h2>Three</h2>"),
        ("1 High St\nLeeds", "1 High St<br />\nLeeds"),
        ("[a](/privacy/) <a@example.org>", '<a href="/privacy/">a</a> <a href="mailto:a@example.org">'),
        ("![a](https://example.org/a.png)", '!<a href="https://example.org/a.png">a</a>'),
        ("|a|\n|-:|\n|b|", "<td>b</td>"),
    ],
)
def test_markdown_suits_the_page_and_its_policy(text, html):
    assert html in markdown(text)
