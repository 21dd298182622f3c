"""Chromium, Firefox and WebKit behind one small interface. Selenium drives them, as Debian builds them."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from tests.support.services import program, wait_until

# The headless shell first, since it opens a page in less time.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

# Runs before a test acts on a page. What goes wrong is kept for the next page, too.
WATCH = """
const note = (fault) => (sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`);
addEventListener("error", ({ message }) => note(message));
addEventListener("unhandledrejection", ({ reason }) => note(reason));
addEventListener("securitypolicyviolation", ({ violatedDirective }) => note(violatedDirective));
"""
# The middle of an element, if a press there would reach it.
REACH = """
const element = document.querySelector(arguments[0]);
if (!element) return null;
element.scrollIntoView({ block: "nearest" });
const { left, top, width, height } = element.getBoundingClientRect();
const spot = [Math.round(left + width / 2), Math.round(top + height / 2)];
return element.contains(document.elementFromPoint(...spot)) ? spot : null;
"""
# A browser may fail to notice that a swap changes what `:has()` matches. Styling the page afresh shows where.
STALE_STYLES = """
const properties = ["display", "visibility", "color", "background-color", "box-shadow", "filter", "pointer-events",
  "align-items", "z-index", "--reached", "--ahead", "--nose", "--size", "--beckon"];
// Not the controls, whose colours fade.
const elements = [...document.querySelectorAll("main *:not(svg *, input, .button, .button *)")];
const read = () => elements.map((element) => {
  const style = getComputedStyle(element);
  return properties.map((name) => `${name}: ${style.getPropertyValue(name)}`);
});
const shown = read();
for (const disabled of [true, false]) for (const sheet of document.styleSheets) sheet.disabled = disabled;
return read().flatMap((fresh, index) => fresh.filter((value, place) => value !== shown[index][place])
  .map((value) => `${elements[index].outerHTML.slice(0, 80)} should have ${value}`));
"""


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium")
    for argument in ["--headless", *QUIET, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver", "chromium-driver"))) as driver:
        yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox-esr")
    options.add_argument("--headless")
    # Sound runs without a sound card, and is locked until a press as it is for users.
    options.set_preference("media.cubeb.force_mock_context", True)
    options.set_preference("media.autoplay.default", 1)
    service = webdriver.FirefoxService(program("geckodriver", "geckodriver from conda-forge"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    path = program("WebKitWebDriver", "webkit2gtk-driver")
    xvfb = [program("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(xvfb, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            # With no graphics card, compositing would run in software and starve the page.
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


ENGINES = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


class Window:
    def __init__(self, driver, site):
        self.driver, self.site = driver, site
        self.run = driver.execute_script

    def log_in(self, name):
        self.driver.get(f"{self.site.url}/rules/speed/")
        self.driver.add_cookie({"name": "sessionid", "value": self.site.player(name)})

    def open(self, path):
        self.driver.get(self.site.url + path)
        self.run(WATCH)

    def has(self, selector):
        return self.run("return Boolean(document.querySelector(arguments[0]))", selector)

    def wait_for(self, selector):
        wait_until(lambda: self.has(selector))

    def reach(self, selector):
        return wait_until(lambda: self.run(REACH, selector), within=20)

    def drag(self, *spots):
        """Down at the first and up at the last, so one spot is a click."""
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*spots[0]).pointer_down()
        for spot in spots[1:]:
            actions.pointer_action.move_to_location(*spot)
        actions.pointer_action.pointer_up()
        actions.perform()

    def click(self, selector):
        self.drag(self.reach(selector))

    def stale_styles(self):
        return self.run(STALE_STYLES)

    def faults(self):
        return self.run("const { faults } = sessionStorage; sessionStorage.clear(); return faults ?? null")
