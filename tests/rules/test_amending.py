"""An amendment rules on the table as it was, and leaves be what has happened since."""

import pytest

from tests.harness import Scene

SHEET = {"hp": 10, "hp_max": 10, "ac": 12, "passive_perception": 1, "spell_dc": 10}
SHEET |= {f"save_{each}": 0 for each in ("str", "dex", "con", "wis")}
BLOW = "damage=8 save=dex dc=10 on_save=half"


@pytest.fixture
def scene(tmp_path):
    tokens = {
        "Ada": {"at": [0, 0], "side": "party", "stats": SHEET},
        "Orc": {"at": [0, 4], "owner": "", "stats": SHEET},
        "Imp": {"at": [9, 9], "owner": "", "stats": SHEET},
    }
    return Scene(tmp_path, ruleset="dnd5e", tokens=tokens, doors=[[6, 0, 6, 1]])


def drag(scene, name, *cells, dice=()):
    """Returns the number of its ruling."""
    scene.dice.script(list(dice))
    scene.board.drag(scene.token(name).id, [scene.token(name).at, *cells])
    return scene.table.journal.last


def ruled(scene, line, dice=()):
    scene.do(line, dice=list(dice))
    return scene.table.journal.last


@pytest.mark.parametrize(
    "traps",
    [
        [f"trap 3,0 name=Scythes on=never {BLOW}", f"trap 3,0 fires=Scythes {BLOW}"],
        [f"trap 5,0 {BLOW}", f"trap 3,0 teleport=5,0 {BLOW}"],
        [f"trap 4,0 {BLOW}", f"trap 3,0 push=1,0 {BLOW}"],
    ],
    ids=["fires", "teleports", "pushes"],
)
def test_a_second_trap_counts_before_a_later_healing(scene, traps):
    for line in traps:
        scene.do(line)
    number = drag(scene, "Ada", (3, 0), dice=[2, 2])
    scene.do("heal Ada 5")
    scene.do(f"force amend {number} +1", dice=[])
    assert (scene.hp("Ada"), scene.conditions("Ada")) == (5, ["prone"])


def test_the_save_against_a_trap_that_another_fired_takes_a_modifier(scene):
    scene.do(f"trap 3,0 name=Scythes on=never {BLOW}")
    scene.do("trap 3,0 fires=Scythes")
    drag(scene, "Ada", (3, 0), dice=[9])
    scene.do("amend +1", dice=[])
    assert scene.hp("Ada") == 6


@pytest.mark.parametrize("line", ["fireball 0,5 radius=1 damage=8 dc=10", "Ada: fireball 0,7 damage=8"])
def test_a_fireball_strikes_those_who_stood_in_it_then(scene, line):
    number = ruled(scene, line, [9])
    drag(scene, "Orc", (20, 20))
    drag(scene, "Imp", (0, 6))
    scene.do(f"amend {number} Orc +1", dice=[])
    assert (scene.hp("Orc"), scene.hp("Imp"), scene.token("Orc").at) == (6, 10, (20, 20))


def test_a_creature_that_came_since_is_not_struck(scene):
    scene.do("trap 1,0 spawns=Imp effect=0,5")
    number = ruled(scene, "fireball 0,4 radius=1 damage=8 dc=10", [9])
    drag(scene, "Ada", (1, 0))
    scene.do(f"amend {number} Orc +1", dice=[])
    assert sorted(each.stats["hp"] for each in scene.table.game.tokens.values()) == [6, 10, 10, 10]


def test_a_door_that_was_shut_then_still_shields(scene):
    scene.do("put Orc 5,0")
    scene.do("trap 1,0 opens=6,0")
    scene.do("put Imp 6,0")
    number = ruled(scene, f"blast 5,0 radius=1 {BLOW}", [9])
    drag(scene, "Ada", (1, 0))
    scene.do(f"amend {number} Orc +1", dice=[])
    assert (scene.hp("Orc"), scene.hp("Imp")) == (6, 10)


