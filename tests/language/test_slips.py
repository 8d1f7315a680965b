"""A slip in a file that must still open is warned of at its line, and a hint leads to what was meant."""

import re
import shutil

import pytest

from gridwarden.adapters.writes import Harm, SetStat
from gridwarden.bridge.config.rulesets import DEMO, PACKS, ruleset_in
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document
from gridwarden.bridge.support.phrases import catalogue
from tests.harness import ROOT
from tests.language.support import AIMED, EITHER_FORMAT, table_with


def ruleset_at(path):
    return ruleset_in(Document(path, "", {}), path.name, ())


def house(folder, rules, version=2, base="dnd5e"):
    """The rules start on line 3."""
    (folder / "house.toml").write_text(f'format = {version}\nextends = "{base}"\n{rules}', "utf-8")
    return ruleset_at(folder / "house.toml")


def in_words(parts, language="en"):
    return [catalogue(language).render(part) for part in parts]


def lines_of(parts):
    return [int(re.search(r"toml, line (\d+): ", each)[1]) for each in in_words(parts)]


TYPES = """[actions.x]
takes = { target = "token", at = "cell" }
steps = '''
damage(target, 6, type=fier)
give(target, prone, damage=1, type=fiere)
place(trap, type=fir)
damage(target, 6, if(hp, 'cold', 'fyre'))
'''
[hazards.gas]
type = "fier"
[triggers.t]
on = "harm"
when = "damage_type == 'firre'"
steps = "if lists('cold, ffire', damage_type): heal(actor, 1)"
"""
QUOTED = """[modifiers.m]
rolls = "dex"
when = "'actor is prone'"
add = "if('hp < 3', 1, 2)"
[conditions.c]
while = "hp > 0 and 'hp < 3'"
[actions.x]
needs = "'hp > 1' else 'Too weak.'"
steps = "if not 'weak': heal(actor, 1)"
[settings]
allies_provoke = "'false'"
"""
SOUND = """[words]
holy = { de = "heilig" }
[settings]
motto = "'Onwards'"
[rolls]
low = { sum = "3d6", under = 10 }
many = { pool = 3 }
counted = { sum = "5d10cs>=8" }
[triggers.t]
on = "harm"
when = "damage_type == 'fear'"
steps = "if motto: say('{motto}!')"
[actions.x]
check = { roll = ["low", "many", "counted"] }
steps = ["damage(actor, 1, heilig)", "damage(actor, 1, Feuer)", "damage(actor, 1, fear)"]
"""


@EITHER_FORMAT
def test_an_unknown_type_of_damage_is_warned_of_wherever_it_stands(tmp_path, version):
    warnings = house(tmp_path, TYPES, version).warnings
    assert sorted(lines_of(warnings)) == [6, 7, 8, 9, 12, 15, 16]
    assert all("Did you mean fire?" in each for each in in_words(warnings))
    assert all("Die Schadensart" in each for each in in_words(warnings, "de"))


@EITHER_FORMAT
def test_a_test_in_quotes_is_warned_of_wherever_it_stands(tmp_path, version):
    warnings = house(tmp_path, QUOTED, version).warnings
    assert sorted(lines_of(warnings)) == [5, 6, 8, 10, 11, 13]
    assert all("immer als wahr" in each for each in in_words(warnings, "de"))


def test_a_sum_with_nothing_to_meet_is_warned_of(tmp_path):
    rules = "[rolls.agility]\nsum = '2d6'\n[actions.x]\ncheck = { roll = 'agility' }"
    [warning] = in_words(house(tmp_path, rules, base="common").warnings)
    assert "line 6: actions.x.check" in warning
    assert "a total of 1 succeeds" in warning


def test_what_only_looks_like_a_slip_passes(tmp_path):
    assert in_words(house(tmp_path, SOUND).warnings) == []


def test_commands_and_encounters_warn_of_an_unknown_type_once(tmp_path):
    (tmp_path / "e.toml").write_text('map = "Map"\n[[areas]]\ncells = "3,3"\ndamage = 2\nart = "fier"')
    scene = table_with(tmp_path, "", base="dnd5e", encounters=["e.toml"])
    [warning] = in_words(scene.table.config.warnings)
    assert "e.toml, line 5:" in warning
    assert "Did you mean" not in " ".join(scene.chat("GM"))
    for line in ("damage Orc 1 type=fier", "trap 1,1 damage=2 type=fier"):
        assert "Did you mean fire?" in scene.do(line)
        assert "damage type" not in scene.do(line.replace("fier", "Feuer"))
    assert "damage type" not in " ".join(scene.chat("Mara"))


