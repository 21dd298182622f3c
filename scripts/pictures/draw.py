"""Redraws the PNG files in static/img from pictures.html: `.venv/bin/python -m scripts.pictures.draw`."""

import os
import shutil
from pathlib import Path

import django
from django.template import Context, Template
from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
STATIC = HERE.parents[1] / "static"


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cardgames.settings"
    django.setup()
    context = {"icon": (STATIC / "img/icon.svg").read_text(), "cards_css": (STATIC / "css/cards.css").read_text()}
    html = Template((HERE / "pictures.html").read_text()).render(Context(context))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(html)
        for picture in page.locator("[data-file]").all():
            path = STATIC / f"img/{picture.get_attribute('data-file')}.png"
            print(f"{path.name}: {len(picture.screenshot(path=path, omit_background=True)):,} bytes")


if __name__ == "__main__":
    main()
