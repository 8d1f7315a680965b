"""Players' own saves, edges in the real attack roll, and the log of what the game system rolled."""

import json

import pytest

from gridwarden.rules.text.catalogue import Reader
from tests.foundry.test_self_test import run_self_test
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

HP = "attributes.hp.value"
DND5E = [(12, "dnd5e"), (13, "dnd5e"), (14, "dnd5e 6.0.1")]
SWORD = "token('Mara').actor.items.get('sword').system.activities.getByType('attack')[0]"
LAST = "game.messages.contents.findLast((each) => each.rolls.length)"


@pytest.fixture
def fight(evening):
    async def begin(version, system, table=None, **rest):
        sword = {"_id": "sword", "name": "Longsword", "type": "weapon", "system": {"parts": [5, 2]}}
        tokens = [token("Mara", actorLink=True), token("Ben", (2, 0), actorLink=True), token("Orc", (1, 0))]
        cast = [
            actor("Mara", {}, "Alice", items=[sword]),
            actor("Ben", {}, "Bob"),
            actor("Orc", {"attributes.hp": {"value": 30, "max": 30}}, type="npc"),
        ]
        scenes, keys = [scene("A", tokens, tokenVision=False)], {"ruleset": "dnd5e"} | (table or {})
        game = await evening(scenes, cast, keys, version=version, system=system, tabs=("GM", "Alice"), **rest)
        await game.offered("Alice")
        return game

    return begin


async def dialog(game):
    return await until(
        lambda: game.world.read("client.dialogs[0] && {...client.dialogs[0], close: 0}", tab="Alice")
    )


async def close_dialog(game, *faces):
    """With faces she rolls them, and without she gives up."""
    await dialog(game)
    await game.world.act("(client.dice = arg, client.dialogs.shift().close(arg.length > 0))", faces, "Alice")


@pytest.mark.parametrize(("version", "system"), [*DND5E, (13, "pf2e")])
async def test_a_player_rolls_her_own_save_and_nobody_waits_for_her(fight, version, system):
    game = await fight(version, system)
    for row in (1, 2, 3):
        game.do(f"trap 0,{row} damage=4 save=dex cl=15 on_save=half")
    game.do("modify Mara advantage")
    await game.world.drag({"Mara": [pixels((0, 1))]}, "Alice")
    assert "target" not in await dialog(game)
    game.do("damage Orc 1")
    await game.until("Orc", HP, 29)
    await close_dialog(game, 2, 19)
    await game.until("Mara", HP, 8)
    await game.heard("makes the Dexterity save: own roll, needing 15", "Alice")
    answered = next(each.task for each in game.table.journal.recent() if each.task and each.task.answers)
    assert [*answered.answers.values()] == ["23 19" if system == "pf2e" else "19 19"]
    game.do("amend -10")
    await game.until("Mara", HP, 6)

    if system == "pf2e":
        await game.world.act("token('Mara').actor.update({'system.saves.reflex.totalModifier': 4})")
    await game.world.drag({"Mara": [pixels((0, 2))]}, "Alice")
    await close_dialog(game)
    await until(lambda: sum("D20" in line for line in game.log()), 1)
    await game.world.drag({"Mara": [pixels((0, 3))]}, "Alice")
    await dialog(game)
    await game.world.leave("Alice")
    await until(lambda: sum("D20" in line for line in game.log()), 2)
    assert not game.table.game.questions


async def test_a_natural_20_on_a_pf2e_sheet_raises_the_degree(fight):
    game = await fight(13, "pf2e", {"ruleset": "pf2e"})
    game.do("trap 0,1 damage=8 save=reflex cl=30 on_save=half")
    await game.world.drag({"Mara": [pixels((0, 1))]}, "Alice")
    await close_dialog(game, 20)
    await game.until("Mara", HP, 6)


