"""The journals in a data folder, read beside a running daemon or without one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import frozen

from gridwarden.bridge.journal.codec import decode, encode
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review.formats import Wording, as_csv, as_json, as_markdown
from gridwarden.bridge.review.index import Evening, Index, Span, days, moment
from gridwarden.bridge.review.page import as_html
from gridwarden.bridge.review.record import Record, record_of
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.model.effects import Effect
from gridwarden.rules.model.game import Game
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text

MEDIA_TYPES = {"html": "text/html", "md": "text/markdown", "csv": "text/csv", "json": "application/json"}


Indexes = dict[tuple[Path, str], Index]
"""By journal and language."""


@contextmanager
def _opened(path: Path, on_reading: Callable[[float], None]) -> Iterator[Journal]:
    with closing(Journal(path, read_only=True)) as journal, journal.blamed():
        journal.on_reading = on_reading
        yield journal


@frozen
class Excerpt:
    """An evening or a fight that was found in a journal. Another process can read it from this alone."""

    path: Path
    table: str
    language: str
    span: Span
    opening: bytes
    """The game before it, as effects. Encoded, so that the loop has only bytes to hand on."""

    def record(self, audience: str, on_reading: Callable[[float], None] = lambda share: None) -> Record:
        with _opened(self.path, on_reading) as journal:
            game = Game(decode(self.opening, tuple[Effect, ...]))
            return record_of(journal, game, self.table, self.span, audience, self.language)

    def exported(self, audience: str, format: str) -> bytes:
        return exported(self.record(audience), format)


class Library:
    def __init__(
        self, journals: Mapping[str, Path], language: str, table: str = "", indexes: Indexes | None = None
    ) -> None:
        """Reads all journals, or only that of `table`. Keeping `indexes` saves reading them again."""
        chosen = table if table in journals else pick(table, journals)
        if table and chosen is None:
            raise Problem(text("review.no-table", name=table, tables=", ".join(journals) or "–"))
        self._journals = {chosen: journals[chosen]} if chosen else journals
        self._indexes = {} if indexes is None else indexes
        self.language = language
        self.on_reading: Callable[[float], None] = lambda share: None

    def evenings(self, search: str = "") -> list[tuple[str, Evening]]:
        """The evenings with their tables' names, the latest last."""
        found: list[tuple[str, Evening]] = []
        for table, path in self._journals.items():
            with _opened(path, self.on_reading) as journal:
                # One that a damaged entry stops halfway is not kept.
                index = self._indexes.pop((path, self.language), None)
                same = index and index.journal_id == journal.id and index.last <= journal.last
                if not (index and same) or (search and not index.searchable):
                    index = Index(journal, self.language, searchable=bool(search))
                index.catch_up(journal)
                self._indexes[path, self.language] = index
                found += [(table, evening) for evening in index.evenings(journal, search)]
        return sorted(found, key=lambda each: each[1].ended)

    def listing(self, search: str = "") -> list[Json]:
        return [
            {
                "table": table,
                **_listed(evening),
                "rulings": evening.rulings,
                "fights": [
                    {**_listed(f), "map": f.map_name, "rounds": f.rounds, "fighters": [*f.fighters.values()]}
                    for f in evening.fights
                ],
            }
            for table, evening in self.evenings(search)
        ]

    def record(self, audience: str, evening: str = "", fight: int | None = None) -> Record:
        return self.excerpt(evening, fight).record(audience, self.on_reading)

    def excerpt(self, evening: str = "", fight: int | None = None) -> Excerpt:
        """Finds a fight, or an evening by its number or day, or else the latest evening."""
        found: list[tuple[str, Span]] = []
        for table, each in self.evenings():
            if fight is not None:
                found += [(table, one) for one in each.fights if one.number == fight]
            elif evening in ("", str(each.number), *days(each)):
                found.append((table, each))
        asked = evening or fight is not None
        if not found:
            raise Problem(text("review.not-found" if asked else "review.empty"))
        if asked and len(tables := {table for table, _ in found}) > 1:
            raise Problem(text("review.which-table", tables=", ".join(sorted(tables))))
        table, span = found[-1]
        path = self._journals[table]
        with _opened(path, self.on_reading) as journal:
            game = self._indexes[path, self.language].game_before(journal, span.first)
        return Excerpt(path, table, self.language, span, encode(tuple(game.as_effects())))


def _listed(span: Span) -> Json:
    started, ended = (moment(time).isoformat(timespec="seconds") for time in (span.started, span.ended))
    return {"number": span.number, "started": started, "ended": ended}


def exported(record: Record, format: str) -> bytes:
    say = Wording(catalogue(record.data["language"]))
    match format:
        case "html":
            content = as_html(record, say)
        case "md":
            content = as_markdown(record.data, say)
        case "csv":
            content = as_csv(record.data)
        case _:
            content = as_json(record.data)
    return content.encode("utf-8", "replace")
