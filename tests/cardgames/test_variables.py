from types import SimpleNamespace

import pytest
from django.core.exceptions import ImproperlyConfigured

from cardgames import addresses, variables

READERS = {
    "CARDGAMES_URL": variables.site_url,
    "CARDGAMES_PROXIES": variables.proxies,
    "CARDGAMES_PRIVATE": variables.private,
    "DATABASE_URL": variables.postgresql,
    "REDIS_URL": variables.redis_url,
    "EMAIL_URL": lambda: variables.mail("cards.example.org"),
}


@pytest.fixture
def read(monkeypatch):
    def read(name, value):
        monkeypatch.setenv(name, value)
        return READERS[name]()

    return read


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        (" HTTPS://Cards.Example.org:443/ ", "https://cards.example.org"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("https://Straße.example", "https://xn--strae-oqa.example"),
        ("https://οδός.example", "https://xn--pxavk3b.example"),
        ("https://example.ΟΔΟΣ", "https://example.xn--pxavbq"),
        ("https://例え。example:8443", "https://xn--r8jz45g.example:8443"),
        ("https://♠.example", "https://xn--b6h.example"),
        ("http://[2001:DB8:0::1]", "http://[2001:db8::1]"),
        ("", ""),
    ],
)
def test_the_address_is_spelled_as_a_browser_would(read, given, origin):
    assert read("CARDGAMES_URL", given) == origin


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("CARDGAMES_URL", url) for url in ("example.org", "https://", "https://a/cards", "http://a:x", "http://[")),
        *(("CARDGAMES_URL", url) for url in ("https://*", "https://me:hunter2@a", "https://a..b")),
        *(("CARDGAMES_PROXIES", count) for count in ("-1", "yes", "1.5", "²")),
        # An empty one is what a misspelt variable in a script gives.
        *(("CARDGAMES_PRIVATE", value) for value in ("ture", "yes", "1", "0", "", '"true"', "true # for the class")),
        *(("DATABASE_URL", url) for url in ("mysql://me:hunter2@a/b", "postgres://me:hunter2@a", "hunter2")),
        ("DATABASE_URL", "postgres://me:hunter2/x@a/b"),
        *(("REDIS_URL", url) for url in ("localhost:6379", "redis://:hunter2@a/cards")),
        *(("EMAIL_URL", url) for url in ("me@example.org", "smtp://", "smtp://a?from=me", "smtp://me:25#hunter2@a")),
    ],
)
def test_a_bad_value_is_named_but_not_repeated(read, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read(name, value)
    assert "hunter2" not in str(refusal.value)


def test_private_is_read_in_any_letter_case(read):
    assert [read("CARDGAMES_PRIVATE", value) for value in ("true", " True\r", "FALSE")] == [True, True, False]


@pytest.mark.parametrize(("name", "value"), [("DATABASE_URL", "postgres:///cards"), ("REDIS_URL", "redis://a")])
def test_a_missing_extra_is_named(read, monkeypatch, name, value):
    monkeypatch.setattr(variables, "find_spec", lambda module: None)
    with pytest.raises(ImproperlyConfigured, match=r"pip install '\.\[cluster\]'"):
        read(name, value)


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("", "-c lock_timeout=5s"),
        ("?options=-c%20search_path%3Dcards", "-c lock_timeout=5s -c search_path=cards"),
        ("?sslmode=require&options=-c+lock_timeout=9s", "-c lock_timeout=5s -c lock_timeout=9s"),
    ],
)
def test_options_add_to_the_lock_timeout(read, query, options):
    assert read("DATABASE_URL", f"postgres://db/cards{query}")["OPTIONS"]["options"] == options


def test_a_plus_stays_a_plus_and_a_host_may_be_a_folder(read):
    database = read("DATABASE_URL", "postgres://a+b:c+d@%2Frun%2FPG/e+f?sslrootcert=/g+h")
    assert [database[part] for part in ("USER", "PASSWORD", "HOST", "NAME")] == ["a+b", "c+d", "/run/PG", "e+f"]
    assert database["OPTIONS"]["sslrootcert"] == "/g+h"


def test_postgresql_is_pooled_and_keeps_its_options(read):
    database = read("DATABASE_URL", "postgresql://me:p%40ss@db:6000/cards?sslmode=require")
    assert (database["PASSWORD"], database["PORT"], database["OPTIONS"]["sslmode"]) == ("p@ss", 6000, "require")
    assert database["OPTIONS"]["pool"]


@pytest.mark.parametrize(
    ("url", "port", "sender"),
    [
        ("smtp://mail", 25, "noreply@cards.example.org"),
        ("smtp+tls://me%40example.org:x@mail", 587, "me@example.org"),
        ("smtp+ssl://me%40example.org:x@mail?from=cards@example.org", 465, "cards@example.org"),
        ("smtp://mail?from=me+cards@example.org", 25, "me+cards@example.org"),
        ("smtp://mail?from=me%2Bcards@example.org", 25, "me+cards@example.org"),
        ("smtp+tls://me+cards%40example.org:x@mail", 587, "me+cards@example.org"),
    ],
)
def test_mail_has_a_sensible_port_and_sender(read, url, port, sender):
    mail = read("EMAIL_URL", url)
    assert (mail["EMAIL_PORT"], mail["DEFAULT_FROM_EMAIL"]) == (port, f"cardgames <{sender}>")
    assert (mail.get("EMAIL_USE_TLS", False), mail.get("EMAIL_USE_SSL", False)) == (port == 587, port == 465)


def test_listening_everywhere_allows_this_machines_own_addresses(monkeypatch):
    ips = ["127.0.0.1", "192.168.1.20", ("fe80::1", 0, 2), ("2001:db8::5", 0, 0)]
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in ips])
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(addresses.socket, "gethostname", lambda: "Den")
    assert addresses.allowed("0.0.0.0") == ["0.0.0.0", "192.168.1.20", "den", "den.local"]
    assert addresses.on_the_network("::") == ["192.168.1.20", "[2001:db8::5]"]
    assert addresses.allowed("127.0.0.1") == ["127.0.0.1"]