def test_the_save_of_a_creature_that_has_walked_on_is_amended(scene):
    scene.do(f"trap 3,0 {BLOW}")
    number = drag(scene, "Ada", (4, 0), dice=[9])
    drag(scene, "Ada", (4, 2))
    scene.do("trap 2,0 damage=3")
    scene.do(f"force amend {number} +1", dice=[])
    assert (scene.hp("Ada"), scene.token("Ada").at, scene.table.game.questions) == (6, (4, 2), {})
    scene.do("undo")
    assert (scene.hp("Ada"), scene.token("Ada").at) == (2, (4, 2))


def test_an_earlier_turn_is_amended_without_passing_another(scene):
    scene.do("order Ada Orc Imp")
    scene.do(f"area 0,4 on=turn-start {BLOW}")
    number = ruled(scene, "next", [9])
    drag(scene, "Orc", (2, 4))
    scene.do("next")
    scene.do(f"force amend {number} Orc +1", dice=[])
    assert (scene.hp("Orc"), scene.table.game.running_fights()[0].order.current) == (6, scene.token("Imp").id)


def test_a_save_is_made_with_the_conditions_of_its_time(scene):
    number = ruled(scene, "damage Orc 8 save=dex dc=10", [9])
    scene.do("condition Orc paralyzed")
    scene.do(f"amend {number} +1", dice=[])
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (6, ["paralyzed"])


def test_a_bare_amendment_takes_in_what_the_gm_has_corrected(scene):
    number = ruled(scene, "fireball 0,4 radius=1 damage=8 dc=10", [9])
    scene.do("condition Orc half cover")
    drag(scene, "Orc", (20, 20))
    scene.do(f"amend {number}", dice=[])
    assert scene.hp("Orc") == 6


def test_a_bare_amendment_meets_the_hazards_of_its_time(scene):
    scene.do(f"fire 3,0 {BLOW}")
    number = drag(scene, "Ada", (4, 0), dice=[9])
    scene.do("remove fire")
    scene.do("trap 2,0 damage=1")
    scene.do(f"amend {number}", dice=[])
    assert scene.hp("Ada") == 2


def test_who_has_stood_up_is_not_knocked_down_again(scene):
    scene.do(f"trap 3,0 {BLOW} condition=prone")
    number = drag(scene, "Ada", (3, 0), dice=[2])
    scene.do("Ada: stand")
    scene.do(f"force amend {number} +1", dice=[])
    assert scene.conditions("Ada") == []


def test_a_spell_that_was_cast_since_needs_no_save(scene):
    number = ruled(scene, "damage Ada 4")
    scene.do("Ada: web 6,6")
    scene.do(f"amend {number} amount=5", dice=[])
    assert (scene.hp("Ada"), scene.conditions("Ada")) == (5, ["concentrating"])


def test_what_was_answered_is_not_asked_again(scene):
    scene.do(f"trap 2,0 {BLOW}")
    scene.do("fire 3,0 damage=1")
    scene.do("rule fire ask")
    number = drag(scene, "Ada", (4, 0), dice=[9])
    scene.do("answer yes")
    said = scene.do(f"force amend {number} +1", dice=[])
    assert (scene.hp("Ada"), scene.table.game.questions, "answer" in said) == (5, {}, False)


def test_a_lever_is_pulled_again_by_the_same_creature(scene):
    scene.do(f"area 1,0 name=Lever on=use {BLOW}")
    scene.do("order Ada Orc")
    scene.types("Ada", "use lever", dice=[9])
    number = scene.table.journal.last
    scene.do("next")
    scene.do(f"amend {number} +1", dice=[])
    assert (scene.hp("Ada"), scene.hp("Orc")) == (6, 10)


def test_a_modifier_waits_with_the_question_of_the_creature_that_it_names(scene):
    scene.do("put Imp 0,5")
    for name in ("Orc", "Imp"):
        scene.do(f"{name}: own-dice on")
    scene.do(f"blast 0,4 radius=1 {BLOW.replace('8', '1d8')}", dice=[8])
    scene.do("amend Imp +1", dice=[])
    for id in list(scene.table.game.questions):
        scene.do(f"answer #{id} 9", dice=[])
    assert (scene.hp("Orc"), scene.hp("Imp")) == (2, 6)


