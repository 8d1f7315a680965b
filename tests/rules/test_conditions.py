"""Saves that end a condition, ongoing damage, levels and immunity."""

import pytest

from tests.harness import Scene
from tests.rules.cast import foe, hero

SAVES = {"hp": 30, "ac": 10, "save_con": 0, "save_dex": 0, "save_str": 0, "perception": 0}


def cast(**orc):
    tokens = {"Ada": hero(), "Orc": foe(5, 5), "Imp": foe(7, 7)}
    return {name: each | {"stats": SAVES | (orc if name == "Orc" else {})} for name, each in tokens.items()}


def fight(folder, *, keys=None, **orc):
    return Scene(folder, **{"ruleset": "dnd5e", "tokens": cast(**orc), "order": [*cast()], **(keys or {})})


def test_a_save_comes_as_each_of_the_bearers_turns_ends(tmp_path):
    scene = fight(tmp_path)
    scene.do("condition Orc poisoned save=con dc=13")
    scene.do("next", dice=[])
    assert "still poisoned" in scene.do("next", dice=[12])
    scene.do("next", dice=[])
    scene.do("next", dice=[])
    assert "no longer poisoned" in scene.do("next", dice=[13])
    scene.do("undo")
    assert scene.conditions("Orc") == ["poisoned"]


def test_a_save_ends_only_its_own_cause(tmp_path):
    scene = fight(tmp_path)
    for line in ("condition Ada poisoned", *["condition Ada poisoned save=con cl=5"] * 2):
        scene.do(line)
    assert "still poisoned" in scene.do("next", dice=[20])
    assert [each.save for each in scene.token("Ada").conditions] == [()]


def test_a_player_with_own_dice_is_asked_for_the_save_and_the_turn_goes_on(tmp_path):
    scene = fight(tmp_path)
    scene.do("condition Ada poisoned save=con cl=13")
    scene.types("Alice", "own-dice on")
    assert "Orc" in scene.do("next", dice=[])
    assert "no longer poisoned" in scene.types("Alice", "roll 15")
    scene.do("amend -5")
    assert scene.conditions("Ada") == ["poisoned"]


def test_the_gm_is_asked_about_a_save_that_cannot_be_read(tmp_path):
    scene = fight(tmp_path, save_con="tough")
    for line in ("condition Orc poisoned save=con cl=13", "next", "next", "yes"):
        scene.do(line, dice=[])
    assert scene.conditions("Orc") == []


def test_the_turn_that_rolled_a_save_can_be_amended_with_its_die(tmp_path):
    scene = fight(tmp_path)
    scene.do("condition Ada poisoned save=con cl=13")
    scene.do("next", dice=[11])
    assert "no longer poisoned" in scene.do("amend +2 blessed", dice=[])
    assert scene.table.game.fight_on(scene.token("Ada").map).order.current == scene.token("Orc").id
    scene.do("undo")
    assert scene.conditions("Ada") == ["poisoned"]


def test_ongoing_damage_replaces_the_rule_sets_own_and_meets_resistance(tmp_path):
    scene = fight(tmp_path, resistances="fire")
    scene.do("zustand Orc brennend schaden=1W6 art=feuer")
    scene.do("condition Orc burning damage=1d6 type=fire")
    scene.do("next", dice=[6])
    assert scene.hp("Orc") == 27
    scene.do("undo")
    assert scene.hp("Orc") == 30


@pytest.mark.parametrize("bearer", ["Ada", "Orc"])
def test_two_rounds_of_damage_hurt_twice_on_whichever_turn_they_began(tmp_path, bearer):
    scene = fight(tmp_path)
    scene.do(f"condition {bearer} poisoned damage=3 rounds=2")
    for _ in range(12):
        scene.do("next")
    assert (scene.hp(bearer), scene.conditions(bearer)) == (24, [])


