"""Every setting and every default of `chaos`: one scene, played as shipped and under a house rule."""

from typing import NamedTuple

import pytest

from gridwarden.bridge.config.rulesets import shipped_ruleset
from gridwarden.rules.model.events import Command
from tests.harness import Scene

PLAIN = {"hp": 30, "ac": 10, "str": 0, "ref": 0, "int": 0}
PLACES = {"Mara": ("party", [0, 0]), "Orc": ("orcs", [1, 0]), "Tork": ("party", [2, 0])}


class Case(NamedTuple):
    """`script` is the GM's lines, each with its first dice after a bar; all further dice show 4."""

    rule: str
    script: str
    fact: str
    shipped: object
    changed: object


def play(folder, script, house_rule=""):
    """Returns the scene, what the last line came to, and all that `why` had to say."""
    tokens = {name: {"side": side, "at": at, "stats": PLAIN} for name, (side, at) in PLACES.items()}
    house_rules = f'extends = "chaos"\n{house_rule}' if house_rule else ""
    scene = Scene(folder, house_rules=house_rules, tokens=tokens, order=list(tokens))
    explained, refused = [], False
    for step in script.split(";"):
        assert not refused, f"refused before {step}"
        line, _, faces = step.partition("|")
        scene.dice.script([*map(int, faces.split()), *[4] * 40])
        ruling = scene.table.command(Command(line.strip()))
        refused, dice = ruling.refused, len(scene.dice.asked)
        explained += [] if refused or not ruling.stands else [scene.do("why")]
    return scene, {"refused": refused, "dice": dice}, "\n".join(explained)


def fact_of(scene, last, fact):
    name, _, what = fact.partition(".")
    if not what:
        fight = scene.table.game.fight_of(scene.token("Mara"))
        return (last | {"turn": fight and fight.order.current})[fact]
    if what == "at":
        return scene.token(name).at
    return scene.token(name).stats[what] if what in ("hp", "mkp") else what in scene.conditions(name)


HIT = "Mara: attack Orc | 11"
CLOSE = "Mara: attack Orc close | 11"
HIDE = "set Mara traps=1; condition Mara hidden"
TRAP = f"{HIDE}; Mara: lay-trap 3,0"
FELLED = "set Orc pc=true mkp=2; damage Orc 30"
COUNTER = "set Orc weapon_skill=2; force Orc: counter"
TWO = "set Mara weapon=small offhand=small"
DIG = "rubble 0,1 0,2; Mara: dig 0,1"
TAUNT = "set Mara hand_cards=taunt; Mara: card taunt"
DOSE = "Mara: potion Tea"
BARE = f"set Mara weapon=large weapon_skill=2; {CLOSE}; {HIT}"

