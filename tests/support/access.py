from axe_playwright_python.sync_playwright import Axe


def serious_faults(page, schemes=("light", "dark")):
    """What axe finds on the page as it is now, in each of those themes."""
    found = []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults = Axe().run(page).response["violations"]
        found += [(scheme, f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")]
    return found
