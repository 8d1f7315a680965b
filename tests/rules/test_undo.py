import re

import pytest
from attrs import evolve

from gridwarden.adapters.writes import Failed, Landed
from gridwarden.rules.model.events import MoveVetoed
from gridwarden.rules.text.sentences import text
from tests.harness import Scene
from tests.rules.cast import FAILS, foe, hero


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, tokens={"Mara": hero(0, 1), "Orc": foe(0, 0)})


def last(scene):
    return next(scene.table.journal.standing()).number


def hand_edit(scene, name, **stats):
    token = scene.board.tokens[name]
    scene.board.edit(evolve(token, stats={**token.stats, **stats}))


def test_t18_the_trap_is_undone_between_a_blow_and_a_hand_edit(tmp_path):
    scene = Scene(tmp_path, tokens={"Mara": hero(0, 1, str=5), "Ogre": foe(0, 0, hp=59)})
    scene.types("Alice", "attack Ogre", dice=[15, *[6] * 8])
    scene.do("trap 1,0 damage=5")
    scene.board.drag("Ogre", [(1, 0)])
    hand_edit(scene, "Ogre", hp=43)
    scene.do("undo")
    assert scene.board.tokens["Ogre"].stats["hp"] == 48
    log = [
        " ".join(scene.table.catalogue.render(line.text) for line in each.lines) for each in scene.rulings()
    ]
    for cause in ("Mara hits Ogre", "Ogre springs a trap", "edited on the table: HP 46 → 43", "Taken back"):
        assert any(cause in line for line in log)


def test_later_healing_stays_but_not_beyond_the_maximum(scene):
    scene.do("damage Orc 6")
    first = last(scene)
    hand_edit(scene, "Orc", hp=7)
    scene.do(f"undo {first}")
    assert scene.hp("Orc") == 13
    scene.do("set Orc hp=10 hp_max=10")
    scene.do("damage Orc 6")
    hand_edit(scene, "Orc", hp=7)
    scene.do("undo")
    assert scene.hp("Orc") == 10


def test_only_what_landed_is_given_back(scene):
    scene.do("damage Orc 25")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (0, ["unconscious"])
    scene.do("undo")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (10, [])


def test_it_removes_only_its_own_conditions(scene):
    scene.do("condition Orc prone")
    scene.do("trap 1,0 condition=prone")
    scene.board.drag("Orc", [(1, 0)])
    scene.do("undo")
    assert [each.name for each in scene.board.tokens["Orc"].conditions] == ["prone"]


@pytest.mark.parametrize(("answer", "at"), [("yes", (0, 0)), ("no", (2, 5))])
def test_it_asks_before_moving_a_token_that_has_moved_since(scene, answer, at):
    scene.do("trap 2,0 damage=4 stop")
    scene.board.drag("Orc", [(5, 0)])
    scene.board.drag("Orc", [(2, 5)])
    assert "has moved since" in scene.do("undo")
    assert (scene.hp("Orc"), scene.board.tokens["Orc"].at) == (10, (2, 5))
    scene.do(answer)
    assert scene.board.tokens["Orc"].at == at


@pytest.mark.parametrize(("answer", "hp", "prone"), [("yes", 7, []), ("all", 10, []), ("no", 7, ["prone"])])
def test_later_rulings_that_leaned_on_it_are_named_first(scene, answer, hp, prone):
    scene.do("condition Orc prone")
    first = last(scene)
    scene.do("damage Mara 1")
    scene.types("Alice", "attack Orc", dice=[8, 6, 6, 6])
    asked = scene.do(f"undo {first}")
    assert "Mara hits Orc" in asked
    assert "Mara takes" not in asked
    scene.do(f"answer {answer}")
    assert (scene.hp("Orc"), scene.conditions("Orc"), scene.hp("Mara")) == (hp, prone, 9)


def test_undoing_an_earlier_blow_wakes_the_one_felled_by_a_later(scene):
    scene.do("damage Orc 6")
    first = last(scene)
    scene.do("damage Orc 4")
    scene.do(f"force undo {first}")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (6, [])
    assert "already" in scene.do(f"undo {first}", refused=True)


def test_a_late_undo_refunds_nothing_into_a_later_turn(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe()})
    scene.do("attack Orc", dice=[2])
    first = last(scene)
    for line in ("next", "next", "dash", f"force undo {first}", "dash"):
        scene.do(line)
    assert "too little left" in scene.do("step", refused=True)