SETTINGS = [
    Case("pool_base = 2", "Mara: check str", "dice", 3, 2),
    Case("success_from = 5", f"{HIT} 4 5 6", "Orc.hp", 27, 28),
    Case("least_dice = 2", "set Mara str=-5; Mara: check str", "dice", 1, 2),
    Case("initiative_per_ref = 1", "end; set Tork ref=1; begin | 9 1 1", "turn", "Tork", "Mara"),
    Case('initiative_tie = "int"', "end; set Tork int=1; begin", "turn", "Mara", "Tork"),
    Case("actions_per_turn = 2", "Mara: dash; Mara: step", "refused", False, True),
    Case("free_movement = 3", "Mara: move 0,4", "refused", False, True),
    Case("movement_splits = false", "Mara: move 0,1; Mara: move 0,2", "refused", False, True),
    Case("movement_splits = false", "Mara: move 0,1; Mara: step; Mara: move 0,3", "refused", False, False),
    Case("movement_splits = false", "Mara: move 0,1; Mara: step; Mara: move 0,4", "refused", False, True),
    Case("movement_splits = false", "end; Mara: move 0,1; Mara: move 0,2", "refused", False, False),
    Case(
        "movement_splits = false", "Mara: move 0,1; next; next; next; Mara: move 0,2", "refused", False, False
    ),
    Case("diagonal_cost = 2", "Mara: move 3,3", "refused", False, True),
    Case("fight_ends_by_itself = true", "damage Orc 30", "turn", "Mara", None),
    Case('attribute_points = "str"', f"set Mara str=1 ref=1 int=1; {HIT}", "Orc.hp", 24, 26),
    Case("armor_per_die = 2", f"set Mara armor_level=4; {HIT}", "Orc.hp", 28, 29),
    Case("damage_per_success = 2", HIT, "Orc.hp", 27, 24),
    Case("damage_per_success = 2", "Mara: assassinate Orc cl=1", "Orc.hp", 26, 22),
    Case('damage_reduction = "soak + str"', f"set Orc soak=1 str=1; {HIT}", "Orc.hp", 28, 29),
    Case("natural_decides = true", "set Orc ac=25; Mara: attack Orc | 20", "Orc.hp", 30, 24),
    Case("natural_decides = true", "set Orc ac=0; Mara: attack Orc | 1", "Orc.hp", 27, 30),
    Case("critical_factor = 3", "Mara: attack Orc | 20", "Orc.hp", 24, 21),
    Case("charge_beyond = 3", "put Orc 0,4; Mara: charge Orc", "refused", True, False),
    Case("charge_waits_beyond = 11", "put Orc 0,11; Mara: charge Orc | 11", "Orc.hp", 30, 24),
    Case("charge_movement = 4", "put Orc 0,20; Mara: charge Orc", "Mara.at", (0, 10), (0, 4)),
    Case('grab_pool = "athletics"', "set Mara athletics=1; Mara: grab Orc", "Orc.incapacitated", False, True),
    Case('escape_pool = "ref"', "set Mara str=2; Mara: escape cl=1", "dice", 5, 3),
    Case("escape_cl = 4", "condition Mara incapacitated; Mara: escape", "Mara.incapacitated", False, True),
    Case("skill_when_disarmed = false", BARE, "Orc.hp", 25, 27),
    Case("skill_when_disarmed = false", f"set Mara weapon=large weapon_skill=2; {HIT}", "Orc.hp", 25, 25),
    Case("sneak_wins_ties = true", "Mara: sneak", "Mara.hidden", False, True),
    Case("sneak_wins_ties = true", "Mara: sneak | 1", "Mara.hidden", False, False),
    Case("trap_range = 3", TRAP, "refused", False, True),
    Case("trap_size = 1", f"{TRAP}; Tork: teleport 4,1", "Tork.hp", 27, 30),
    Case("trap_wholly_in_range = false", f"{TRAP}; {HIDE}; Mara: lay-trap 5,0", "refused", True, False),
    Case("trap_damage = 5", f"{TRAP}; Tork: teleport 3,0", "Tork.hp", 27, 25),
    Case("trap_stops = false", f"{TRAP}; next; next; Tork: move 6,0", "Tork.at", (3, 0), (6, 0)),
    Case("trap_spares_owner = false", f"{TRAP}; Mara: teleport 3,0", "Mara.hp", 30, 27),
    Case("trap_keeps_stealth = false", TRAP, "Mara.hidden", True, False),
    Case("trap_cl = 4", "trap 0,1 damage=2; Mara: disarm-trap 0,1; Mara: move 0,1", "Mara.hp", 30, 28),
    Case("disarm_range = 1", "Mara: disarm-trap 0,2", "refused", False, True),
    Case("search_range = 1", "trap 0,2 damage=1 spot=1; Mara: search", "knows", True, False),
    Case("always_counters = false", f"{COUNTER}; Mara: attack Orc | 2 11", "Mara.hp", 25, 30),
    Case(
        "counter_exposes_to_spells = false",
        f"{COUNTER}; set Mara magic_skill=1; set Orc mc=10; Mara: cast Orc",
        "Orc.hp",
        26,
        30,
    ),
    Case("counter_skill = 1", "set Mara weapon_skill=1; Mara: counter", "refused", True, False),
    Case("aim_per_success = 1", "set Mara weapon=thrown; Mara: aim; Mara: attack Orc", "Orc.hp", 27, 30),
    Case("spell_range = 1", "set Mara magic_skill=1; put Orc 0,2; Mara: cast Orc", "refused", False, True),
    Case("resisted_per_success = 0", "set Mara magic_skill=1; Mara: cast Orc resist=ref", "Orc.hp", 29, 26),
    Case("class_card_uses = 2", f"{TAUNT}; Mara: card taunt", "refused", True, False),
    Case("cards_return = 'round'", f"{TAUNT}; next; next; next; Mara: card taunt", "refused", True, False),
    Case(
        "spell_card_uses = 1",
        "set Mara magic_skill=1 hand_cards=bolt; Mara: cast Orc bolt; Mara: cast Orc bolt",
        "refused",
        False,
        True,
    ),
    Case(
        "passing_cost = 0",
        f"{TAUNT}; Mara: dash; Mara: pass-card Orc taunt; Mara: dash",
        "refused",
        True,
        False,
    ),
    Case("weapon_change_cost = 0", "Mara: dash; Mara: wield small; Mara: dash", "refused", True, False),
    Case("areas_spare_caster = false", "set Mara magic_skill=1; Mara: cast 0,0 radius=1", "Mara.hp", 30, 26),
    Case("card_cost = 1", "Mara: dash; Mara: card second-wind; Mara: dash", "refused", False, True),
    Case("second_potion_above = 3", f"{DOSE}; {DOSE}", "dice", 2, 1),
    Case("third_potion_above = 3", f"{DOSE}; {DOSE}; {DOSE}", "dice", 2, 1),
    Case("fourth_potion_above = 3", f"{DOSE}; {DOSE}; {DOSE}; {DOSE}", "dice", 2, 1),
    Case("close_combat_for_both = false", CLOSE, "Mara.close-combat", True, False),
    Case("close_combat_for_both = false", f"set Orc weapon=small; {CLOSE}; Mara: disarm Orc", "dice", 10, 10),
    Case(
        "close_combat_for_both = false",
        f"set Mara weapon=small; {CLOSE}; next; Orc: disarm Mara",
        "dice",
        10,
        10,
    ),
    Case(
        "reach_against_reach = false",
        f"set Mara weapon=reach reach_skill=1; set Orc weapon=reach; {CLOSE}; {HIT}",
        "Orc.hp",
        26,
        27,
    ),
    Case("attacker_is_occupied = true", "force Orc: attack Tork; Mara: attack Orc", "dice", 1, 2),
    Case(
        "attacker_is_occupied = true",
        "force Orc: attack Tork; force Orc: attack Mara; Mara: attack Orc",
        "dice",
        1,
        1,
    ),
    Case(
        "attacker_is_occupied = true",
        "force Orc: attack Tork; next; next; next; Mara: attack Orc",
        "dice",
        1,
        1,
    ),
    Case("attacker_is_occupied = true", "end; Orc: attack Tork; Mara: attack Orc", "dice", 1, 1),
    Case("ambush_always_hits = false", f"{COUNTER}; {HIDE}; Mara: attack Orc | 10", "dice", 4, 1),
    Case("ambush_always_hits = false", f"force Orc: dodge; set Orc soak=1; {HIDE}; {HIT}", "Orc.hp", 27, 27),
    Case("offhand_skill = 0", f"{TWO} weapon_skill=2; {HIT}", "Orc.hp", 23, 25),
    Case("offhand_skill = 2", f"{TWO} weapon_skill=1; {HIT}", "Orc.hp", 26, 26),
    Case("two_weapon_skill = 0", f"{TWO}; Mara: attack Orc | 13", "Orc.hp", 27, 25),
    Case(
        'assassination_roll = "stealth"', "set Mara stealth=2; Mara: assassinate Orc cl=1", "Orc.hp", 26, 22
    ),
    Case("assassination_per_success = 3", "Mara: assassinate Orc cl=1", "Orc.hp", 26, 24),
    Case(
        "helpless_is_hit = false",
        f"{COUNTER}; condition Orc incapacitated; Mara: attack Orc | 10",
        "dice",
        4,
        1,
    ),
    Case(
        "helpless_is_hit = false", f"force Orc: dodge; condition Orc incapacitated; {HIT}", "Orc.hp", 27, 27
    ),
    Case("unconscious_at = 2", "damage Orc 28", "Orc.unconscious", False, True),
    Case(
        "death_save_above = 5",
        f"{FELLED}; next; damage Orc 2; damage Orc 1; damage Orc 1",
        "Orc.dead",
        True,
        False,
    ),
    Case("failures_to_die = 1", f"{FELLED}; next", "Orc.dead", False, True),
    Case("death_saves_with_mkp = false", "set Orc pc=true mkp=1; damage Orc 30; next", "dice", 1, 0),
    Case("death_saves_with_mkp = false", "set Orc pc=true; damage Orc 30; next", "dice", 1, 1),
    Case(
        "death_save_forgives = true",
        f"{FELLED}; damage Orc 2; damage Orc 1; damage Orc 1; next | 20; damage Orc 1",
        "Orc.dead",
        True,
        False,
    ),
    Case("excess_comes_off_mkp = false", "set Orc pc=true mkp=2; damage Orc 31", "Orc.mkp", 1, 2),
    Case("fire_damage = 6", "fire 0,1; Mara: move 0,1", "Mara.hp", 29, 27),
    Case("fire_cl = 4", "fire 0,1; Mara: move 0,1", "Mara.hp", 29, 28),
    Case("dig_cl = 4", f"{DIG}; Mara: move 0,1", "Mara.at", (0, 1), (0, 0)),
    Case('dig_pool = "athletics"', f"set Mara athletics=1; {DIG}", "dice", 3, 4),
    Case("rubble_refills_on = 4", f"{DIG}; next; next; next; Mara: move 0,1", "Mara.at", (0, 1), (0, 0)),
    Case(
        'edges = "advantage"',
        "condition Mara disadvantage; condition Orc busy; Mara: attack Orc",
        "dice",
        1,
        2,
    ),
    Case('flanking = "off"', "condition Orc busy; Mara: attack Orc", "dice", 2, 1),
    Case('flanking = "opposite"', "Mara: attack Orc", "dice", 1, 2),
]

