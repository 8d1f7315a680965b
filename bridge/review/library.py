"""The journals in a data folder, read beside a running daemon or without one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from gridwarden.bridge.journal import Journal
from gridwarden.bridge.phrases import catalogue
from gridwarden.bridge.problem import Problem
from gridwarden.bridge.review.formats import Wording, as_csv, as_json, as_markdown
from gridwarden.bridge.review.index import Evening, Index, Span, days, moment
from gridwarden.bridge.review.page import as_html
from gridwarden.bridge.review.record import Record, record_of
from gridwarden.bridge.review.scene import Json
from gridwarden.rules.reading import pick
from gridwarden.rules.text import text

MEDIA_TYPES = {"html": "text/html", "md": "text/markdown", "csv": "text/csv", "json": "application/json"}


Indexes = dict[tuple[Path, str], Index]
"""By journal and language."""


class Library:
    def __init__(
        self, journals: Mapping[str, Path], language: str, table: str = "", indexes: Indexes | None = None
    ) -> None:
        """With `table`, that one's journal alone. Whoever keeps `indexes` saves reading it all again."""
        chosen = table if table in journals else pick(table, journals)
        if table and chosen is None:
            raise Problem(text("review.no-table", name=table, tables=", ".join(journals) or "–"))
        self._journals = {chosen: journals[chosen]} if chosen else journals
        self._indexes = {} if indexes is None else indexes
        self.language = language
        self.on_reading: Callable[[float], None] = lambda share: None

    @contextmanager
    def _opened(self, path: Path) -> Iterator[Journal]:
        with closing(Journal(path, read_only=True)) as journal, journal.blamed():
            journal.on_reading = self.on_reading
            yield journal

    def evenings(self, search: str = "") -> list[tuple[str, Evening]]:
        """With their tables, the latest last."""
        found: list[tuple[str, Evening]] = []
        for table, path in self._journals.items():
            with self._opened(path) as journal:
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
        """`evening` is a number or a day. With neither it nor a fight, the latest evening."""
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
        with self._opened(self._journals[table]) as journal:
            game = self._indexes[self._journals[table], self.language].game_before(journal, span.first)
            return record_of(journal, game, table, span, audience, self.language)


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
