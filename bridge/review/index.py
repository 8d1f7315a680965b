"""A journal's evenings and fights, kept in a file of their own, so that each entry is read only once.

It holds nothing that the journal does not, and is made anew if it is missing, damaged or out of step.
"""

import json
import sqlite3
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path

from attrs import evolve
from cattrs.preconf.json import make_converter

from gridwarden.bridge.journal.codec import decode, encode
from gridwarden.bridge.journal.migrations import FORMAT
from gridwarden.bridge.journal.records import Caption
from gridwarden.bridge.journal.store import Entry, Journal
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.review.search import EntryWords, Query
from gridwarden.bridge.review.spans import Evening, Finder, Span
from gridwarden.bridge.support.errors import Problem
from gridwarden.rules.model.effects import Effect
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import Ruling

VERSION = 3
"""Raise this when anything that is kept here changes its form or meaning."""
WAIT_FOR_OTHERS = 60.0
AT_STOP = 2.0
"""Seconds that a stopping daemon spends on each table's index."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (stamp TEXT, last INTEGER, time REAL, game BLOB, running TEXT);
CREATE TABLE IF NOT EXISTS evenings (first INTEGER PRIMARY KEY, body TEXT);
CREATE TABLE IF NOT EXISTS openings (first INTEGER PRIMARY KEY, game BLOB);
CREATE TABLE IF NOT EXISTS words (span TEXT, language TEXT, words TEXT, PRIMARY KEY (span, language));
CREATE TABLE IF NOT EXISTS summaries (name TEXT PRIMARY KEY, last INTEGER, body TEXT);
"""
_TABLES = ("state", "evenings", "openings", "words", "summaries")
_converter = make_converter()


def _packed(game: Game) -> bytes:
    return zlib.compress(encode(tuple(game.as_effects())), 1)


def _unpacked(body: bytes) -> Game:
    return Game(decode(zlib.decompress(body), tuple[Effect, ...]))


def _name_of(span: Span) -> str:
    return f"{span.kind} {span.first}"


