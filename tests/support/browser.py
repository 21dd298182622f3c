"""Working a page in Playwright."""

from playwright.sync_api import expect

from tests.support.server import PASSWORD

SIZES = {
    "phone": {"width": 360, "height": 640},
    "sideways": {"width": 740, "height": 360},
    "laptop": {"width": 1366, "height": 650},
}

# The cards that the result lies on, or that have left the board to make room for it.
HIDDEN_CARDS = """() => {
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  const [panel, board] = [box(".table-call > .panel"), box(".board-area")];
  const cards = [...document.querySelectorAll(".board-area .card")].filter((card) => card.checkVisibility());
  const hidden = cards.filter((card) => {
    const { left, right, top, bottom } = card.getBoundingClientRect();
    const covered = left < panel.right && right > panel.left && top < panel.bottom && bottom > panel.top;
    return covered || Math.max(board.left - left, right - board.right, board.top - top, bottom - board.bottom) > 1;
  });
  return [cards.length, hidden.map((card) => card.dataset.card ?? "back")];
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def seated(page):
    expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    return page


def listening(page):
    expect(page.locator("#page-socket")).to_have_attribute("data-connection", "open")
    return page


def press_ready(page):
    button(seated(page), "Ready").click()


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag(page, source, destination):
    page.mouse.move(**middle(source))
    page.mouse.down()
    page.mouse.move(**middle(destination), steps=3)
    page.mouse.up()


def swipe_events(source, destination, steps):
    """The kind and the points of each touch event, as Chromium's `Input.dispatchTouchEvent` takes them."""
    origin, end = middle(source), middle(destination)
    path = [{axis: origin[axis] + (end[axis] - origin[axis]) * n / steps for axis in "xy"} for n in range(steps + 1)]
    return [("touchStart", path[:1]), *(("touchMove", [point]) for point in path[1:]), ("touchEnd", [])]


def fill_sign_up(page, name):
    """Returns the button that sends the form."""
    page.locator("[name=username]").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    return button(page.locator("main"), "Sign up")


def sign_up(page, name):
    fill_sign_up(page, name).click()
