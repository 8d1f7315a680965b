"""A journal's backup: one file that is whole, or no file."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.support.errors import Problem
from gridwarden.rules.text.sentences import text


def copy_journal(source: Path, target: Path, on_progress: Callable[[float], None]) -> int:
    """Returns the number of entries in the copy."""
    if target.exists():
        raise Problem(text("backup.exists", file=str(target)))
    draft = target.with_name(target.name + ".new")
    with closing(Journal(source, read_only=True)) as journal:
        journal.on_reading = lambda share: on_progress(share / 2)
        journal.verify()
        journal.on_reading = lambda share: on_progress((1 + share) / 2)
        try:
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.unlink(missing_ok=True)
            draft.touch(mode=0o600)
            journal.copy_to(draft)
            with closing(Journal(draft, read_only=True)) as copy:
                count = copy.last
            draft.replace(target)
        except (OSError, sqlite3.Error) as error:
            with suppress(OSError):
                draft.unlink()
            cause = getattr(error, "strerror", None) or str(error)
            raise Problem(text("backup.failed", file=str(target), cause=cause)) from None
    return count
