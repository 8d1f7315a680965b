"""Which hazard a region, drawing or template stands for."""

from attrs import evolve

from gridwarden.adapters.contract import Vocabulary
from gridwarden.adapters.foundry.areas import cells_under
from gridwarden.adapters.foundry.geometry import Canvas
from gridwarden.adapters.foundry.wire import Marking
from gridwarden.rules.model.board import Mark


def mark_of(area: Marking, canvas: Canvas, vocabulary: Vocabulary, *, player_templates: bool) -> Mark | None:
    """Of what players make, only a spell's template can count. Raises `TooLargeError`."""
    spell = area.spell if player_templates or not area.by_player else None
    cast = next(filter(None, map(vocabulary.spell_named, spell.names if spell else ())), None)
    named = next(filter(None, map(vocabulary.hazard_named, () if area.by_player else area.names)), None)
    if not (hazard := cast or named) or not (cells := cells_under(area.shapes, canvas)):
        return None
    mark = Mark(area.id, area.scene, hazard, cells, not area.hidden, area.bottom, area.top, area.levels)
    return evolve(mark, caster=spell.caster, difficulty=spell.dc) if spell and cast else mark
