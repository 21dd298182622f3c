import pytest
from playwright.sync_api import expect

from tests.support.access import serious_faults
from tests.support.browser import SIZES, drag, middle, swipe_events
from tests.support.services import wait_until

SET_UP = """
from datetime import timedelta
from django.db import transaction
from django.utils import timezone
from games.engine.state import stamp
from tests.support.dash import Race

race = Race().to_turn(turn) if turn else Race()
with transaction.atomic():
    match = make_match(occupant("ada"), occupant("bob"), game="dash", options={"timed": bool(seconds_gone)})
    operations.append(match.id, stamp(log.current_state(match), race.events, 0))
    Match.objects.filter(pk=match.id).update(created_at=timezone.now() - timedelta(seconds=seconds_gone))
result = match.id
"""
COUNT_FLIGHTS = """() => {
  window.flights = 0;
  new MutationObserver(() => (flights += document.querySelectorAll(".in-flight").length))
    .observe(document.body, { childList: true });
}"""


def seated(page):
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    return page


@pytest.fixture
def race(site, visit):
    """Ada's page of the race in tests/support/dash.py: at her edge on that turn, or with none, just dealt."""
    site.player("ada"), site.player("bob")

    def race(turn=0, size="laptop", seconds_gone=0, **options):
        match = site.run(SET_UP, turn=turn, seconds_gone=seconds_gone)
        page = seated(visit(f"/matches/{match}/", "ada", size, **options))
        page.match = match
        page.logged = lambda kind: [
            {name: value for name, value in event.items() if name not in ("seq", "at", "type")}
            for event in site.events(match)
            if event["type"] == kind
        ]
        return page

    return race


def place(page, name):
    return page.locator(f"[data-place={name}]")


def holding(page, card):
    """The place that shows this card now."""
    return page.locator(f".place:has([data-card='{card}']:visible)")


def expect_in(page, name, card):
    expect(place(page, name).locator(".card:visible")).to_have_attribute("data-card", card)


def does(page, name):
    return page.locator(f"[data-does={name}]")


def swipe(page, source, destination):
    session = page.context.new_cdp_session(page)
    for kind, points in swipe_events(source, destination, steps=3):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def keys(page, presses):
    for key in presses.split():
        page.keyboard.press(key)


@pytest.mark.smoke
def test_two_people_play_a_whole_race_while_a_third_watches(site, visit):
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", game="dash", seed=3)
    seats = [("ada", "laptop"), ("bob", "phone")]
    players = [seated(visit(f"/matches/{match}/", *seat, reduced_motion="reduce")) for seat in seats]
    watcher = seated(visit(f"/matches/{match}/"))
    for page in (*players, watcher):
        page.evaluate(COUNT_FLIGHTS)
    for page in players:
        page.locator("[data-move=ready]").click()
    for page in players:
        does(page, "suggest").click()
        does(page, "lay").click()

    for turn in range(1, 10):
        watcher.wait_for_selector(f".turns > .run:nth-child({turn})", state="attached")
        winner = watcher.locator(".turns > b").nth(turn - 1).get_attribute("data-car")
        if winner:
            page = players[int(winner)]
            page.wait_for_selector(f"[data-may=edge][data-turn='{turn}']", state="attached")
            place(page, f"hand-{winner}-1").click()
            place(page, "target").click()
            does(page, "confirm").click()

    expect(watcher.locator(".banner")).to_be_attached()
    events = site.events(match)
    last_cards, ending = events[-2]["cards"], events[-1]["reason"]
    for page in (*players, watcher):
        expect(page.locator(".turns")).to_have_attribute("data-ending", ending)
        for seat, card in enumerate(last_cards):
            expect_in(page, f"slot-{seat}-10", card)
    won = [event["winner"] for event in events if event["type"] == "revealed" and event["winner"] is not None]
    assert [(event["seat"], event["kind"]) for event in events if "kind" in event] == [(seat, "target") for seat in won]
    assert watcher.locator(".hand [data-card]").count() == 0
    assert [page.evaluate("flights > 0") for page in (*players, watcher)] == [False, False, True]
    wait_until(lambda: middle(players[0].locator(".car.near"))["x"] > middle(place(players[0], "slot-0-8"))["x"])