async def test_the_save_of_a_hiding_token_is_whispered_and_nobody_else_can_roll_it(fight):
    game = await fight(13, "dnd5e")
    game.do("condition Mara hidden")
    game.do("trap 0,1 damage=4 save=dex cl=15 on_save=none")
    await game.world.drag({"Mara": [pixels((0, 1))]}, "Alice")
    await dialog(game)
    (question,) = game.table.game.questions
    for_ben = "token('Ben').actor.rollSavingThrow({ability: 'dex'}, {configure: false}, {data: {flags: arg}})"
    await game.world.act(for_ben, {"gridwarden": {"question": question}})
    await game.logged("Ben rolls a save")
    await close_dialog(game, 3)
    await game.until("Mara", HP, 6)
    assert await game.world.read(f"{LAST}.whisper") == ["userGM", "userHelper"]


async def attack(game, *faces, config=None):
    """Alice attacks. Returns whether it had advantage, and the reason on her card."""
    roll = f"(client.dice = arg[0], {SWORD}.rollAttack(arg[1], {{configure: false}}))"
    await game.world.act(roll, [faces, config or {}], "Alice")
    reason = f"document.querySelector(`#message-${{{LAST}.id}} .gridwarden-reasons`)?.textContent ?? ''"
    return await game.world.read(f"[{LAST}.rolls[0].options.advantageMode, {reason}]", tab="Alice")


async def edges_known(game, count):
    known = "(await import('/modules/gridwarden/scripts/edges.js')).known.edges.length"
    await until(lambda: game.world.read(known, tab="Alice"), count)


@pytest.fixture
def flanking_rule(tmp_path):
    (tmp_path / "house.toml").write_text('extends = "dnd5e"\n[settings]\nflanking = "opposite"\n')
    return {"ruleset": "house.toml"}


@pytest.mark.parametrize(("version", "system"), DND5E)
async def test_flanking_and_hiding_reach_the_roll_with_their_reason(fight, flanking_rule, version, system):
    game = await fight(version, system, flanking_rule)
    await game.world.act("client.target(['Orc'])", tab="Alice")
    await edges_known(game, 1)
    assert await attack(game, 3, 12) == [1, "Gridwarden: advantage (flanking)"]
    assert await attack(game, 3, config={"attackMode": "thrown"}) == [0, ""]

    # An ally whom the GM hid would be given away by the advantage.
    await game.world.act("token('Ben').update({hidden: true})")
    await edges_known(game, 0)
    game.do("as Mara hide 25")
    await edges_known(game, 2)
    assert await attack(game, 3, 12) == [1, "Gridwarden: advantage (unseen)"]
    await edges_known(game, 0)
    await until(lambda: game.world.statuses("Mara"), set())


async def test_flanking_is_left_to_a_module_that_does_it(fight, flanking_rule):
    game = await fight(13, "dnd5e", flanking_rule, midi={"checkFlanking": "advonly"})
    await game.world.act("client.target(['Orc'])", tab="Alice")
    await edges_known(game, 1)
    assert await attack(game, 3) == [0, ""]


def rolls(game, reader=Reader.GM, player=""):
    return [line for line in game.log(reader, player) if "Longsword" in line or "Fireball" in line]


@pytest.mark.parametrize(("version", "system"), DND5E)
async def test_dnd5e_is_logged_and_each_blow_counts_once(fight, version, system):
    game, roll_damage = await fight(version, system), f"{SWORD}.rollDamage()"
    game.do("order Mara Orc")
    await game.world.act("client.target(['Orc'])", tab="Alice")
    await attack(game, 4)
    await attack(game, 5)
    await game.world.act(roll_damage, tab="Alice")
    await game.world.act(f"token('Orc').actor.applyDamage([{{value: 7}}], {{origin: {LAST}}})")
    await game.world.act("token('Orc').actor.update({'system.attributes.hp.value': 16})")
    await game.world.act(f"(client.rollMode = 'blind', {roll_damage})", tab="Alice")
    await game.world.act("token('Orc').actor.update({'system.attributes.hp.value': 13})")
    await game.world.act(f"(client.rollMode = 'self', {roll_damage})", tab="Alice")
    await game.world.act(f"(client.rollMode = 'gm', {roll_damage})", tab="Alice")
    await until(lambda: len(rolls(game)), 7)
    assert rolls(game) == [
        "Mara attacks Orc (Longsword): 9, a miss.",
        "Mara attacks Orc (Longsword): 10, a hit.",
        "Mara rolls damage (Longsword): 7.",
        "Orc: HP 30 → 23, from Mara (Longsword).",
        "Mara rolls damage (Longsword): 7.",
        "Orc: HP 16 → 13, probably from Mara (Longsword?); only the amount fits.",
        "Mara rolls damage (Longsword): 7.",
    ]
    public = ["Mara attacks Orc (Longsword): 9.", "Mara attacks Orc (Longsword): 10.", rolls(game)[2]]
    assert rolls(game, Reader.PLAYER, "Bob") == public
    assert rolls(game, Reader.PLAYER, "Alice") == [*public, public[-1]]
    totals = game.totals()
    assert (totals["Mara"]["hits"], totals["Mara"]["misses"]) == (1, 1)
    assert totals["Mara"]["damage_dealt_by_source"] == {"Longsword": 7, "Longsword?": 3}
    assert totals["Orc"]["damage_taken"] == 17
    assert "Longsword?" not in json.dumps(game.totals("players"))


