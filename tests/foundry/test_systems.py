"""Each shipped stat map, and paths from the configuration, through the browser."""

import pytest

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.writes import Harm, SetCondition, SetStat
from gridwarden.rules.model.events import TokenSeen
from tests.foundry.host import vocabulary
from tests.foundry.world import actor, scene, token

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SKILLS = ("stealth", "perception", "investigation", "athletics", "acrobatics", "sleight")
FIFTH = (
    *(*ABILITIES, *SKILLS, *(f"save_{ability}" for ability in ABILITIES)),
    *("speed", "reach", "initiative_bonus", "passive_perception", "passive_investigation", "exhaustion"),
)


@pytest.fixture
def sheet(linked):
    async def link(system, data, words=None, **fields):
        actors = [actor("X", data, **fields)]
        return await linked([scene("A", [token("X")])], actors, system=system, words=words)

    return link


def hurt(before, amount, kind=""):
    return SetStat("A.X", "hp", before, max(before - amount, 0), Harm(amount, kind))


async def undo(host, landed):
    reversal = [SetStat("A.X", stat, after, before) for stat, (before, after) in landed.stats.items()]
    return [await host.answer(write) for write in host.start_writes(*reversal)]


async def test_dnd5e_gives_derived_values_and_only_those_that_the_rules_ask_for(sheet):
    data = {"abilities.dex": {"value": 16, "proficient": 1}, "abilities.wis.value": 8, "skills.prc.value": 1}
    host, _ = await sheet(
        "dnd5e", data | {"attributes.hp.tempmax": 5}, vocabulary(*FIFTH[1:]), type="character"
    )
    stats = host.tokens["X"].stats
    assert set(FIFTH) - set(stats) == {"str", "reach"}
    expected = {"hp": 10, "hp_max": 15, "ac": 13, "dex": 3, "save_dex": 5, "save_wis": -1, "stealth": 3}
    expected |= {"perception": 1, "passive_perception": 11, "initiative_bonus": 3, "speed": 30, "pc": True}
    assert {stat: stats[stat] for stat in expected} == expected


async def test_dnd5e_damage_meets_resistance_and_temporary_hit_points_and_is_undone_exactly(sheet):
    data = {"attributes.hp.temp": 3, "traits.dr.value": ["fire"], "traits.di.value": ["poison"]}
    host, world = await sheet("dnd5e", data, type="npc")
    landed = await host.write(hurt(10, 9, "fire"))
    assert landed.stats == {"hp": (10, 9), "hp_temp": (3, 0)}
    assert (await host.write(hurt(9, 30, "poison"))).stats == {"hp": (9, 9)}
    await undo(host, landed)
    assert [await world.value("X", f"attributes.hp.{part}") for part in ("value", "temp")] == [10, 3]
    assert (await host.write(hurt(10, 20, "psionic"))).stats == {"hp": (10, 0), "hp_temp": (3, 0)}
    assert await host.drain(world) == []


async def test_dnd5e_refuses_what_it_works_out_or_is_immune_to(sheet):
    words = vocabulary("speed", "mkp", "dex")
    host, world = await sheet("dnd5e", {"traits.ci.value": ["poisoned"]}, words, type="npc")
    changes = (
        SetStat("A.X", "ac", 10, 12),
        SetStat("A.X", "mkp", None, 2),
        SetCondition("A.X", "poisoned", True),
    )
    causes = [(await host.write(change)).cause.key.rpartition(".")[2] for change in changes]
    assert causes == ["derived", "no-place", "refused"]
    assert await world.read("token('X').actor.effects.size") == 0

    await host.write(SetCondition("A.X", "unconscious", True))
    (slowed,) = await host.drain(world)
    assert (slowed.token.stats["speed"], slowed.quiet) == (0, True)


async def test_a_party_token_is_no_creature(sheet):
    host, _ = await sheet("dnd5e", {}, type="group")
    assert host.tokens == {}


async def test_pf2e(sheet):
    data = {
        "attributes": {"ac.value": 18, "reach.base": 10, "weaknesses": [{"type": "fire", "value": 2}]},
        "saves.reflex.totalModifier": 7,
        "perception": {"totalModifier": 6, "dc": 16},
        "movement.speeds.land.value": 25,
    }
    host, world = await sheet("pf2e", data, vocabulary(*FIFTH), type="npc")
    await world.join("Alice", "Alice")
    assert host.tokens["X"].stats == {
        **{"hp": 10, "hp_max": 10, "hp_temp": 0, "ac": 18, "reach": 10, "speed": 25},
        **{"save_dex": 7, "perception": 6, "passive_perception": 16, "game_system": True},
    }
    assert (await host.write(hurt(10, 3, "fire"))).stats == {"hp": (10, 5)}
    assert (await host.write(hurt(5, 1))).stats == {"hp": (5, 4)}
    assert [len(await world.chat(tab, only_ours=False)) for tab in ("GM", "Alice")] == [2, 0]

    await host.write(SetCondition("A.X", "prone", True))
    assert await host.drain(world) == []
    await world.act("token('X').actor.toggleStatusEffect('prone', {active: false})")
    assert (await host.next(TokenSeen)).token.conditions == ()


