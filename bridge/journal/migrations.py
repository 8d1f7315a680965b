"""The ordered steps from each released format of the journal to the next.

A step works on one stored record at a time, as plain lists and dicts, and uses no class of ours, so that
later changes to the code cannot change what it does. It never adds or removes an entry or an effect,
since other records refer to those by number.
"""

from collections.abc import Callable
from typing import Any

from gridwarden.bridge.journal import format_2
from gridwarden.bridge.journal.codec import encode, unpack


def _to_format_3(record: Any) -> Any:
    """Format 3 only adds the tag `WallsChanged`, and a `place` that `DoorChanged` may lack."""
    return record


MIGRATIONS: tuple[Callable[[Any], Any], ...] = (format_2.upgrade, _to_format_3)
FORMAT = len(MIGRATIONS) + 1


def upgraded(body: bytes, format: int) -> bytes:
    """Returns a record of this format as the newest format has it."""
    if format == FORMAT:
        return body
    record = unpack(body)
    for migrate in MIGRATIONS[format - 1 :]:
        record = migrate(record)
    return encode(record)
