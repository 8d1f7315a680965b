"""What hazards do to the dungeon once they have gone off, and how one sets off the next."""

from attrs import define, field

from gridwarden.rules.mechanics import hazards, strikes
from gridwarden.rules.mechanics.areas import as_sentence, hazard_of, name_of
from gridwarden.rules.mechanics.dungeon import abilities, creatures, doors, finding, laying
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model.board import Deed
from gridwarden.rules.model.effects import Sounded
from gridwarden.rules.model.notes import Paused
from gridwarden.rules.model.state import Area, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import text

MAX_LINKS = 200
"""How many hazards may act on the dungeon, or move a creature, in one ruling."""
KINDS = (TaskKind.DEEDS, TaskKind.FIRE, TaskKind.CARRY)


@define
class Chain:
    """The tasks of these `KINDS` in one ruling."""

    draft: Draft
    _links: int = 0
    _fired: set[tuple[str, str]] = field(factory=set)
    """Each hazard that was fired, with the one that began its chain."""

    def run(self, task: Task) -> None:
        draft, area = self.draft, task.area
        assert area is not None
        self._links += 1
        if self._links == MAX_LINKS + 1:
            draft.tell_gm(text("dungeon.chain-too-long", limit=MAX_LINKS))
        link = area.id, next(iter(task.args), area.id)
        if self._links > MAX_LINKS or (task.kind is TaskKind.FIRE and link in self._fired):
            return
        if task.kind is TaskKind.FIRE:
            self._fired.add(link)
        rule = {TaskKind.DEEDS: _deeds, TaskKind.FIRE: hazards.fire, TaskKind.CARRY: creatures.carry}[
            task.kind
        ]
        what = label("hazards", area.hazard)
        if task.actor in draft.game.tokens:
            what = text("hazard.contact", who=draft.who(task.actor), hazard=what)
        or_tell_gm(draft, what, rule, draft, task)


def _deeds(draft: Draft, task: Task) -> None:
    """Each deed stands alone, so that a door that is missing does not call off the ambush."""
    area = task.area
    assert area is not None
    hazard, what = hazard_of(draft.pack, area), text("dungeon.deed-of", area=name_of(area))
    if hazard.tell:
        draft.tell_gm(as_sentence(hazard.tell))
    for turn in doors.Turn:
        for cell in sorted(getattr(hazard, turn)):
            or_tell_gm(draft, what, doors.work, draft, area.map, cell, turn)
    with strikes.hushed(draft, hazard):
        for name in hazard.reveals:
            or_tell_gm(draft, what, _reveal, draft, area, name)
        for name in hazard.spawns:
            or_tell_gm(draft, what, _spawn, draft, task, area, name)
    for names, armed in ((hazard.disarms, False), (hazard.arms, True)):
        for name in names:
            or_tell_gm(draft, what, switch, draft, area.map, name, armed)
    for name in hazard.fires:
        or_tell_gm(draft, what, set_off, draft, area.map, name, (*task.args, area.id))
    # That the table cannot was said when it was placed, and there is nothing to settle by hand.
    if hazard.sound and abilities.can(draft, Deed.SOUND):
        play(draft, area.map, hazard.sound)
    if hazard.pause:
        pause(draft)


def _reveal(draft: Draft, area: Area, name: str) -> None:
    creatures.reveal(draft, finding.tokens_called(draft.game, area.map, name))


def _spawn(draft: Draft, task: Task, area: Area, name: str) -> None:
    found = finding.tokens_called(draft.game, area.map, name)
    # The one that it was made from may wait on another map, while its copies stand here.
    found += (
        token for token in draft.game.tokens.values() if not token.visible and fold(token.name) == fold(name)
    )
    creatures.spawn(draft, found, area.map, min(area.effect or task.cells or [found[0].at]))


def switch(draft: Draft, map: str, name: str, armed: bool) -> None:
    """Arms or disarms the hazards of this name."""
    for area in finding.areas_called(draft, map, name):
        draft.tell_gm(text("dungeon.armed" if armed else "dungeon.disarmed", area=name_of(area)))
        laying.set_armed(draft, draft.game.areas.get(area.id, area), armed=armed)


def set_off(draft: Draft, map: str, name: str, chain: tuple[str, ...]) -> None:
    """Has the hazards of this name go off next, but for those that led here."""
    found = (area for area in finding.areas_called(draft, map, name) if area.id not in chain)
    draft.later.extend(hazards.firing(area, str(draft.number), chain) for area in found)


def play(draft: Draft, map: str, sound: str) -> None:
    abilities.need(draft, Deed.SOUND)
    draft.emit(Sounded(map, "", sound))


def pause(draft: Draft) -> None:
    if not draft.game.paused:
        draft.note(Paused())
        draft.tell_gm(text("dungeon.paused"))