# Defaults that are a key of the entry they belong to, by the rule that owns up to them.
ENTRIES = [
    ("C6", Case("weapons.small.bonus = 7", "set Mara weapon=small; Mara: attack Orc", "Orc.hp", 30, 27)),
    (
        "C6",
        Case(
            'weapons.ranged.dice = "if(distance < 3, -2, 1)"',
            f"set Mara weapon=ranged; {HIT}",
            "Orc.hp",
            27,
            29,
        ),
    ),
    (
        "C6",
        Case(
            "weapons.large.reach = 2",
            f"set Mara weapon=large; {HIT}; Mara: attack Tork",
            "refused",
            True,
            False,
        ),
    ),
    (
        "C19",
        Case('conditions.countering.until = "round-end"', f"{COUNTER}; next", "Orc.countering", False, True),
    ),
    ("C27", Case("conditions.close-combat.bars = []", f"{CLOSE}; Mara: move 0,3", "refused", True, False)),
    (
        "C32",
        Case(
            'conditions.staggered.until = "round-end"',
            "condition Orc staggered; next; next; next",
            "Orc.staggered",
            True,
            False,
        ),
    ),
    ("C37", Case('triggers.death-save.on = "turn-end"', f"{FELLED}; next", "dice", 1, 0)),
    ("C38", Case('hazards.fire.save = "str"', "set Mara ref=2; fire 0,1; Mara: move 0,1", "dice", 5, 3)),
    (
        "C38",
        Case('hazards.fire.once = "move"', "fire 0,1 0,2; Mara: move 0,1; Mara: move 0,2", "Mara.hp", 29, 28),
    ),
    ("C38", Case('hazards.fire.on = "enter"', "fire 1,0; next", "Orc.hp", 29, 30)),
    ("C39", Case("actions.dig.cost.actions = 1", f"{DIG}; Mara: dash; Mara: step", "refused", True, False)),
]

