"""One evening or fight, and its export."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import frozen

from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review.embedding import NO_PICTURES, embedded
from gridwarden.bridge.review.formats import Wording, as_csv, as_json, as_markdown
from gridwarden.bridge.review.gallery import Gallery
from gridwarden.bridge.review.index import index_of
from gridwarden.bridge.review.page import as_html
from gridwarden.bridge.review.record import GM, Record, record_of
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.review.spans import Span
from gridwarden.bridge.support.phrases import catalogue

Progress = Callable[[float], None]
"""Told how far a long reading has come."""


def unwatched(share: float) -> None:
    """For a reading whose progress nobody watches."""


@contextmanager
def opened(path: Path, on_reading: Progress = unwatched) -> Iterator[Journal]:
    """A journal, for reading only."""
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
    pictures: bool | None = None
    """Whether the replay shows the map's picture. None leaves it out of the players' copy only."""

    @property
    def size(self) -> int:
        return self.span.last - self.span.first

    def has_pictures(self, audience: str) -> bool:
        return audience == GM if self.pictures is None else self.pictures

    def record(self, audience: str, on_reading: Progress = unwatched) -> Record:
        with opened(self.path, on_reading) as journal:
            with index_of(journal) as index:
                game = index.game_before(self.span.first)
            return record_of(journal, game, self.table, self.span, audience, self.language)

    def exported(self, audience: str, format: str, on_reading: Progress = unwatched) -> bytes:
        record = self.record(audience, on_reading)
        pictured = format == "html" and self.has_pictures(audience)
        return exported(
            record, format, embedded(Gallery(self.path), record.aliases) if pictured else NO_PICTURES
        )


def exported(record: Record, format: str, pictures: Json = NO_PICTURES) -> bytes:
    say = Wording(catalogue(record.data["language"]))
    match format:
        case "html":
            content = as_html(record, say, pictures)
        case "md":
            content = as_markdown(record.data, say)
        case "csv":
            content = as_csv(record.data)
        case _:
            content = as_json(record.data)
    return content.encode("utf-8", "replace")
