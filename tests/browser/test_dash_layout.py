import pytest
from playwright.sync_api import expect

from tests.browser.dash_table import keys, place
from tests.support.access import serious_faults
from tests.support.browser import SIZES, middle, seated

MISFITS = """() => [...document.querySelectorAll(".stage button, .stage .card, .stage p")].flatMap((element) => {
  if (!element.checkVisibility({ visibilityProperty: true })) return [];
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  const outside = left < -0.5 || top < 0 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5;
  const corners = [[left + 3, top + 3], [right - 3, top + 3], [left + 3, bottom - 3], [right - 3, bottom - 3]];
  const covered = corners.some((corner) => document.elementFromPoint(...corner)?.closest("button") !== element);
  const hardToHit = element.matches("button") && (Math.min(width, height) < 43.99 || covered);
  return outside || hardToHit ? [`${element.outerHTML.slice(0, 90)} ${[left, top, width, height]}`] : [];
})"""
BOXES = "[...document.querySelectorAll('button.place')].map((spot) => JSON.stringify(spot.getBoundingClientRect()))"


@pytest.mark.parametrize(("size", "scheme"), [("phone", "light"), ("sideways", "light"), ("laptop", "dark")])
def test_the_fullest_boards_fit_with_every_target_in_reach_and_pass_axe(race, size, scheme):
    boxes = []
    for turn, press, cards in [(0, "", 15), (9, "d", 14)]:
        page = race(turn, size, reduced_motion="reduce", color_scheme=scheme)
        keys(page, press)
        expect(page.locator(".hand.near .card:visible")).to_have_count(cards)

        assert page.evaluate(MISFITS) == []
        expect(page.locator(".tabletop")).to_be_in_viewport(ratio=0.999)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert serious_faults(page, [scheme]) == []
        boxes.append(page.evaluate(BOXES))
    assert boxes[0] == boxes[1]


def test_a_narrow_sideways_board_keeps_a_usual_hand_in_reach(race):
    page = race(turn=6, size="sideways", reduced_motion="reduce")
    page.set_viewport_size({"width": 600, "height": 360})
    keys(page, "d")
    expect(page.locator(".hand.near .card:visible")).to_have_count(11)
    assert page.evaluate(MISFITS) == []


def test_the_duels_are_explained_until_ones_own_first_card_is_laid(site, visit):
    site.player("ada")
    page = seated(visit(f"/matches/{site.match('ada', 'easy', game='dash')}/", "ada", "phone"))
    expect(page.locator(".lane.far .card")).to_have_count(10)
    expect(page.locator(".road-sign")).to_be_visible()
    keys(page, "h 1")
    expect(page.locator(".road-sign")).to_be_hidden()


def test_arrows_follow_an_upright_alley_and_the_rows_of_the_hand(race):
    page = race(turn=3, size="phone")
    keys(page, "h")
    for presses, name in [
        ("ArrowRight ArrowDown", "hand-0-5"),
        ("ArrowDown", "pile"),
        ("ArrowUp", "hand-0-7"),
        ("ArrowUp ArrowUp ArrowUp", "hand-0-1"),
        ("ArrowLeft", "slot-0-1"),
        ("ArrowUp " * 9, "slot-0-10"),
        ("ArrowUp", "target"),
        ("ArrowDown ArrowDown", "slot-0-9"),
        ("ArrowRight", "hand-0-1"),
    ]:
        keys(page, presses)
        expect(place(page, name)).to_be_focused()

    page.set_viewport_size(SIZES["sideways"])
    for presses, name in [("ArrowLeft", "pile"), ("ArrowUp", "slot-0-9"), ("ArrowRight ArrowRight", "target")]:
        keys(page, presses)
        expect(place(page, name)).to_be_focused()


# Whatever is cut off by the board's edge, and each card or line of words that lies on another.
CLUTTER = """() => {
  const board = document.querySelector(".dash").getBoundingClientRect();
  const things = [...document.querySelectorAll(".stage :is(.place, .open-pile > *, .button, li, p:not(.road-sign))")]
    .filter((thing) => thing.checkVisibility({ visibilityProperty: true }))
    .map((thing) => [thing.dataset.place ?? thing.outerHTML.slice(0, 60), thing.getBoundingClientRect()]);
  const shared = (a, b) => [
    Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
  ];
  return things.flatMap(([name, box], n) => [
    ...(shared(box, board).some((length, axis) => length < [box.width, box.height][axis] - 1) ? [name] : []),
    ...things.slice(0, n).filter(([, other]) => Math.min(...shared(box, other)) > 1).map(([on]) => `${name} on ${on}`),
  ]);
}"""


def expect_one_straight_alley(page, upright, turn):
    """Two lanes in step with the cars between them, by this turn's cards, and the Target past the last."""

    def spot(locator):
        x, y = middle(locator).values()
        return (-y, x) if upright else (x, y)

    lanes = [[spot(place(page, f"slot-{seat}-{slot}")) for slot in range(1, 11)] for seat in (1, 0)]
    (along, far), (alongside, near) = (zip(*lane, strict=True) for lane in lanes)
    pitch = along[1] - along[0]
    assert pitch > 0
    assert along == pytest.approx([along[0] + pitch * n for n in range(10)], abs=1) == alongside
    assert (far, near) == (pytest.approx(far[:1] * 10, abs=0.5), pytest.approx(near[:1] * 10, abs=0.5))
    end, centre = spot(place(page, "target"))
    assert end > along[-1] + pitch
    assert centre == pytest.approx(spot(page.locator(".road"))[1], abs=1)
    cars = [spot(page.locator(f".car.{side}")) for side in ("far", "near")]
    assert far[0] < cars[0][1] < centre < cars[1][1] < near[0]
    assert [car[0] for car in cars] == pytest.approx([along[turn - 1]] * 2, abs=pitch * 1.1)
    assert page.evaluate(CLUTTER) == []


@pytest.mark.parametrize("size", SIZES)
def test_the_cars_race_down_one_straight_alley_to_the_target(site, visit, race, size):
    for turn in (1, 9):
        page = race(turn, size, reduced_motion="reduce")
        expect_one_straight_alley(page, size == "phone", turn)
        assert page.evaluate(MISFITS) == []
    watcher = seated(visit(page.url, size=size, reduced_motion="reduce"))
    expect_one_straight_alley(watcher, size == "phone", 9)

    keys(page, "d Enter")
    expect(page.locator("[data-result]")).to_be_visible()
    expect_one_straight_alley(page, size == "phone", 10)

    watcher.goto(f"/matches/{page.match}/replay/?view=all&step={len(site.events(page.match))}")
    expect(watcher.locator(".banner")).to_be_visible()
    expect_one_straight_alley(watcher, size == "phone", 10)
