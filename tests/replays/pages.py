"""Reading what the replay sends."""

import html
import re


def address(match, step=1, view="all"):
    return f"/matches/{match.id}/replay/?step={step}&view={view}"


def every_step(data):
    """What each region holds at each step, from the contents of frames.json."""
    shown = {}
    for frame in data["frames"]:
        shown = shown | {name: data["parts"][number] for name, number in frame["changes"].items()}
        yield shown


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def link(response, label):
    """Where the control with this label leads."""
    [tag] = re.findall(rf'<a [^>]*aria-label="{label}"[^>]*>', response.text)
    return html.unescape(re.search(r'href="([^"]*)"', tag)[1])