def test_amending_keeps_the_dice_and_the_cost(tmp_path):
    scene = Scene(
        tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe(), "Elf": foe(0, 1, ac=5)}
    )
    scene.types("Alice", "attack Orc", dice=[9])
    assert "11 = D20 9 + GM (from a table) 2" in scene.do("amend +2 from a table", dice=[6, 6, 1])
    assert scene.hp("Orc") == 8
    scene.do("amend target=Elf", dice=[])
    assert (scene.hp("Orc"), scene.hp("Elf")) == (10, 8)
    assert "minor actions 2" in scene.do("help")
    scene.do("undo")
    assert (scene.hp("Orc"), scene.hp("Elf")) == (8, 10)
    scene.do("undo")
    scene.do("undo")
    assert scene.hp("Orc") == 10
    assert "minor actions 4" in scene.do("help")


def test_a_drag_can_be_amended(scene):
    scene.do("fire 2,0")
    scene.dice.script([6, 6, 1])
    scene.board.drag("Orc", [(4, 0)])
    assert scene.hp("Orc") == 8
    scene.do("amend +1 wet cloak", dice=[5])
    assert (scene.hp("Orc"), scene.board.tokens["Orc"].at) == (9, (4, 0))


def veto(scene, name, at):
    scene.board.tokens[name] = evolve(scene.board.tokens[name], at=at)
    scene.table.report(MoveVetoed(name, at))


def test_a_veto_takes_back_the_ruling_and_rearms_the_trap(scene):
    scene.do("trap 2,0 damage=4 stop")
    scene.board.drag("Orc", [(5, 0)])
    veto(scene, "Orc", (0, 0))
    assert (scene.hp("Orc"), scene.token("Orc").at) == (10, (0, 0))
    scene.board.drag("Orc", [(5, 0)])
    assert scene.hp("Orc") == 6


def test_a_veto_of_one_in_a_group_leaves_the_others(scene):
    scene.do("trap 2,0 damage=4")
    scene.do("trap 2,1 damage=3")
    scene.board.drag("Orc", [(5, 0)], ["Mara"])
    veto(scene, "Orc", (0, 0))
    assert (scene.hp("Orc"), scene.hp("Mara")) == (10, 7)
    scene.do("undo")
    assert (scene.hp("Orc"), scene.hp("Mara"), scene.token("Mara").at) == (10, 10, (0, 1))
    assert [area.used for area in scene.table.game.areas.values()] == [0, 0]


def hold_writes(scene):
    held = []
    real = scene.board.send
    scene.board.send = held.extend
    return held, lambda: setattr(scene.board, "send", real)


def test_a_game_system_that_resists_is_followed_and_undone_exactly(scene):
    held, release = hold_writes(scene)
    scene.do("damage Orc 10")
    release()
    scene.table.report(Landed(held[0].id, {"hp": (10, 7), "hp_temp": (None, 0)}))
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (7, [])
    assert "Orc really takes 3 damage." in scene.chat("Alice")[-1]
    scene.do("undo")
    assert (scene.hp("Orc"), "hp_temp" in scene.token("Orc").stats) == (10, False)


def test_a_write_that_failed_is_told_and_not_given_back(scene):
    held, release = hold_writes(scene)
    scene.do("damage Orc 4")
    release()
    scene.table.report(Failed(held[0].id, text("token.gone")))
    assert scene.hp("Orc") == 10
    assert "did not take a change to Orc" in scene.chat("GM")[-1]
    scene.do("undo")
    assert scene.hp("Orc") == 10


def test_players_hear_of_an_undo_only_what_they_heard_before(scene):
    scene.do("trap 7,7 damage=4 name=Pit")
    scene.do("undo")
    scene.do("fire 2,0")
    scene.dice.script(FAILS)
    scene.board.drag("Orc", [(4, 0)])
    scene.do("undo")
    assert not re.search(r"Pit|trap|7,7|HP", " ".join(scene.chat("Alice")))
    assert "Taken back" in scene.chat("Alice")[-1]


@pytest.mark.parametrize(("cleared", "conditions"), [(True, []), (False, ["unconscious"])])
def test_undoing_a_heal_brings_back_only_the_conditions_that_were_there(scene, cleared, conditions):
    scene.do("damage Orc 10")
    if cleared:
        scene.board.edit(evolve(scene.board.tokens["Orc"], conditions=()))
    scene.do("heal Orc 4")
    scene.do("undo")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (0, conditions)


def test_undoing_a_heal_fells_one_who_has_been_hurt_since(scene):
    for line in ("damage Orc 8", "heal Orc 4", "damage Orc 2"):
        scene.do(line)
    scene.do(f"force undo {last(scene) - 1}")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (0, ["unconscious"])


def test_a_heal_that_does_not_land_leaves_the_creature_down(scene):
    scene.do("damage Orc 10")
    held, release = hold_writes(scene)
    scene.do("heal Orc 4")
    release()
    scene.table.report(Failed(held[0].id, text("token.gone")))
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (0, ["unconscious"])
