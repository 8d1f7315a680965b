"""The journals in a data folder, read beside a running daemon or without one."""

from collections.abc import Mapping
from pathlib import Path

from gridwarden.bridge.review.campaign import Campaign
from gridwarden.bridge.review.excerpt import Excerpt, Progress, opened, unwatched
from gridwarden.bridge.review.formats import Wording
from gridwarden.bridge.review.index import index_of
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.review.search import Query, days
from gridwarden.bridge.review.spans import Evening, Span, moment
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text

MEDIA_TYPES = {"html": "text/html", "md": "text/markdown", "csv": "text/csv", "json": "application/json"}


class Library:
    """Lists and finds evenings and fights, in all journals or only in that of `table`."""

    def __init__(
        self,
        journals: Mapping[str, Path],
        language: str,
        table: str = "",
        own_languages: Mapping[str, str] | None = None,
    ) -> None:
        """A table in `own_languages` is searched and exported in that one."""
        chosen = table if table in journals else pick(table, journals)
        if table and chosen is None:
            raise Problem(text("review.no-table", name=table, tables=", ".join(journals) or "–"))
        self._journals = {chosen: journals[chosen]} if chosen else journals
        self._languages = {name: (own_languages or {}).get(name, language) for name in self._journals}
        self.language = self._languages[chosen] if chosen else language
        self.on_reading: Progress = unwatched

    def evenings(self, search: str = "") -> list[tuple[str, Evening]]:
        """The evenings with their tables' names, the latest last."""
        found: list[tuple[str, Evening]] = []
        for table, path in self._journals.items():
            with opened(path, self.on_reading) as journal, index_of(journal) as index:
                found += [(table, each) for each in index.evenings(Query.of(search, self._languages[table]))]
        return sorted(found, key=lambda each: each[1].ended)

    def listing(self, search: str = "") -> list[Json]:
        say = Wording(catalogue(self.language))
        return [
            {
                "table": table,
                **_listed(evening),
                "day": say.long_day(moment(evening.started).isoformat()),
                "rulings": evening.rulings,
                "fights": [
                    {**_listed(f), "map": f.map_name, "rounds": f.rounds, "fighters": [*f.fighters.values()]}
                    for f in evening.fights
                ],
            }
            for table, evening in self.evenings(search)
        ]

    def excerpt(
        self, evening: str = "", fight: int | None = None, *, pictures: bool | None = None
    ) -> Excerpt:
        """Finds a fight, or an evening by its number or day, or else the latest evening."""
        found: list[tuple[str, Span]] = []
        for table, each in self.evenings():
            if fight is not None:
                found += [(table, one) for one in each.fights if one.number == fight]
            elif not evening or evening in (str(each.number), *days(each)):
                found.append((table, each))
        asked = evening or fight is not None
        if not found:
            raise Problem(text("review.not-found" if asked else "review.empty"))
        if asked and len(tables := {table for table, _ in found}) > 1:
            raise Problem(text("review.which-table", tables=", ".join(sorted(tables))))
        table, span = found[-1]
        return Excerpt(self._journals[table], table, self._languages[table], span, pictures)

    def campaign(self) -> Campaign:
        """All evenings of the table that was played last."""
        evenings = self.evenings()
        if not evenings:
            raise Problem(text("review.empty"))
        table, latest = evenings[-1]
        return Campaign(self._journals[table], table, self._languages[table], latest.last)


def _listed(span: Span) -> Json:
    started, ended = (moment(time).isoformat(timespec="seconds") for time in (span.started, span.ended))
    return {
        "number": span.number,
        "started": started,
        "ended": ended,
        "first_entry": span.first,
        "title": span.caption.title,
        "notes": span.caption.notes,
        "notes_shared": span.caption.shared,
    }