def test_ongoing_damage_waits_for_the_gm_on_ask_and_not_at_all_in_a_pause(tmp_path):
    scene = fight(tmp_path)
    for line in ("condition Orc Imp poisoned damage=3", "rule poisoned ask", "next"):
        scene.do(line)
    assert scene.hp("Orc") == 30
    for line in ("yes", "rule poisoned auto", "pause", "next"):
        scene.do(line)
    assert (scene.hp("Orc"), scene.hp("Imp")) == (27, 30)


def test_players_hear_nothing_of_a_hidden_creatures_conditions(tmp_path):
    tokens = cast()
    tokens["Orc"]["visible"] = False
    scene = fight(tmp_path, keys={"tokens": tokens})
    scene.do("condition foes poisoned damage=1 save=con cl=30 hours=1")
    scene.do("next")
    scene.do("condition Ada deafened rounds=1")
    assert "1 round left" in scene.types("Alice", "help")
    for line in ("next", "damage all 1d4 save=dex cl=10", "amend cl=5", "undo", "time 1 minute", "end"):
        scene.do(line)
    assert "Orc is still poisoned" in "\n".join(scene.chat("GM"))
    assert "Orc" not in "\n".join(scene.chat("Alice"))


def test_a_traps_cl_is_no_level_and_a_level_is_no_cl(tmp_path):
    scene = fight(tmp_path)
    scene.do("trap 1,0 condition=exhaustion save=con cl=15")
    scene.do("move 1,0", actor="Ada", dice=[1])
    assert scene.conditions("Ada") == ["exhaustion"]
    scene.do("check dex", actor="Ada", dice=[10])
    scene.do("condition Ada grappled value=2 cl=14")
    assert "14" in scene.do("force escape", actor="Ada", dice=[1, 1])


def test_exhaustion_goes_by_its_level(tmp_path):
    scene = fight(tmp_path)
    assert "exhausted 3" in scene.do("condition Ada exhaustion value=3")
    assert "disadvantage" in scene.do("check dex", actor="Ada", dice=[15, 4])
    scene.do("condition Ada exhaustion value=3")
    assert scene.conditions("Ada") == ["exhaustion"]
    scene.do("condition Ada exhaustion value=6")
    assert "dead" in scene.conditions("Ada")
    scene.do("condition Ada exhaustion value=2")
    assert "disadvantage" not in scene.do("check dex", actor="Ada", dice=[15])


def test_a_higher_level_for_a_time_falls_back_to_the_lasting_one(tmp_path):
    scene = fight(tmp_path)
    scene.do("condition Orc frightened value=1")
    scene.do("condition Orc frightened value=3 minutes=1")
    assert "only frightened 1" in scene.do("time 1 minute")
    assert "Orc is now frightened." in scene.chat("Alice")


@pytest.mark.parametrize("listed", ["poison, poisoned", "Gift; VERGIFTET", "fire and poisoned"])
def test_the_immune_do_not_get_a_condition_unless_the_gm_forces_it(tmp_path, listed):
    scene = fight(tmp_path, immunities=listed)
    assert "immune" in scene.do("condition foes poisoned")
    assert (scene.conditions("Orc"), scene.conditions("Imp")) == ([], ["poisoned"])
    scene.do("force condition Orc poisoned")
    scene.do("damage Orc 1")
    assert scene.conditions("Orc") == ["poisoned"]


def test_a_new_immunity_ends_the_condition(tmp_path):
    scene = fight(tmp_path, immunities="poison")
    scene.do("condition Orc poisoned")
    assert "no longer poisoned" in scene.do("set Orc immunities=poisoned")
    scene.do("undo")
    assert scene.conditions("Orc") == ["poisoned"]


@pytest.mark.parametrize("ruleset", ["chaos", "hexfield", "slowfast", "vampire"])
def test_immunity_works_in_every_rule_set(tmp_path, ruleset):
    orc = {"at": [0, 0], "stats": {"immunities": "im Nachteil, busy"}}
    scene = Scene(tmp_path, ruleset=ruleset, tokens={"Orc": orc})
    for name in ("disadvantage", "busy", "advantage"):
        scene.do(f"condition Orc {name}")
    assert scene.conditions("Orc") == ["advantage"]