async def test_wod5e_counts_wounds_up(sheet):
    data = {"health": {"max": 7, "superficial": 1}, "willpower.superficial": 2, "attributes.wits.value": 3}
    words = vocabulary("aggravated", "willpower", "willpower_max", "hunger", "wits", "potence")
    host, world = await sheet("wod5e", data | {"disciplines.potence.value": 2}, words)
    assert host.tokens["X"].stats == {
        **{"hp": 6, "hp_max": 7, "aggravated": 0, "willpower": 3, "willpower_max": 5},
        **{"hunger": 1, "wits": 3, "potence": 2},
    }

    async def wounds(*changes):
        for write in host.start_writes(*changes):
            await host.answer(write)
        return [await world.value("X", f"health.{kind}") for kind in ("superficial", "aggravated")]

    assert await wounds(SetStat("A.X", "aggravated", 0, 3), hurt(6, 3, "aggravated")) == [1, 3]
    assert await wounds(SetStat("A.X", "hp", 3, 6), SetStat("A.X", "aggravated", 3, 0)) == [1, 0]
    assert await wounds(hurt(6, 2), SetStat("A.X", "aggravated", 0, 2), hurt(4, 9)) == [5, 2]
    healed = await host.write(SetStat("A.X", "hp", 0, 6))
    assert healed.stats == {"hp": (0, 6), "aggravated": (2, 1)}
    await undo(host, healed)
    assert (await wounds(), await host.drain(world)) == ([5, 2], [])


async def test_wod5e_guesses_no_attributes_for_a_storytellers_character(sheet):
    host, _ = await sheet("wod5e", {"attributes.wits.value": 1}, vocabulary("wits"), type="spc")
    assert host.tokens["X"].stats == {"hp": 5, "hp_max": 5}


async def test_forbidden_lands_pools_shrink_with_strength(sheet):
    attributes = {"strength": {"value": 4, "max": 4}, "agility.value": 3, "empathy.value": 2}
    skills = {"melee": 2, "marksmanship": 1, "move": 0, "healing": 3, "manipulation": 1}
    data = {"attribute": attributes, "skill": {skill: {"value": value} for skill, value in skills.items()}}
    pools = {"fight": 6, "shoot": 4, "move": 3, "heal": 5, "manipulate": 3}
    host, world = await sheet("forbidden-lands", data, vocabulary(*pools))
    assert host.tokens["X"].stats == {"hp": 4, "hp_max": 4} | pools
    assert (await host.write(hurt(4, 3))).stats == {"hp": (4, 1)}
    assert [(each.token.stats["fight"], each.quiet) for each in await host.drain(world)] == [(3, True)]
    assert (await host.write(SetStat("A.X", "fight", 3, 9))).cause.key == "foundry.failed.derived"


async def test_worldbuilding_finds_attributes_by_any_of_their_names(sheet):
    data = {
        "attributes": {
            "rk.value": 15,
            "Waffen": {"Weapon.value": "small"},
            "Kraft.value": "+2",
            "str.value": 9,
        }
    }
    host, world = await sheet("worldbuilding", data, vocabulary("weapon", "str", str="kraft"))
    assert host.tokens["X"].stats == {"hp": 10, "hp_max": 10, "ac": 15, "weapon": "small", "str": 2}
    await host.write(SetStat("A.X", "str", 2, 3))
    assert await world.value("X", "attributes.Kraft.value") == "+3"


async def test_custom_system_builder_keeps_the_form_of_its_text(sheet):
    host, world = await sheet(
        "custom-system-builder", {"props": {"LP": "12/20", "RK": "1,5", "table": {"0": {}}}}
    )
    assert host.tokens["X"].stats == {"hp": 12, "hp_max": 20, "ac": 1.5}
    assert (await host.write(hurt(12, 5))).stats == {"hp": (12, 7)}
    assert await world.value("X", "props.LP") == "7/20"


@pytest.mark.parametrize("path", ["status.wounds", "status.wounds.value", " @system.status.wounds.value"])
async def test_any_other_system_needs_only_a_path(sheet, path):
    host, world = await sheet("homebrew", {"status.wounds": {"value": 8, "max": 9}}, vocabulary(hp=path))
    assert (host.tokens["X"].stats, host.all(Notice)) == ({"hp": 8, "hp_max": 9}, [])
    await host.write(hurt(8, 3))
    assert await world.value("X", "status.wounds.value") == 5


async def test_an_unknown_system_without_paths_is_named(sheet):
    host, _ = await sheet("homebrew", {"hp": 8})
    assert (host.tokens["X"].stats, [each.text.key for each in host.all(Notice)]) == (
        {},
        ["foundry.unknown-system"],
    )


async def test_health_mapped_elsewhere_bypasses_the_systems_damage_call(sheet):
    host, world = await sheet(
        "dnd5e", {"resources.primary": {"value": 6, "max": 8}}, vocabulary(hp="resources.primary")
    )
    assert (await host.write(hurt(6, 2))).stats == {"hp": (6, 4)}
    assert (host.tokens["X"].stats["hp_max"], await world.value("X", "attributes.hp.value")) == (8, 10)
