"""The folder that holds the SQLite file and the generated secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


def create(folder: Path) -> None:
    """Make the folder if need be, and raise OSError unless files can be written in it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


@cache
def secret_key(folder: Path) -> str:
    kept = folder / "secret-key"
    if not kept.exists():
        create(folder)
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking is atomic and never overwrites, so two first starts agree on one whole key.
            with suppress(FileExistsError):
                os.link(draft.name, kept)
    return kept.read_text().strip()