class Index:
    """Without a file it lives in memory."""

    def __init__(self, journal: Journal, file: Path | None = None) -> None:
        self._journal, self._stamp = journal, f"{journal.id} {FORMAT} {VERSION}"
        self._db = sqlite3.connect(file or ":memory:", timeout=WAIT_FOR_OTHERS)

    def close(self) -> None:
        self._db.close()

    def catch_up(self, until: float | None = None) -> None:
        """Reads the entries that are new, or as many as there is time for by the steady clock."""
        self._db.executescript(_SCHEMA)
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            last = self._last_read()
            if last < self._journal.last:
                entries = self._journal.entries(after=last)
                self._read(takewhile(lambda _: until is None or time.monotonic() < until, entries))

    def _last_read(self) -> int:
        """Starts over if the journal is another by now, as after going back to a backup."""
        state = self._db.execute("SELECT stamp, last, time FROM state").fetchone()
        if state and (state[0], state[2]) == (self._stamp, self._journal.time_of(state[1])):
            return int(state[1])
        for table in _TABLES:
            self._db.execute(f"DELETE FROM {table}")
        return 0

    def _read(self, entries: Iterator[Entry]) -> None:
        finder, entry_words = self._finder(), EntryWords(self._journal)
        words: dict[tuple[str, str], set[str]] = defaultdict(set)
        for entry in entries:
            if finder is None or finder.is_over_before(entry):
                game = finder.game if finder else Game()
                if finder:
                    self._keep(finder.evening, words)
                finder = Finder(game, Evening(entry.ruling.number, entry.time))
                self._db.execute("INSERT INTO openings VALUES (?, ?)", (entry.ruling.number, _packed(game)))
            spans = finder.take(entry)
            for language, found in entry_words.of(entry, finder.game).items():
                for span in spans:
                    words[_name_of(span), language] |= found
            if min(self._revised_by(entry.ruling), default=entry.ruling.number) < finder.evening.first:
                self._db.execute("DELETE FROM summaries")
        if finder:
            evening = finder.evening
            self._keep(evening, words)
            running = json.dumps({key: evening.fights.index(span) for key, span in finder.running.items()})
            state = (self._stamp, evening.last, evening.ended, _packed(finder.game), running)
            self._db.execute("DELETE FROM state")
            self._db.execute("INSERT INTO state VALUES (?, ?, ?, ?, ?)", state)

    def _revised_by(self, ruling: Ruling) -> Iterator[int]:
        """The earlier entries that count otherwise now."""
        yield from filter(None, (ruling.corrects, *ruling.undoes))
        for earlier in filter(None, map(self._journal.entry, ruling.undoes)):
            yield from earlier.undoes

    def _finder(self) -> Finder | None:
        """Goes on where the last reading stopped."""
        state = self._db.execute("SELECT game, running FROM state").fetchone()
        if state is None:
            return None
        (body,) = self._db.execute("SELECT body FROM evenings ORDER BY first DESC LIMIT 1").fetchone()
        evening = _converter.loads(body, Evening)
        running = {key: evening.fights[place] for key, place in json.loads(state[1]).items()}
        return Finder(_unpacked(state[0]), evening, running)

    def _keep(self, evening: Evening, words: dict[tuple[str, str], set[str]]) -> None:
        """Stores an evening, and moves the words that were gathered into the file."""
        self._db.execute(
            "INSERT OR REPLACE INTO evenings VALUES (?, ?)", (evening.first, _converter.dumps(evening))
        )
        for key, found in words.items():
            (earlier,) = self._db.execute(
                "SELECT coalesce(max(words), '') FROM words WHERE span = ? AND language = ?", key
            ).fetchone()
            joined = " ".join(found.union(earlier.split()))
            self._db.execute("INSERT OR REPLACE INTO words VALUES (?, ?, ?)", (*key, joined))
        words.clear()

    def evenings(self, query: Query | None = None) -> list[Evening]:
        """The evenings, oldest first. Mere joining makes no evening or fight, nor does a start taken back."""
        captions, numbers, found = self._journal.captions(), count(1), []
        rows = self._db.execute("SELECT body FROM evenings ORDER BY first").fetchall()
        played = (evening for (body,) in rows if (evening := _converter.loads(body, Evening)).played)
        for number, evening in enumerate(played, start=1):
            evening.number = number
            evening.fights = [
                fight
                for fight in evening.fights
                if (fight.played or (fight.kind, fight.first) in captions)
                and not self._journal.is_undone(fight.first)
            ]
            for fight in evening.fights:
                fight.number = next(numbers)
            for span in (evening, *evening.fights):
                span.caption = captions.get((span.kind, span.first), Caption())
            found.append(evening)
        return list(self._matching(found, query)) if query and query.parts else found

    def _matching(self, evenings: list[Evening], query: Query) -> Iterator[Evening]:
        select = "SELECT span FROM words WHERE language = ? AND instr(words, ?)"
        holders = {
            part: {span for (span,) in self._db.execute(select, (query.language, part))}
            for part in query.parts
        }

        def matches(span: Span, shown: list[Span]) -> bool:
            heading = query.heading_words(shown)
            return all(_name_of(span) in spans or part in heading for part, spans in holders.items())

        for evening in evenings:
            if matches(evening, [evening, *evening.fights]):
                yield evolve(
                    evening, fights=[each for each in evening.fights if matches(each, [evening, each])]
                )

    def game_before(self, number: int) -> Game:
        """The game before this entry, rebuilt from the start of its evening."""
        select = "SELECT first, game FROM openings WHERE first <= ? ORDER BY first DESC LIMIT 1"
        first, body = self._db.execute(select, (number,)).fetchone()
        game = _unpacked(body)
        for entry in takewhile(
            lambda each: each.ruling.number < number, self._journal.entries(after=first - 1)
        ):
            for effect in entry.ruling.effects:
                game.apply(effect)
        return game

    def summary(self, evening: Evening, variant: str) -> Json | None:
        """What `keep_summary` was given, unless the evening has gone on or counts otherwise since."""
        select = "SELECT body FROM summaries WHERE name = ? AND last = ?"
        row = self._db.execute(select, (f"{evening.first} {variant}", evening.last)).fetchone()
        return dict(json.loads(row[0])) if row else None

    def keep_summary(self, evening: Evening, variant: str, summary: Json) -> None:
        row = (f"{evening.first} {variant}", evening.last, json.dumps(summary))
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)", row)


def _stored_index(journal: Journal, file: Path, until: float | None) -> Index:
    file.parent.mkdir(mode=0o700, exist_ok=True)
    file.touch(mode=0o600)
    index = Index(journal, file)
    try:
        index.catch_up(until)
    except BaseException:
        index.close()
        raise
    return index


@contextmanager
def index_of(journal: Journal, until: float | None = None) -> Iterator[Index]:
    """A journal's index, up to date. Where its file cannot be used, this one reading does without."""
    assert journal.path is not None
    file = journal.path.parent / "index" / journal.path.name
    try:
        index = _stored_index(journal, file, until)
    except (OSError, sqlite3.Error, zlib.error, ValueError):
        with suppress(OSError):
            file.unlink()
        index = Index(journal)
        index.catch_up(until)
    with closing(index):
        yield index


def bring_up_to_date(path: Path) -> None:
    """For the end of an evening, so that the next look at the log need not read it. A fault can wait."""
    until = time.monotonic() + AT_STOP
    with (
        suppress(Problem, sqlite3.Error),
        closing(Journal(path, read_only=True)) as journal,
        index_of(journal, until),
    ):
        pass
