"""The folder that holds the SQLite file and the generated secret key."""

import os
import secrets
import tempfile
from functools import cache
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def create(folder: Path) -> None:
    """Make the folder if need be, and be sure that files can be written in it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ImproperlyConfigured(
            f"Cannot write in the data folder {folder} ({reason}). Set CARDGAMES_DATA_DIR to a folder of your own."
        ) from None


@cache
def secret_key(folder: Path) -> str:
    kept = folder / "secret-key"
    if not os.path.exists(kept):
        create(folder)
        # Two first starts must agree on one key, and a crash must not leave half of one.
        with FileLock(folder / "secret-key.lock"):
            if not kept.exists():
                with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                    draft.write(secrets.token_urlsafe(50))
                    draft.flush()
                    os.fsync(draft.fileno())
                os.replace(draft.name, kept)
    if not (key := kept.read_text().strip()):
        raise ImproperlyConfigured(f"{kept} is empty. Delete it to get a new key; everybody will have to log in again.")
    return key
