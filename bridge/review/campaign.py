"""All evenings of one table, and their export."""

from pathlib import Path

from attrs import frozen

from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review import campaign_formats
from gridwarden.bridge.review.characters import characters
from gridwarden.bridge.review.excerpt import Progress, opened, unwatched
from gridwarden.bridge.review.formats import Wording, as_json
from gridwarden.bridge.review.highlights import Kind
from gridwarden.bridge.review.index import Index, index_of
from gridwarden.bridge.review.record import FORMAT, caption_of, record_of
from gridwarden.bridge.review.rulebook import Rulebooks
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.review.spans import Evening
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.model.board import PARTY


@frozen
class Campaign:
    """Another process can read it from this alone."""

    path: Path
    table: str
    language: str
    size: int
    """How many entries it has."""

    def data(self, audience: str, on_reading: Progress = unwatched) -> Json:
        """The JSON export. It is made of the evenings' own records, and so holds no more than those."""
        summaries: list[Json] = []
        with opened(self.path) as journal, index_of(journal) as index:
            evenings, books = index.evenings(), Rulebooks(journal, self.language)
            for evening in evenings:
                on_reading(len(summaries) / len(evenings))
                summary = self._summary(journal, index, books, evening, audience)
                summaries.append(summary | {"number": evening.number, **caption_of(evening, audience)})
        listed = ("number", "title", "notes", "started", "ended", "fights")
        return {
            "format": FORMAT,
            "table": self.table,
            "audience": audience,
            "language": self.language,
            "campaign": True,
            "started": summaries[0]["started"],
            "ended": summaries[-1]["ended"],
            "evenings": [{key: each[key] for key in listed} for each in summaries],
            "highlights": [
                each["highlight"] | {"evening": each["number"]} for each in summaries if each["highlight"]
            ],
            "totals": characters((each["number"], each["totals"]) for each in summaries),
        }

    def _summary(
        self, journal: Journal, index: Index, books: Rulebooks, evening: Evening, audience: str
    ) -> Json:
        variant = f"{audience} {self.language}"
        if summary := index.summary(evening, variant):
            return summary
        game = index.game_before(evening.first)
        record = record_of(journal, game, self.table, evening, audience, self.language, books)
        data, identities = record.data, record.identities
        summary = {
            "started": data["started"],
            "ended": data["ended"],
            "fights": len(data["fights"]),
            "highlight": min(data["highlights"], key=lambda each: [*Kind].index(each["kind"]), default=None),
            "totals": [
                total | {"identity": identities[total["token"]]}
                for total in data["totals"]
                if total["side"] == PARTY and total["token"] in identities
            ],
        }
        index.keep_summary(evening, variant, summary)
        return summary

    def exported(self, audience: str, format: str, on_reading: Progress = unwatched) -> bytes:
        data, say = self.data(audience, on_reading), Wording(catalogue(self.language))
        match format:
            case "html":
                content = campaign_formats.as_html(data, say)
            case "md":
                content = campaign_formats.as_markdown(data, say)
            case "csv":
                content = campaign_formats.as_csv(data)
            case _:
                content = as_json(data)
        return content.encode("utf-8", "replace")