@pytest.mark.parametrize(("base", "level"), [("dnd5e", ""), ("pf2e", " 3")])
@pytest.mark.parametrize(("typed", "resisted"), [("art=Feuer", "fire"), ("type=fire", "Feuer")])
def test_a_type_meets_a_resistance_in_the_other_language(tmp_path, base, level, typed, resisted):
    imp = {"at": [0, 0], "stats": {"hp": 10, "resistances": resisted + level}}
    scene, sent = table_with(tmp_path, "", base=base, tokens={"Imp": imp}), []
    scene.board.send = sent.extend
    assert "takes 3 damage" in scene.do(f"damage Imp 6 {typed}")
    assert [each.change.harm for each in sent if isinstance(each.change, SetStat)] == [Harm(3, "fire")]


def test_a_german_type_that_would_not_meet_the_english_one_is_warned_of(tmp_path):
    rules = "[settings]\nharm_taken = \"if(damage_type == 'fire', 0, amount)\"\n"
    assert "Did you mean fire?" in table_with(tmp_path, rules, base="common").do("damage Orc 1 art=Feuer")
    listed = table_with(tmp_path, rules + "[words]\nfire = { de = 'Feuer' }", base="common")
    assert "no damage" in listed.do("damage Orc 1 art=Feuer")
    assert "damage type" not in listed.do("damage Orc 1 art=Feuer")


@pytest.mark.parametrize("spare", ["actions_old.toml", "actions - Kopie.toml"])
def test_a_spare_copy_in_a_folder_gets_one_warning_with_both_names(tmp_path, spare):
    (tmp_path / "pack.toml").write_text("format = 2\n[actions.x]\nsecret = true")
    for name, amount in (("actions.toml", 1), (spare, 2)):
        (tmp_path / name).write_text(f"format = 2\n[actions.x]\nde = 'y'\nsteps = 'heal(actor, {amount})'")
    [warning] = in_words(ruleset_at(tmp_path).warnings)
    earlier, later = sorted(("actions.toml", spare))
    assert f"{earlier}, line 4: actions.x.steps: {later} sets this too, in line 4" in warning


@pytest.mark.parametrize("demo", sorted(PACKS.glob(f"*/{DEMO}")), ids=lambda path: path.parent.name)
def test_a_copy_of_a_shipped_rule_set_gives_no_warning(tmp_path, demo):
    assert in_words(ruleset_at(shutil.copytree(demo.parent, tmp_path / "mine")).warnings) == []


@pytest.mark.parametrize("folder", ["docs/examples", "tests/samples/1", "tests/samples/2/house-rules"])
def test_no_example_or_sample_gives_a_warning(folder):
    assert in_words(load_scenario(ROOT / folder / "try-it.toml").warnings) == []


LIMPING = "[conditions.limping]\n[modifiers.m]\nrolls = 'dex'\nwhen = "


@pytest.mark.parametrize(
    ("base", "rules", "ending"),
    [
        ("dnd5e", "[modifiers.m]\nrolls = 'save_dex'", "Did you mean dex?"),
        ("dnd5e", "[modifiers.m]\nrolls = 'save_con'", "Did you mean con?"),
        ("pf2e", "[hazards.h]\nsave = 'save_dex'", "Did you mean reflex?"),
        ("pf2e", "[modifiers.m]\nrolls = 'Zähigkeit'", "Did you mean fortitude?"),
        ("pf2e", "[actions.x]\nsteps = 'roll(save_wis)'", "Did you mean will?"),
        ("dnd5e", LIMPING + "'limping'", "Did you mean actor is limping?"),
        ("dnd5e", LIMPING + "'limpng'", "Did you mean actor is limping?"),
        ("dnd5e", LIMPING + "'target.limping'", "Did you mean target is limping?"),
        ("dnd5e", "[modifiers.m]\nrolls = 'dex'\nwhen = 'limping'", '"limping" here.'),
        ("common", AIMED + "needs = 'distance <= 1 else too-far'", "as in 'That is too far.'"),
    ],
)
def test_a_hint_names_what_was_meant(tmp_path, base, rules, ending):
    with pytest.raises(Problem) as raised:
        house(tmp_path, rules, base=base)
    assert in_words([raised.value.reason])[0].endswith(ending)


def test_fractions_are_rounded_as_the_manual_says(tmp_path):
    steps = "say('So {7 * 1.5}, {7 * 3 / 2}, {7 * 1.5 / 1}, {-(-7 * 1.5 / 1)}.')"
    assert "So 10.5, 10, 10, 11." in table_with(tmp_path, f'[actions.x]\nsteps = "{steps}"').do("Mara: x")