def test_a_hazard_gives_its_condition_on_the_same_terms(tmp_path):
    scene = fight(tmp_path)
    scene.do("falle 1,0 zustand=vergiftet probe=con sg=12 probe_beendet dauerschaden=1W4 minuten=10 wert=2")
    assert "poisoned 2, for 10 minutes" in scene.do("move 1,0", actor="Ada", dice=[1])
    scene.do("next", dice=[11])
    scene.do("next")
    scene.do("next", dice=[4])
    scene.do("next", dice=[12])
    assert (scene.hp("Ada"), scene.conditions("Ada")) == (26, [])


def test_a_house_rules_step_has_the_same_options(tmp_path):
    rules = """
    extends = "dnd5e"
    [actions.hex]
    takes = { target = "token" }
    steps = "give(target, poisoned, value=2, hours=1, save=con, dc=13, damage='1d4', type=fire)"
    [actions.nap]
    steps = "pass_time(minutes=60)"
    """
    scene = Scene(tmp_path, house_rules=rules, tokens=cast(), order=[*cast()])
    scene.do("hex Orc", actor="Ada")
    scene.do("next", dice=[3])
    assert "still poisoned" in scene.do("next", dice=[12])
    scene.do("nap", actor="Imp")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (27, [])


@pytest.mark.parametrize(
    ("own", "healed"), [("settings.immunities = 3", 4), ('stats.immunities = { de = "Abwehr" }', 1)]
)
def test_an_older_house_rule_keeps_its_own_immunities(tmp_path, own, healed):
    rules = f'extends = "chaos"\n{own}\nactions.rally.steps = "heal(actor, immunities + 1)"'
    scene = Scene(tmp_path, house_rules=rules, tokens={"Ada": hero()})
    scene.do("rally", actor="Ada")
    assert scene.hp("Ada") == 10 + healed


def test_a_hazard_that_rolls_no_time_at_all_still_strikes(tmp_path):
    scene = fight(tmp_path)
    scene.do("trap 1,0 damage=2 condition=poisoned minutes=1d4-2 ongoing=1d4-2")
    scene.do("move 1,0", actor="Ada", dice=[1])
    assert (scene.hp("Ada"), scene.conditions("Ada")) == (28, ["poisoned"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("condition Orc poisoned save=con", "cl="),
        ("condition Orc poisoned save=luck cl=3", "luck"),
        ("condition Orc poisoned damage=lots", "lots"),
        ("condition Orc poisoned damage=-3", "too small"),
        ("condition Orc poisoned damage=99999d6", "at most"),
        ("condition Orc poisoned type=fire", "type"),
        ("condition Orc poisoned minutes=0", "too small"),
        ("condition Orc poisoned minutes=nan", "nan"),
        ("condition Orc poisoned hours=999999999", "at most"),
        ("condition Orc Dragon poisoned", "Dragon"),
        ("damage Orc Dragon 3", "Dragon"),
        ("damage Orc 3 save=dex", "cl="),
        ("damage Orc 3 cl=12", "save="),
        ("damage neutral 3", "Nobody"),
        ("clear all prone", "None of them"),
        ("time", "minutes"),
        ("time 10", "minutes"),
        ("time -5 minutes", "too small"),
        ("time 3 weeks", "weeks"),
        ("trap 1,0 minutes=3", "condition="),
        ("trap 1,0 condition=prone save_ends", "save="),
    ],
)
def test_a_mistake_is_refused_with_its_cause(tmp_path, line, cause):
    assert cause in fight(tmp_path).do(line, refused=True)


@pytest.mark.parametrize(("x", "holds"), [(1, True), (5, False)])
def test_the_gm_is_told_why_a_grapple_ends_at_once(tmp_path, x, holds):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Mara": hero(), "Orc": foe(x)})
    said = scene.do("condition Mara grappled with=Orc")
    assert (scene.conditions("Mara") == ["grappled"], "within reach" not in said) == (holds, holds)
