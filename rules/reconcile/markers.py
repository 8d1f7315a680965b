"""Tokens, regions and drawings that the GM named after a hazard."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from gridwarden.rules.mechanics import areas
from gridwarden.rules.model.board import Mark, Proposal
from gridwarden.rules.model.effects import QuestionChanged
from gridwarden.rules.model.state import Area
from gridwarden.rules.reconcile.differences import MAX_LISTED
from gridwarden.rules.reconcile.templates import template_seen
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import YES, offer
from gridwarden.rules.schema.pack import Pack, label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Joined, Part, text

_PREFIXES = ("Trap: ", "Falle: ", "Hazard: ", "Gefahr: ")


def marker_names(pack: Pack, hazard: str) -> tuple[str, ...]:
    """The names that leave no doubt that a marker is this hazard. An everyday word needs a prefix."""
    names, everyday = pack.names("hazards", hazard), set(map(fold, pack.hazards[hazard].everyday))
    plain = (name for name in names if fold(name) not in everyday)
    return (*plain, *(prefix + name for prefix in _PREFIXES for name in names))


def markers_seen(draft: Draft, marks: Sequence[Mark]) -> None:
    """Takes over all of a table's markers, and lists for the GM those that begin or cease to count."""
    ids, maps = {mark.id for mark in marks}, draft.game.maps
    gone = [area for area in draft.game.areas.values() if area.mark and area.id not in ids]
    for area in gone:
        draft.put_area(area.id, None, seen=True)
    new = [mark for mark in marks if _is_new(draft, mark)]
    for mark in marks:
        _take(draft, mark, is_fresh=False)
    _announce(draft, new)
    hazards = draft.pack.hazards
    named = (area for area in gone if not area.owner)
    doubtful = [a for a in named if a.map in maps and a.hazard in hazards and hazards[a.hazard].everyday]
    if doubtful:
        word = hazards[doubtful[0].hazard].everyday[0]
        draft.tell_gm(text("markers.dropped", markers=_listed(draft, doubtful), word=word))


def mark_seen(draft: Draft, mark: Mark) -> None:
    """Takes over one marker. A trap is announced, since nobody sees that it is one."""
    is_new, hazard = _is_new(draft, mark), draft.pack.hazards.get(mark.hazard)
    _take(draft, mark, is_fresh=True)
    if is_new and hazard and hazard.secret:
        _announce(draft, [mark])


def _is_new(draft: Draft, mark: Mark) -> bool:
    known = draft.game.areas.get(mark.id)
    is_known = known is not None and known.hazard == mark.hazard
    return bool(mark.cells) and mark.map in draft.game.maps and not (is_known or mark.caster or mark.proposal)


def _take(draft: Draft, mark: Mark, *, is_fresh: bool) -> None:
    known = draft.game.areas.get(mark.id)
    if not mark.cells:
        draft.put_area(mark.id, None, seen=True)
    elif mark.proposal and known and known.mark and known.mark.proposal == mark.proposal:
        draft.put_area(mark.id, evolve(known, cells=mark.cells, mark=mark), seen=True)
    elif mark.proposal:
        _propose(draft, mark, mark.proposal)
    elif mark.caster:
        template_seen(draft, mark, is_fresh=is_fresh)
    elif known is None or known.mark is None or evolve(known.mark, visible=mark.visible) != mark:
        draft.put_area(mark.id, Area(mark.id, mark.map, mark.hazard, mark.cells, mark=mark), seen=True)
    else:
        draft.put_area(mark.id, evolve(known, mark=mark), seen=True)


def _propose(draft: Draft, mark: Mark, proposal: Proposal) -> None:
    """It lies there disarmed until the GM has seen what was read."""
    area = Area(
        mark.id,
        mark.map,
        mark.hazard,
        mark.cells,
        options=proposal.options,
        name=proposal.name,
        armed=False,
        mark=mark,
    )
    try:
        areas.hazard_of(draft.pack, area)
    except Refused:
        area, proposal = evolve(area, options={}), evolve(proposal, unread=("effect",))
    draft.put_area(mark.id, area, seen=True)
    arming = {YES: (f'arm "#{mark.id}"',)}
    for question in [each for each in draft.game.questions.values() if each.commands == arming]:
        draft.emit(QuestionChanged(question.id, question, None))
    parts = Joined(tuple(text(f"markers.part.{each}") for each in proposal.unread))
    unread = text("markers.unread", parts=parts) if proposal.unread else ""
    offer(draft, text("markers.proposal", area=areas.describe(draft, area), unread=unread), arming)


def _announce(draft: Draft, marks: Sequence[Mark]) -> None:
    if marks:
        draft.tell_gm(text("markers.adopted", markers=_listed(draft, marks)))


def _listed(draft: Draft, marks: Sequence[Mark | Area]) -> Part:
    counts = Counter((draft.game.maps[each.map].name, each.hazard) for each in marks)
    entries: list[Part] = [
        text("markers.entry", count=count, hazard=label("hazards", hazard), map=map)
        for (map, hazard), count in sorted(counts.items())
    ]
    return Joined((*entries[:MAX_LISTED], "…" if len(entries) > MAX_LISTED else ""))