def test_a_strip_is_arranged_by_mouse_and_survives_a_reload(race):
    page = race()
    drag(page, holding(page, "KH"), place(page, "slot-0-10"))
    drag(page, holding(page, "AS"), place(page, "slot-0-3"))
    drag(page, place(page, "slot-0-3"), place(page, "slot-0-9"))
    holding(page, "QS").dblclick()
    drag(page, holding(page, "2C"), place(page, "slot-0-2"))
    drag(page, place(page, "slot-0-2"), page.locator("button.held:not(:has(.trial > .token))").first)
    drag(page, holding(page, "JD"), page.locator(".words"))
    expect(page.locator("#slot-0-1 [data-card=QS]")).to_be_attached()
    drag(page, holding(page, "4H"), place(page, "slot-0-1"))

    page.reload()

    for slot, card in [(1, "4H"), (9, "AS"), (10, "KH")]:
        expect_in(page, f"slot-0-{slot}", card)
    expect(page.locator(".lane.near .card:visible")).to_have_count(3)
    expect(page.locator(".hand.near .card:visible")).to_have_count(12)
    expect(does(page, "lay")).to_be_disabled()


def test_a_strip_is_laid_by_touch(race):
    page = race(size="phone")
    strip = ["7S", "7H", "7D", "7C", "AS", "AH", "AD", "AC", "KH", "6S"]
    place(page, "slot-0-1").tap()
    for card in strip:
        holding(page, card).tap()
    expect(page.locator("[data-when=faceless]")).to_be_visible()
    swipe(page, place(page, "slot-0-9"), place(page, "slot-0-10"))
    expect(page.locator("[data-when=full]")).to_be_visible()
    does(page, "lay").tap()

    expect(page.locator("#commentary")).to_contain_text("On the starting line")
    assert page.logged("strip_set") == [{"seat": 0, "cards": [*strip[:8], "6S", "KH"]}]


