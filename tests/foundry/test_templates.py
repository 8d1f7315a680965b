"""A dnd5e spell's template becomes its area."""

from gridwarden.rules.model.board import Mark
from gridwarden.rules.model.events import MarkGone, MarkSeen
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

SAVE = {"cast": {"type": "save", "save": {"dc": {"formula": "99"}}}}
SPELLS = [
    {"_id": "web", "name": "Klebezeug", "type": "spell", "system": {"identifier": "web", "activities": SAVE}},
    {"_id": "blast", "name": "Fireball", "type": "spell", "system": {"activities": SAVE}},
]


async def table(evening, version, **keys):
    tokens = [token("Mara", actorLink=True), token("Orc", (5, 5)), token("Rat", (8, 5))]
    cast = [actor("Mara", {}, "Alice", items=SPELLS), actor("Orc"), actor("Rat")]
    system = "dnd5e 6.0.1" if version >= 14 else "dnd5e"
    keys |= {"ruleset": "dnd5e"}
    tabs = ("GM", "Alice", "Bob")
    return await evening([scene("A", tokens)], cast, keys, version=version, system=system, tabs=tabs)


async def place(game, spell, tab):
    """A square of two by two cells from 4,4, as dnd5e 5 and 6 flag it."""
    item = f"Actor.Mara.Item.{spell}"
    data = {"flags": {"dnd5e": {"item": item, "origin": f"{item}.Activity.cast"}}}
    if game.world.version >= 14:
        shapes = [{"type": "rectangle", "width": 200, "height": 200} | pixels((4, 4))]
        kind, look = "Region", {"name": f"Web [{tab}]", "shapes": shapes, "ownership": {f"user{tab}": 3}}
    else:
        kind, look = "MeasuredTemplate", {"t": "rect", "distance": 14.14, "direction": 45} | pixels((4, 4))
    await game.world.act("scene('A').createEmbeddedDocuments(arg[0], [arg[1]])", [kind, data | look], tab)


async def concentrate(game, active):
    await game.world.act("token('Mara').actor.toggleStatusEffect('concentrating', {active: arg})", active)


async def test_a_players_template_has_her_dc_and_ends_with_her_concentration(evening, version):
    game = await table(evening, version)
    await concentrate(game, True)
    await place(game, "web", "Bob")
    await place(game, "blast", "Alice")
    await place(game, "web", "Alice")
    await game.heard("Mara's template now counts as Web with DC 99, for as long as the caster concentrates")
    (area,) = game.table.game.areas.values()
    assert area.cells == {(4, 4), (4, 5), (5, 4), (5, 5)}

    await game.world.drag({"Rat": [pixels((5, 4))]})
    await game.logged("Rat is now restrained")
    assert not [line for line in game.log() if "Orc" in line]
    await concentrate(game, False)
    await until(lambda: not game.table.game.areas[area.id].armed)


async def test_the_gm_can_turn_players_templates_off(evening):
    game = await table(evening, 13, player_templates=False)
    await place(game, "web", "Alice")
    await place(game, "web", "GM")
    await game.heard("counts as Web with DC 99. ")
    assert len(game.table.game.areas) == 1


async def test_each_lasting_spell_can_be_a_template_and_deleting_it_leaves_concentration(evening):
    game = await table(evening, 13)
    await concentrate(game, True)
    await game.logged("now concentrating")
    for spell in sorted(game.table.adapter.vocabulary.spells):
        mark = Mark(spell, "A", spell, frozenset({(20, 20), (21, 20)}), caster="A.Mara", difficulty=14)
        game.table.report(MarkSeen(mark))
        assert "now counts as" in game.log()[-1]
        game.table.report(MarkGone(spell))
    assert not game.table.game.areas
    assert [each.name for each in game.table.game.tokens["A.Mara"].conditions] == ["concentrating"]
