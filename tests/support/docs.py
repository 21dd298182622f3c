import re

from tests.support.server import ROOT


def documented(page, label):
    """The first block of code with that label, so that a test runs what a reader would."""
    return re.search(rf"```{label}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]