def test_a_strip_is_laid_by_keyboard_and_quick_changes_are_saved_as_one(race):
    page = race(reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(1)
    keys(page, "h" + " 1 ArrowRight 2 ArrowRight 3 ArrowRight 4 ArrowRight 5 ArrowRight 6 ArrowRight 7 ArrowRight 8")
    keys(page, "ArrowRight 9 ArrowRight 0 ArrowUp Delete l")
    expect(does(page, "lay")).to_be_disabled()
    keys(page, "Enter ArrowDown ArrowRight Enter 0 8 l")

    expect(page.locator("#commentary")).to_contain_text("On the starting line")
    assert page.logged("strip_set")[0]["cards"] == ["7C", "6S", "7S", "QS", "AH", "4H", "7H", "2C", "AC", "KH"]
    assert len(page.logged("arranged")) == 2


def test_the_suggestion_fills_the_strip_in_every_tab_and_can_be_cleared(race):
    page = race()
    other = page.context.new_page()
    other.goto(page.url)
    does(page, "suggest").click()

    expect(other.locator(".lane.near .card:visible")).to_have_count(10)
    expect(other.locator("[data-when=full]")).to_be_visible()
    does(seated(other), "clear").click()
    expect(page.locator(".lane.near .card:visible")).to_have_count(0)


def test_the_clock_lays_the_arrangement_in_progress(site, race):
    page = race(seconds_gone=1)
    drag(page, holding(page, "2C"), place(page, "slot-0-10"))
    expect(page.locator("#slot-0-10 [data-card='2C']")).to_be_attached()

    site.run(
        "from games.engine import clocks, state as s\n"
        "now = log.current_state(Match.objects.get(pk=id))\n"
        "operations.append(id, s.stamp(now, clocks.due_events(now, clocks.next_clock(now).at, None), now.at))",
        id=page.match,
    )

    expect(page.locator("#commentary")).to_contain_text("On the starting line")
    expect_in(page, "slot-0-10", "2C")
    expect(page.locator(".hand.near .card:visible")).to_have_count(5)


def by_mouse(page, one, other):
    drag(page, place(page, one), place(page, other))


def by_touch(page, one, other):
    for name in (one, other):
        place(page, name).tap()


@pytest.mark.parametrize(("size", "join"), [("laptop", by_mouse), ("phone", by_touch)])
def test_each_kind_of_edge_is_previewed_and_only_the_confirmed_one_is_taken(race, size, join):
    page = race(turn=1, size=size)
    lamp, prompts = page.locator(".lamp:visible"), page.locator(".prompts")
    expect(page.locator("#commentary")).to_contain_text("The ace beats the 5")
    expect(lamp).to_have_attribute("data-matches", "no")

    for one, other, arrives, question, matches in [
        ("hand-0-3", "slot-0-10", "QS", "Put the queen of spades in slot 10?", "yes"),
        ("slot-0-1", "slot-0-9", "AS", "Switch slots 1 and 9?", "no"),
        ("hand-0-2", "target", "9D", "Make the nine of diamonds the Target?", "no"),
        ("hand-0-1", "target", "4H", "Make the four of hearts the Target?", "yes"),
    ]:
        if does(page, "cancel").is_visible():
            does(page, "cancel").click()
        expect_in(page, "target", "9S")
        join(page, one, other)
        expect_in(page, other, arrives)
        expect(prompts).to_contain_text(question, use_inner_text=True)
        expect(lamp).to_have_attribute("data-matches", matches)
    assert page.logged("edge_taken") == []
    does(page, "confirm").click()

    expect(page.locator("#outlook .lamp")).to_have_attribute("data-matches", "yes")
    expect_in(page, "hand-0-1", "9S")
    expect(place(page, "hand-0-1").get_by_label("seen by the opponent")).to_be_visible()
    assert page.logged("edge_taken") == [{"seat": 0, "kind": "target", "card": "4H"}]


def test_each_kind_of_edge_is_taken_by_keyboard(race):
    page = race(turn=1)
    for turn, presses in enumerate(["t 0 Escape 1 9", "h ArrowRight ArrowRight Space 0", "t h Enter", "d"], 1):
        page.wait_for_selector(f"[data-may=edge][data-turn='{turn}']", state="attached")
        keys(page, presses)
        expect(does(page, "confirm")).to_be_focused()
        keys(page, "Enter")

    expect(page.locator("#hand-0-6 .card")).to_be_attached()
    assert page.logged("edge_taken") == [
        {"seat": 0, "kind": "in_strip", "slots": [1, 9]},
        {"seat": 0, "kind": "from_hand", "slot": 10, "card": "QS"},
        {"seat": 0, "kind": "target", "card": "KH"},
        {"seat": 0, "kind": "draw", "card": "3S"},
    ]


def test_keys_do_nothing_in_a_dialog_or_a_text_field(race):
    page = race(turn=1)
    keys(page, "?")
    expect(page.locator("#dash-help")).to_be_visible()
    keys(page, "d Escape")
    page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    keys(page, "d 1 2")

    expect(page.locator("body > input")).to_have_value("d12")
    expect(page.locator("[data-when=choosing]")).to_be_visible()


@pytest.mark.parametrize(
    ("suggest", "hand", "slot"),
    [("ы KeyS", "р KeyH", "2 Digit2"), ("s KeyS", "h KeyH", "é Digit2"), ("S Semicolon", "H KeyJ", "2 Numpad2")],
    ids=["Russian", "AZERTY", "Dvorak with Caps Lock"],
)
def test_keys_work_on_other_layouts(race, suggest, hand, slot):
    page = race()

    def press(key):
        page.locator("body").dispatch_event("keydown", dict(zip(("key", "code"), key.split(), strict=True)))

    press(suggest)
    expect(page.locator(".lane.near .card:visible")).to_have_count(10)
    press(hand)
    expect(place(page, "hand-0-1")).to_be_focused()
    press(slot)
    expect(place(page, "slot-0-2")).to_have_attribute("aria-pressed", "true")


def test_a_strip_arranged_without_a_connection_is_kept_through_the_pause_and_saved(site, visit, race):
    page = race(reduced_motion="reduce")
    site.stop()
    expect(page.locator("#table")).to_have_attribute("data-connection", "lost")
    drag(page, holding(page, "KH"), place(page, "slot-0-10"))
    expect_in(page, "slot-0-10", "KH")
    site.start()
    expect(page.locator("[data-phase=paused]")).to_be_visible()
    assert not page.evaluate("document.dispatchEvent(new Event('upgrade:reload', {cancelable: true}))")

    visit(page.url, "bob")
    expect(page.locator("#slot-0-10 [data-card=KH]")).to_be_attached()
    assert page.logged("arranged") == [{"seat": 0, "cards": [None] * 9 + ["KH"]}]


def test_the_last_change_to_a_strip_is_saved_when_a_phone_hides_the_page(race):
    page = race(reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(1)
    keys(page, "h 1 ArrowRight 2")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    expect(page.locator("#slot-0-2 .card")).to_be_attached()


def test_the_help_speaks_of_jokers_only_at_a_table_that_has_them(site, visit):
    site.player("ada")
    for jokers in (True, False):
        page = seated(visit(f"/matches/{site.match('ada', 'easy', game='dash', options={'jokers': jokers})}/", "ada"))
        expect(page.get_by_text("A joker ties, and changes")).to_be_visible(visible=jokers)
        page.get_by_role("button", name="How to race").click()
        expect(page.get_by_text("It has no suit")).to_be_visible(visible=jokers)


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