# A rule that is off does nothing, and leaves the others alone.
RULES_OFF = [
    Case("C7", HIT, "Orc.hp", 27, 30),
    Case("C8", "Mara: attack Orc | 20", "dice", 5, 4),
    Case("C8", "Mara: attack Orc | 20", "Orc.hp", 24, 27),
    Case("C17", f"set Mara weapon=ranged; {HIT}; {HIT}", "refused", True, False),
    Case("C17", f"set Mara weapon=ranged; Mara: assassinate Orc cl=1; {HIT}", "refused", True, False),
    Case("C27", CLOSE, "Orc.hp", 30, 27),
    Case(
        "C27",
        f"set Orc soak=1; condition Orc close-combat; condition Mara close-combat; {HIT}",
        "Orc.hp",
        27,
        28,
    ),
    Case("C29", f"{HIDE}; Mara: attack Orc", "Orc.hp", 27, 30),
    Case("C36", "condition Orc incapacitated; Mara: attack Orc", "Orc.hp", 27, 30),
]


def name_of(case):
    return case.rule.split(" = ")[0]


def outcome(folder, case, house_rule="", before=""):
    scene, last, explained = play(folder, before + case.script, house_rule)
    if case.fact == "knows":
        return any(area.known_to for area in scene.table.game.areas.values()), explained
    return fact_of(scene, last, case.fact), explained