def chaos(folder, **more):
    sheet = {"hp": 3, "ac": 10, "str": 0, "ref": 0, "int": 0, "pc": True, **more}
    return Scene(
        folder, tokens={name: {"at": [0, y], "stats": sheet} for y, name in enumerate(("Mara", "Tork"))}
    )


def test_failed_death_saves_outlast_an_amendment_that_changes_nothing(tmp_path):
    scene = chaos(tmp_path)
    number = ruled(scene, "damage Mara 3")
    scene.do("begin Mara Tork", dice=[16, 2, 5])
    dying = scene.token("Mara").conditions
    scene.do(f"force amend {number} amount=3", dice=[])
    assert scene.token("Mara").conditions == dying


def test_one_who_fell_since_stays_prone_without_the_trap(scene):
    scene.do("trap 3,0 condition=prone")
    number = drag(scene, "Ada", (3, 0))
    scene.do("damage Ada 10")
    scene.do(f"force undo {number}")
    assert scene.conditions("Ada") == ["prone", "unconscious"]
    scene.do("undo")
    assert scene.conditions("Ada") == []


def test_the_gm_hears_of_a_spell_that_a_spared_fall_has_ended(scene):
    number = ruled(scene, "damage Ada 7")
    scene.do("Ada: web 6,6")
    scene.do("damage Ada 4")
    assert "stays ended, until you give or cast it again: concentrating" in scene.do(f"force undo {number}")


def test_an_aura_sweeps_only_the_way_that_its_bearer_got_through(scene):
    scene.do("area follows=Ada radius=1 on=appear damage=1")
    scene.do("trap 3,0 push=0,1")
    drag(scene, "Ada", (3, 0), (0, 3))
    assert (scene.token("Ada").at, scene.hp("Orc")) == ((3, 1), 10)


@pytest.mark.parametrize(("bearer_at", "left"), [("2,1", 2), ("8,1", 6)])
def test_a_teleported_creature_saves_with_the_auras_of_where_it_arrives(scene, bearer_at, left):
    scene.do(f"put Orc {bearer_at}")
    scene.do("side Orc party")
    scene.do("Orc: aura-of-protection value=3")
    scene.do("trap 3,0 teleport=9,0")
    scene.do(f"trap 9,0 {BLOW}")
    drag(scene, "Ada", (3, 0), dice=[8])
    assert scene.hp("Ada") == left


def test_the_dead_stay_dead_if_an_earlier_death_save_still_fails(tmp_path):
    scene = chaos(tmp_path)
    scene.do("damage Mara 3")
    scene.do("order Tork Mara")
    saves = [(ruled(scene, "next", [2]), scene.do("next")) for _ in range(2)]
    scene.do("next", dice=[2])
    scene.do(f"force amend {saves[1][0]} Mara +1", dice=[])
    assert "dead" in scene.conditions("Mara")
    scene.do("force amend Mara +15", dice=[])
    assert "dead" not in scene.conditions("Mara")


def test_a_card_that_was_first_played_since_gains_no_use(tmp_path):
    scene = chaos(tmp_path, hand_cards="taunt, second-wind")
    number = ruled(scene, "Mara: card taunt Tork")
    scene.dice.script(None)
    scene.do("Mara: card second-wind")
    hand = scene.token("Mara").stats["hand_cards"]
    scene.do(f"force amend {number}")
    assert scene.token("Mara").stats["hand_cards"] == hand


def test_a_fire_is_as_large_as_it_was_then(scene):
    scene.do("order Ada Orc")
    scene.do("fire 2,0 grows=1 damage=5")
    turns = [ruled(scene, "next") for _ in range(4)]
    scene.do(f"force amend {turns[1]}")
    assert scene.hp("Ada") == 5
