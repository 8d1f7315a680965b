"""What a table needs from us when we join it, for the first time or again."""

from collections.abc import Hashable, Iterable, Iterator

from attrs import evolve

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.writes import Draw, Erase
from gridwarden.bridge.config.configuration import TableConfig
from gridwarden.bridge.journal.records import Owed
from gridwarden.bridge.table.outbox import drawing
from gridwarden.rules.commands.naming import find_map
from gridwarden.rules.model.board import Condition
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import Campaign, PlacedEncounter
from gridwarden.rules.model.ruling import EncounterRead, History
from gridwarden.rules.model.state import Area
from gridwarden.rules.reconcile.past import tokens_away
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text


def remembered(game: Game, history: History, config: TableConfig) -> TableSeen | None:
    """The table as the journal has it, or else the opening scene of a built-in table."""
    if not game.maps:
        return config.opening
    shown = config.vocabulary().conditions.keys()
    # A campaign that is being loaded again needs them: only we know who was hidden by a rule.
    away = () if config.opening else tokens_away(game, history)
    tokens = tuple(
        evolve(token, conditions=tuple(map(Condition, sorted(shown & {c.name for c in token.conditions}))))
        for token in (*game.tokens.values(), *away)
    )
    marks = tuple(area.mark for area in game.areas.values() if area.mark)
    orders = {key: fight.order for key, fight in game.fights.items()}
    campaign = game.notes.get(Campaign)
    return TableSeen(campaign.id if campaign else "", tuple(game.maps.values()), tokens, marks, orders)


def redrawn(game: Game, pack: Pack, owed: Iterable[Owed]) -> Iterator[Draw | Erase]:
    """All our drawings, and the erasures that were never confirmed. Both are safe to send twice."""
    yield from (each.write.change for each in owed if isinstance(each.write.change, Erase))
    areas = (area for area in game.areas.values() if area.map in game.maps)
    yield from filter(None, (drawing(pack, area) for area in areas))


def encounters(game: Game, config: TableConfig) -> Iterator[EncounterRead | Notice]:
    """Places each listed encounter file, and takes away those that are no longer listed."""
    reads = []
    for encounter in config.encounters:
        try:
            reads.append(encounter.on(find_map(game, encounter.map)))
        except Refused as refusal:
            yield Notice(text("table.encounter-map", file=encounter.path.name, reason=refusal.reason))
    yield from _without_twins(game, reads)
    listed = {encounter.path.name for encounter in config.encounters}
    yield from (
        EncounterRead(note.name) for note in game.notes.each(PlacedEncounter) if note.name not in listed
    )


def _without_twins(game: Game, reads: list[EncounterRead]) -> Iterator[EncounterRead]:
    """A hazard that several files hold is placed by one of them, and passes to another when that one goes."""

    def design(area: Area) -> Hashable:
        return area.map, area.hazard, area.cells, area.effect, area.name, frozenset(area.options.items())

    placed = {id for note in game.notes.each(PlacedEncounter) for id in note.areas}
    claims = [
        (area.id in game.areas, area.id in placed, read.name, area) for read in reads for area in read.areas
    ]
    holders = {design(area): name for *_, name, area in sorted(claims, key=lambda claim: claim[:2])}
    for read in reads:
        yield evolve(read, areas=tuple(area for area in read.areas if holders[design(area)] == read.name))