@pytest.mark.parametrize("case", SETTINGS, ids=name_of)
def test_a_setting_does_what_it_says(tmp_path, case):
    assert outcome(tmp_path, case)[0] == case.shipped
    assert outcome(tmp_path, case, f"settings.{case.rule}")[0] == case.changed


@pytest.mark.parametrize(
    "name", [name for name, each in shipped_ruleset("chaos").pack.settings.items() if each.assumed]
)
def test_why_owns_up_to_an_assumption(tmp_path, name):
    case = next(case for case in SETTINGS if name_of(case) == name)
    assert any(
        "Assumption" in line and f"{name} = " in line for line in outcome(tmp_path, case)[1].splitlines()
    )


def test_a_spell_card_can_work_out_of_turn(tmp_path):
    script = "set Orc magic_skill=1; Orc: cast Mara bolt"
    assert play(tmp_path, script)[1]["refused"]
    assert not play(tmp_path, script, "cards.bolt.out_of_turn = true")[1]["refused"]


def test_no_setting_goes_untried():
    settings = shipped_ruleset("chaos").pack.settings
    own = {name for name, each in settings.items() if each.about and (each.rule or each.assumed)}
    assert own <= {name_of(case) for case in SETTINGS if case.shipped != case.changed}


@pytest.mark.parametrize(("rule", "case"), ENTRIES, ids=[name_of(case) for _, case in ENTRIES])
def test_a_default_within_an_entry_is_owned_up_to_and_can_be_changed(tmp_path, rule, case):
    shipped, explained = outcome(tmp_path, case)
    assert shipped == case.shipped
    assert any(line.startswith(f"{rule}:") and "Assumption" in line for line in explained.splitlines())
    assert outcome(tmp_path, case, case.rule)[0] == case.changed


@pytest.mark.parametrize("case", RULES_OFF, ids=name_of)
def test_a_rule_can_be_switched_off(tmp_path, case):
    assert outcome(tmp_path, case)[0] == case.shipped
    assert outcome(tmp_path, case, before=f"rule {case.rule} off;")[0] == case.changed
