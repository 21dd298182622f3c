"""What must work in Chromium, Firefox and WebKit alike. The other browser tests go deeper, in Chromium alone."""

import pytest

from games.rules.speed.fit import fits
from tests.browser.engines import ENGINES, Window
from tests.browser.speed_table import NO_NONCE
from tests.support.browser import HIDDEN_CARDS
from tests.support.server import faultless_server
from tests.support.services import wait_until

SPEED = """
const card = (id) => document.querySelector(`#${id} .card`)?.dataset.card;
return document.querySelector("[data-laid], .speed-coming:not([hidden]), .near .speed-lock:not([hidden])") ? null : {
  hand: [0, 1, 2, 3, 4].map((slot) => card(`hand-0-${slot}`)),
  tops: [0, 1].map((pile) => card(`pile-${pile}`)),
  reserve: Number(document.querySelector("#reserve-0 [data-size]").dataset.size),
};
"""
# Notes, for the next page to read, whether this one ever said that its connection was lost.
NOTE_TROUBLE = """
const notice = document.querySelector("[data-trouble=lost]");
new MutationObserver(() => notice.hidden || (sessionStorage.trouble = "lost")).observe(notice, { attributes: true });
"""
GRAPH_OVERHANG = """
const box = (selector) => document.querySelector(selector).getBoundingClientRect();
return box("#review-graph svg").bottom - box(".replay-scrub").top;
"""
# Counts the tones that are started, and plays one.
SOUND = """
const [done] = arguments;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { window.tones = (window.tones ?? 0) + 1; start.call(this, at); };
import(new URL("sound.js", document.querySelector("script[src$='/site.js']").src)).then(({ play }) => {
  document.addEventListener("click", () => play("tick"));
  done();
});
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with faultless_server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture(scope="module", params=ENGINES)
def driver(request):
    with ENGINES[request.param]() as driver:
        driver.set_window_size(1280, 850)
        yield driver


@pytest.fixture
def window(driver, site):
    window = Window(driver, site)
    window.log_in("ada")
    yield window
    assert window.faults() is None


def sit(window, game, seed=None):
    match = window.site.match("ada", "easy", game=game, options={"timed": False}, seed=seed)
    window.run(f"({NO_NONCE})('{match}')")
    window.open(f"/matches/{match}/")
    window.wait_for("#table[data-connection=open]")
    return match


def watch_the_replay(window, match):
    """From the result. Returns the cards on the board at the last step."""
    window.reach("[data-result]")
    window.reach("#to-review")
    assert window.run(f"return ({HIDDEN_CARDS})()")[1] == []
    assert window.stale_styles() == []
    window.click("#status a[href$='/replay/']")
    window.wait_for("#replay[data-loaded]")
    window.click("[data-jump=next]")
    window.click("[data-jump=last]")
    wait_until(lambda: f"step={len(window.site.events(match))}" in window.driver.current_url)
    assert window.stale_styles() == []
    window.wait_for("#review-graph svg")
    assert window.run(GRAPH_OVERHANG) <= 0
    return set(window.run("return [...document.querySelectorAll('#stage [data-card]')].map((c) => c.dataset.card)"))


def test_a_whole_match_of_speed_by_pointer_and_its_replay(site, window):
    match = sit(window, "speed", seed=5)
    window.wait_for("[data-phase=playing]")
    assert window.stale_styles() == []
    slots = [window.reach(f"[data-key=Key{key}]") for key in "ASDFG"]
    piles = [window.reach(f".speed-pile[data-pile='{pile}']") for pile in (0, 1)]
    reserve, made = window.reach("button.speed-reserve"), []

    def move():
        if window.has("[data-phase=ended]"):
            return True
        if not (seen := window.run(SPEED)):
            return False
        hand = [(slots[slot], card) for slot, card in enumerate(seen["hand"]) if card]
        tops = zip(piles, seen["tops"], strict=True)
        plays = [(slot, pile) for pile, top in tops for slot, card in hand if fits(card, top, True)]
        if plays:
            made.append(plays[0])
            # By turns a drag, and a click on each.
            for spots in [plays[0]] if len(made) % 2 else [[spot] for spot in plays[0]]:
                window.drag(*spots)
        elif seen["reserve"] and len(hand) < 5:
            window.drag(reserve)
        return False

    wait_until(move, within=300)

    events = site.events(match)
    plays = [event for event in events if event["type"] == "played"]
    assert events[-1]["reason"] == "out_of_cards"
    assert sum(play["seat"] == 0 for play in plays) >= 5
    assert plays[-1]["cards"][-1] in watch_the_replay(window, match)


def test_a_whole_race_of_dash_by_pointer_and_its_replay(site, window):
    match = sit(window, "dash", seed=3)
    window.wait_for("[data-may=arrange]")
    window.click("[data-does=suggest]")
    window.drag(window.reach("[data-place=slot-0-1]"), window.reach("[data-place=slot-0-2]"))
    assert window.stale_styles() == []
    window.click("[data-does=lay]")

    edges = []
    for turn in range(1, 10):
        window.wait_for(f".turns > .run:nth-child({turn})")
        assert window.stale_styles() == []
        if window.has(f".turns > :nth-child({turn})[data-car='0']"):
            edges.append(("target", "draw", "from_hand")[len(edges) % 3])
            if edges[-1] == "draw":
                window.click("[data-does=draw]")
            else:
                other = "target" if edges[-1] == "target" else "slot-0-10"
                window.drag(window.reach("[data-place=hand-0-1]"), window.reach(f"[data-place={other}]"))
            assert window.stale_styles() == []
            window.click("[data-does=confirm]")
    window.wait_for("[data-phase=ended]")

    events = site.events(match)
    assert set(edges) == {"target", "draw", "from_hand"}
    assert [event["kind"] for event in events if event["type"] == "edge_taken" and event["seat"] == 0] == edges
    assert set(events[-2]["cards"]) <= watch_the_replay(window, match)


def test_leaving_a_table_does_not_say_that_the_connection_was_lost(window):
    sit(window, "dash")
    window.run(NOTE_TROUBLE)
    window.click(".brand")
    wait_until(lambda: not window.has("#table"))
    assert window.run("return sessionStorage.trouble ?? null") is None


def test_a_new_page_says_that_sound_is_locked_and_any_press_unlocks_it(window):
    sit(window, "dash")
    window.reach(".sound-locked")
    window.driver.execute_async_script(SOUND)

    def heard():
        window.click("#beside h1")
        return window.run("return window.tones")

    wait_until(heard)
    wait_until(lambda: not window.has("[data-sound-locked]"))


@pytest.mark.parametrize(("theme", "paper"), [("light", "rgb(244, 240, 230)"), ("dark", "rgb(19, 24, 22)")])
def test_each_theme_has_its_colours_and_the_felt_is_dark_in_both(window, theme, paper):
    # Not ada's own table: one that waits for her would put a notice on her pages in later tests.
    for name in ("cy", "di"):
        window.site.player(name)
    window.open(f"/matches/{window.site.match('cy', 'di')}/")
    window.wait_for("#table[data-connection=open]")
    window.run("document.documentElement.dataset.theme = arguments[0]", theme)
    background = "return getComputedStyle(document.querySelector(arguments[0])).backgroundColor"
    assert [window.run(background, part) for part in ("body", "#seat-1 .badge.bad")] == [paper, "rgb(58, 32, 29)"]


def test_the_front_page_calls_out_a_table_and_shows_its_list(window, site):
    window.open("/")
    site.player("robo", kind="bot")
    table = site.match("robo")
    window.wait_for("#lobby-call [data-waiting]")
    window.click(".call a")
    window.reach(f"[data-match='{table}'] button")
    assert window.stale_styles() == []
    site.run("operations.stop(Match.objects.get(pk=id))", id=table)
    wait_until(lambda: not window.has("#lobby-open li, #lobby-call [data-waiting]"))
    assert window.run("return document.querySelector('#lobby-open').offsetParent") is None
    assert window.stale_styles() == []
