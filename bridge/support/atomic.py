"""Replaces a file whole or not at all."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """Writes beside the file, then renames. It keeps its rights, and a new one is its owner's alone."""
    path = path.resolve()
    draft = path.with_name(path.name + ".new")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        _rename(draft, path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


def _rename(draft: Path, path: Path) -> None:
    # Windows replaces no file that `do` or a virus scanner has open.
    for _ in range(20):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)
