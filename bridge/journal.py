"""One table's journal: every ruling, and the writes that it owes, in one durable commit."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any
from uuid import uuid4

from attrs import field, frozen

from gridwarden.adapters.writes import Write
from gridwarden.bridge.codec import decode, encode
from gridwarden.bridge.problem import Problem
from gridwarden.rules.effects import Effect
from gridwarden.rules.game import Game
from gridwarden.rules.ruling import Policy, Ruling
from gridwarden.rules.text import text

FORMAT = 1
APPLICATION = 0x47524944  # "GRID"
SNAPSHOT_EVERY = 1000
PAGE = 64

_SCHEMA = f"""
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE rules (digest TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE entries (
    number INTEGER PRIMARY KEY, time REAL NOT NULL, rules TEXT NOT NULL,
    stands INTEGER NOT NULL, corrects INTEGER NOT NULL, undone_by INTEGER, body BLOB NOT NULL
);
CREATE INDEX standing ON entries (number) WHERE stands AND undone_by IS NULL;
CREATE INDEX corrections ON entries (corrects) WHERE corrects > 0;
CREATE INDEX undone ON entries (undone_by) WHERE undone_by IS NOT NULL;
CREATE TABLE outbox (place INTEGER PRIMARY KEY, state TEXT NOT NULL, body BLOB NOT NULL);
CREATE TABLE snapshots (number INTEGER PRIMARY KEY, body BLOB NOT NULL);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
"""


class WriteState(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    CONFIRMED = "confirmed"


@frozen
class Owed:
    """A write, with the effects that it puts on the table."""

    place: int
    ruling: int
    write: Write
    effects: tuple[Effect, ...] = ()


@frozen
class RulesInForce:
    digest: str
    name: str
    source: Mapping[str, Any]
    policy: Policy = Policy()
    phrases: Mapping[str, Mapping[str, str]] = field(factory=dict)


@frozen
class Entry:
    ruling: Ruling
    time: float
    rules: str
    undone_by: int | None


class Journal:
    """Without a path it lives in memory. Also the engine's `History`."""

    def __init__(self, path: Path | None = None, *, read_only: bool = False) -> None:
        self.path = path
        self._progress: dict[int, WriteState] = {}
        target = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rwc'}" if path else ":memory:"
        try:
            self._db = sqlite3.connect(target, uri=True, isolation_level=None)
        except sqlite3.Error as error:
            raise self._damaged(error) from None
        try:
            self._prepare(read_only)
            self.id: str = self._one("SELECT value FROM meta WHERE key = 'id'")
            self.last: int = self._one("SELECT coalesce(max(number), 0) FROM entries")
            self._snapshot_at: int = self._one("SELECT coalesce(max(number), 0) FROM snapshots")
        except (sqlite3.Error, Problem) as error:
            self._db.close()
            raise error if isinstance(error, Problem) else self._damaged(error) from None

    def _damaged(self, error: Exception) -> Problem:
        return Problem(text("journal.damaged", file=str(self.path), cause=str(error) or type(error).__name__))

    def _prepare(self, read_only: bool) -> None:
        """Nothing is written before the file is known to be ours."""
        is_new = not self._one("SELECT count(*) FROM sqlite_master")
        if not is_new and self._one("PRAGMA application_id") != APPLICATION:
            raise Problem(text("journal.foreign", file=str(self.path)))
        if self._one("PRAGMA user_version") > FORMAT:
            raise Problem(text("journal.newer", file=str(self.path)))
        if not read_only:
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            if is_new:
                self._db.executescript(
                    f"{_SCHEMA} INSERT INTO meta VALUES ('id', '{uuid4().hex[:12]}'); COMMIT;"
                )

    def _one(self, query: str, *args: object) -> Any:
        row = self._db.execute(query, args).fetchone()
        return row[0] if row else None

    def rebuild(self, *, from_start: bool = False) -> Game:
        """From recorded effects; no rule runs."""
        start = 0 if from_start else self._snapshot_at
        try:
            snapshot = self._one("SELECT body FROM snapshots WHERE number = ?", start)
            game = Game(decode(snapshot, tuple[Effect, ...]) if snapshot else ())
            for entry in self.entries(after=start):
                for effect in entry.ruling.effects:
                    game.apply(effect)
        except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
            raise self._damaged(error) from None
        return game

    def record(self, ruling: Ruling, time: float, rules: str, owed: Sequence[Owed] = ()) -> None:
        row = (ruling.number, time, rules, ruling.stands, ruling.corrects, encode(ruling))
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, NULL, ?)", row)
            for number in ruling.undoes:
                # Taking back an amendment lets the ruling that it replaced stand again.
                self._db.execute("UPDATE entries SET undone_by = NULL WHERE undone_by = ?", (number,))
                self._db.execute("UPDATE entries SET undone_by = ? WHERE number = ?", (ruling.number, number))
            self._write_progress()
            rows = [(each.place, WriteState.PENDING, encode(each)) for each in owed]
            self._db.executemany("INSERT INTO outbox VALUES (?, ?, ?)", rows)
        self._progress.clear()
        self.last = ruling.number

    def advance(self, places: Iterable[int], state: WriteState) -> None:
        """It rides on the next commit. If that never comes, the table itself shows what landed."""
        self._progress.update(dict.fromkeys(places, state))

    def _write_progress(self) -> None:
        for place, state in self._progress.items():
            if state is WriteState.CONFIRMED:
                self._db.execute("DELETE FROM outbox WHERE place = ?", (place,))
            else:
                self._db.execute("UPDATE outbox SET state = ? WHERE place = ?", (state, place))

    def tidy(self, game: Game, *, closing: bool = False) -> None:
        """For a quiet moment: note what has landed, and bound the time to start."""
        due = self.last - self._snapshot_at >= (1 if closing else SNAPSHOT_EVERY)
        if not due and not self._progress:
            return
        with self._db:
            self._db.execute("BEGIN")
            self._write_progress()
            if due:
                body = encode(tuple(game.as_effects()), tuple[Effect, ...])
                self._db.execute("DELETE FROM snapshots")
                self._db.execute("INSERT INTO snapshots VALUES (?, ?)", (self.last, body))
        self._progress.clear()
        self._snapshot_at = self.last if due else self._snapshot_at

    def owed(self) -> list[Owed]:
        return [decode(body, Owed) for (body,) in self._db.execute("SELECT body FROM outbox ORDER BY place")]

    def keep_rules(self, rules: RulesInForce) -> None:
        self._db.execute("INSERT OR IGNORE INTO rules VALUES (?, ?)", (rules.digest, encode(rules)))

    def rules(self, digest: str) -> RulesInForce:
        return decode(self._one("SELECT body FROM rules WHERE digest = ?", digest), RulesInForce)

    def entries(self, after: int = 0) -> Iterator[Entry]:
        """Oldest first."""
        query = "SELECT body, time, rules, undone_by FROM entries WHERE number > ? ORDER BY number LIMIT ?"
        while rows := self._db.execute(query, (after, PAGE)).fetchall():
            for body, time, rules, undone_by in rows:
                ruling = decode(body, Ruling)
                after = ruling.number
                yield Entry(ruling, time, rules, undone_by)

    def _newest_first(self, condition: str, *args: object) -> Iterator[Ruling]:
        # In pages, since a cursor that is left open would hold up the next commit.
        query = (
            f"SELECT number, body FROM entries WHERE number < ? AND {condition} ORDER BY number DESC LIMIT ?"
        )
        before = self.last + 1
        while rows := self._db.execute(query, (before, *args, PAGE)).fetchall():
            yield from (decode(body, Ruling) for _, body in rows)
            before = rows[-1][0]

    def entry(self, number: int) -> Ruling | None:
        return next(self._newest_first("number = ?", number), None)

    def recent(self) -> Iterator[Ruling]:
        return self._newest_first("1")

    def standing(self, after: int = 0) -> Iterator[Ruling]:
        return self._newest_first("stands AND undone_by IS NULL AND number > ?", after)

    def corrections(self, number: int) -> Iterator[Ruling]:
        return self._newest_first("corrects > 0 AND corrects = ?", number)

    def is_undone(self, number: int) -> bool:
        return self._one("SELECT undone_by FROM entries WHERE number = ?", number) is not None

    def close(self) -> None:
        self._db.close()
