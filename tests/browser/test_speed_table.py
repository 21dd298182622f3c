import pytest
from playwright.sync_api import expect

from games.rules.speed.fit import fits
from tests.browser.speed_table import Seat, logged, start
from tests.support.access import serious_faults
from tests.support.browser import SIZES

READ = """(seat) => ({
  ended: Boolean(document.querySelector("[data-phase=ended]")),
  hand: [0, 1, 2, 3, 4].map((slot) => document.querySelector(`#hand-${seat}-${slot} .card`)?.dataset.card),
  tops: [0, 1].map((pile) => document.querySelector(`#pile-${pile} .card`).dataset.card),
  reserve: Number(document.querySelector(`#reserve-${seat} [data-size]`).dataset.size),
})"""
BOXES = "all => all.map((one) => one.getBoundingClientRect().toJSON())"
PLACES = ".speed-slot, .speed-pile, .speed-reserve, .speed-side"
# Notes what comes and goes too quickly to be waited for.
WATCH = """() => {
  window.watched = new Set();
  new MutationObserver(() => {
    for (const said of speed.querySelectorAll("#call > p, .speed-shout:not([hidden])")) watched.add(said.textContent);
    for (const card of document.querySelectorAll(".in-flight .card")) watched.add(`flying ${card.dataset.card}`);
  }).observe(document.body, {childList: true, subtree: true, attributes: true});
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { watched.add("sound"); start.call(this, at); };
}"""
# After ada's 4 nobody can move. The 6 then turns up, and the rest of her hand goes on it.
NEARLY_STALLED = {
    "hands": ("7H 8S 9C TD 4C", "KD KC KS KH QS"),
    "reserves": ("", "2D"),
    "sides": ("6H", "3S"),
    "centre": ("3D", "4D"),
}


def make_a_move(seat, press):
    """False once the match is over."""
    seen = seat.page.evaluate(READ, seat.number)
    if seen["ended"]:
        return False
    hand = [(slot, card) for slot, card in enumerate(seen["hand"]) if card]
    plays = [(slot, pile) for slot, card in hand for pile, top in enumerate(seen["tops"]) if fits(card, top, True)]
    if plays:
        press(f"Key{'ASDFG'[plays[0][0]]}")
        press(f"Key{'JK'[plays[0][1]]}")
    elif seen["reserve"] and len(hand) < 5:
        press("Space")
    seat.expect_answered()
    return True


@pytest.mark.smoke
def test_two_browsers_play_a_whole_match_by_keyboard_and_by_touch(site, visit):
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", options={"timed": False})
    ada, bob = Seat(visit, match, "ada"), Seat(visit, match, "bob", "phone")
    assert ada.hand() == ". . . . ."
    ada.page.evaluate(WATCH)
    for seat in (ada, bob):
        seat.page.locator("[data-move=ready]").click()
    for seat in (ada, bob):
        expect(seat.page.locator("[data-phase=playing]")).to_be_attached()
    # A busy machine may miss a number.
    assert "".join(filter(str.isdigit, ada.page.evaluate("[...watched]"))) in ("321", "21", "31", "32")

    spots = {key.get_attribute("data-key"): key.bounding_box() for key in bob.page.locator("#speed [data-key]").all()}

    def tap(key):
        bob.page.touchscreen.tap(spots[key]["x"] + 20, spots[key]["y"] + 20)

    while make_a_move(ada, ada.page.keyboard.press) and make_a_move(bob, tap):
        pass

    events = site.events(match)
    assert events[-1]["reason"] == "out_of_cards"
    winner = events[-1]["winner"]
    assert sum(len(e["cards"]) for e in events if e["type"] == "played" and e["seat"] == winner) == 20
    for seat in (ada, bob):
        outcome = "win" if seat.number == winner else "lose"
        expect(seat.page.locator("[data-result]")).to_have_attribute("data-outcome", outcome)
    assert (ada.top(0), ada.top(1)) == (bob.top(0), bob.top(1))


@pytest.mark.parametrize(("size", "scheme"), [("phone", "light"), ("sideways", "light"), ("laptop", "dark")])
def test_the_board_fits_never_shifts_and_passes_axe(site, visit, size, scheme):
    match = start(site, reserves=("AS", "TD TC"))
    ada = Seat(visit, match, "ada", size, color_scheme=scheme)
    page = ada.page
    boxes = page.locator(PLACES).evaluate_all(BOXES)
    width, height = SIZES[size].values()
    assert all(box["x"] >= 0 and box["y"] >= 0 and box["right"] <= width and box["bottom"] <= height for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert min(min(box["width"], box["height"]) for box in page.locator("#speed button").evaluate_all(BOXES)) >= 44

    ada.press("a j Space f k s d")
    ada.expect_answered()
    assert ada.hand() == "AS 8S 9C . 2C"
    assert page.locator(PLACES).evaluate_all(BOXES) == boxes
    assert serious_faults(page, [scheme]) == []


def test_a_stall_a_flip_a_hint_and_the_shout(site, visit):
    match = start(site, **NEARLY_STALLED)
    ada, eve = Seat(visit, match, "ada", "phone"), visit(f"/matches/{match}/")
    expect(eve.locator("#table")).to_have_attribute("data-connection", "open")
    expect(eve.locator("#speed button")).to_have_count(0)
    for page in (ada.page, eve):
        page.evaluate(WATCH)

    ada.press("g j")
    ada.expect_top(0, "6H")
    expect(ada.page.get_by_text("Hint: the seven fits on the left")).to_be_visible()
    expect(ada.card("7H").locator(".speed-hinted")).to_be_visible()
    ada.press("a s d f j")
    for page in (ada.page, eve):
        expect(page.locator("[data-result]")).to_be_visible()
        assert {"Both stuck. Flipping…", "SPEED!", "flying 6H", "flying TD"} <= set(page.evaluate("[...watched]"))
    assert not [line for line in eve.evaluate("[...watched]") if "Hint" in line]
    expect(eve.get_by_role("button", name="Yell again")).to_have_count(0)

    for page in (ada.page, eve):
        expect(page.locator(".speed-shout")).to_be_hidden()
        page.evaluate("watched.clear()")
    ada.page.get_by_role("button", name="Yell again").tap()
    expect(eve.locator("[data-cue=cheered]")).to_be_attached()
    assert all("SPEED!" in page.evaluate("[...watched]") for page in (ada.page, eve))


def test_under_reduced_motion_nothing_flies_and_muted_nothing_sounds(site, visit):
    match = start(site, hands=("7H 8S 9C TD JC", "5D 4C X1 QS JD"), reserves=("", "TC"))
    ada = Seat(visit, match, "ada", reduced_motion="reduce")
    ada.page.evaluate(WATCH)
    ada.page.get_by_role("switch", name="Table sound").uncheck()
    ada.press("a s d f g j")
    expect(ada.page.locator("[data-result]")).to_be_visible()
    assert logged(site, match, "played") == ["played 7H 8S 9C TD JC"]
    assert set(ada.page.evaluate("[...watched]")) == {"SPEED!"}
    assert ada.page.evaluate("speed.getAnimations({subtree: true}).filter((a) => a.playState == 'running').length") == 0

    ada.page.get_by_role("switch", name="Table sound").check()
    ada.page.get_by_role("button", name="Yell again").click()
    assert "sound" in ada.page.evaluate("[...watched]")