async def test_pf2e_is_logged_with_its_reroll_and_its_healing(fight):
    game, sword = await fight(13, "pf2e"), "token('Mara').actor.items.get('sword')"
    await game.world.be_patient("GM")
    game.do("order Mara Orc")
    await game.world.act("client.target(['Orc'])", tab="Alice")
    for line in (
        f"client.system.strike({sword}, 9, 'failure')",
        f"{LAST}.delete()",
        f"client.system.strike({sword}, 28, 'criticalSuccess', true)",
        f"client.system.damage({sword}, 12)",
        f"token('Orc').actor.applyDamage({{damage: 11, token: token('Orc'), item: {sword}}})",
        f"client.system.damage({sword}, 4, ['healing'])",
        f"token('Orc').actor.applyDamage({{damage: -4, token: token('Orc'), item: {sword}}})",
    ):
        await game.world.act(line, tab="Alice")
    await until(lambda: len(rolls(game)), 6)
    assert "ok    read a Strike and its damage" in await run_self_test(game.world, "Mara")
    assert rolls(game)[1:] == [
        "Rolled again: Mara attacks Orc (Longsword): 28, a hit.",
        "Mara rolls damage (Longsword): 12.",
        "Orc: HP 30 → 19, from Mara (Longsword).",
        "Mara rolls healing (Longsword): 4.",
        "Orc: HP 19 → 23, from Mara (Longsword).",
    ]
    mara = game.totals()["Mara"]
    assert [mara[key] for key in ("hits", "misses", "damage_dealt", "healing_given")] == [1, 0, 11, 4]


async def test_midi_qol_is_logged_from_its_workflow(fight):
    game = await fight(14, "dnd5e 6.0.1", midi={})
    use = "(client.target(arg[0]), MidiQOL.use(token('Mara'), arg[1], arg[2]))"
    blow = {"attack": 18, "hit": ["Orc"], "damage": 9, "losses": {"Orc": 8}}
    blast = {"damage": 12, "saves": {"Orc": 4, "Ben": 16}, "needed": 13, "losses": {"Orc": 12, "Ben": 6}}
    await game.world.act(use, [["Orc"], "Longsword", blow], "Alice")
    await game.world.act(use, [["Orc", "Ben"], "Fireball", blast], "Alice")
    await until(lambda: len(rolls(game)), 8)
    assert sorted(rolls(game)) == [
        "Ben rolls a save (Fireball): 16, made.",
        "Ben: HP 10 → 4, from Mara (Fireball).",
        "Mara attacks Orc (Longsword): 18, a hit.",
        "Mara rolls damage (Fireball): 12.",
        "Mara rolls damage (Longsword): 9.",
        "Orc rolls a save (Fireball): 4, failed.",
        "Orc: HP 22 → 10, from Mara (Fireball).",
        "Orc: HP 30 → 22, from Mara (Longsword).",
    ]
    # The self-test knows only of the workflows of its own tab.
    await game.world.act(use, [["Orc"], "Longsword", blow])
    assert "ok    hear Midi-QOL's attack and damage: attack 18, damage 9" in await run_self_test(
        game.world, "Mara"
    )
