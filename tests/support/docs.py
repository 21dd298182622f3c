import re
import shlex
import subprocess
import sys

from tests.support.server import ROOT


def documented(page, label):
    """The first block of code with that label, so that a test runs what a reader would."""
    return re.search(rf"```{label}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def follow(page, label, server, **variables):
    steps = documented(page, label)
    command = f'cardgames() {{ {shlex.join([sys.executable, str(ROOT / "manage.py")])} "$@"; }}\n{steps}'
    subprocess.run(["bash", "-ec", command], cwd=server.folder, env=server.environment | variables, check=True)
