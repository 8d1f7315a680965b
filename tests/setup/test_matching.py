"""What is proposed for a sheet, and what is left alone."""

import pytest

from gridwarden.adapters.common.sources import Modifier, Wounds
from gridwarden.adapters.maptool.campaign.inventory import inventory_of
from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.adapters.maptool.campaign.schema import NEWEST
from gridwarden.adapters.maptool.campaign.sheets import Definitions, Sheets
from gridwarden.bridge.config.configuration import TableConfig
from gridwarden.bridge.config.rulesets import shipped_ruleset
from gridwarden.bridge.setup.matching import proposals, state_proposals
from tests.maptool.moves import new_token
from tests.maptool.test_sheets import campaign

RULES = {name: shipped_ruleset(name) for name in ("chaos", "dnd5e")}


def inventory(sheets, declared=(), rules="dnd5e", states=()):
    tokens = [new_token(f"Token {number}", (0, 0), sheet) for number, sheet in enumerate(sheets)]
    made = campaign(tokens, {name: "" for sheet in sheets for name in sheet} | dict(declared), states)
    words = TableConfig(name="t", adapter="maptool", settings=None, ruleset=RULES[rules]).vocabulary()
    mirror = Mirror("", Sheets(Definitions.read(made.definitions), words))
    mirror.load(made, NEWEST, None)
    return inventory_of(mirror)


def proposed(*sheets, declared=(), rules="dnd5e"):
    found = proposals(RULES[rules].pack, inventory(sheets, declared, rules).types[0])
    return {stat: each.sources for stat, each in found.items()}


@pytest.mark.parametrize(
    ("name", "stat"),
    [
        ("Leben", "hp"),
        ("CurrentHP", "hp"),
        ("currenthp", "hp"),
        ("LP_aktuell", "hp"),
        ("Puntos de Vida", "hp"),
        ("status.health.value", "hp"),
        ("TempHitPoints", "hp_temp"),
        ("Strenght", "str"),
        ("Reflexwert", "ref"),
        ("characteristics.int.value", "int"),
        ("StealthBonus", "stealth"),
        ("StealthRanks", None),
        ("StrengthSave", None),
        ("StrMod", None),
        ("ACBonus", None),
        ("Wealth", None),
        ("Stream", None),
        ("Initiative", None),
        ("MaxMana", None),
        ("MaxAC", None),
        ("Action", None),
        ("Dexterity", None),
        ("value", None),
        ("生命", None),
    ],
)
def test_names(name, stat):
    assert proposed({name: 5}, rules="chaos") == ({stat: name} if stat else {})


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ({"Leben": "a long one"}, {}),
        ({"Lebenslauf": 1, "Leben": 5, "MaxLeben": 9}, {"hp": "Leben", "hp_max": "MaxLeben"}),
        ({"HP": 5, "Leben": 5}, {}),
        ({"HP": 9, "CurrentHP": 5}, {"hp": "CurrentHP", "hp_max": "HP"}),
        ({"HP": 9, "CurrentHP": ""}, {}),
        ({"HP": "5/9", "Cur HP": 5, "Total HP": 9}, {"hp": "Cur HP", "hp_max": "Total HP"}),
        ({"HP": "5/9", "Life": 5, "MaxLife": 9}, {"hp": "Life", "hp_max": "MaxLife"}),
        ({"HP": "7/7", "Block": '{"hp":"7 (2d6)"}'}, {}),
        ({"HP": 5, "MaxHP": 9, "CurrentHP": "{HP} / {MaxHP}"}, {}),
        ({"HP": 5, "MaxHP": 9, "CurrentHP": "5 / 9"}, {}),
        ({"HP": "{Blood}/{MaxHP}", "MaxHP": 9, "Blood": 5}, {"hp": "Blood"}),
        ({"HP": "{MaxHP}", "MaxHP": 9, "Damage": 0}, {}),
        ({"HP": "{MaxHP - Hurt}", "MaxHP": 9, "Hurt": 0}, {"hp": Wounds("Hurt", "MaxHP")}),
        ({"MaxHP": 9, "Wounds": 2}, {"hp": Wounds("Wounds", "MaxHP")}),
        ({"HP": 9, "DamageTaken": 2}, {"hp": Wounds("DamageTaken", "HP")}),
        ({"HP": 9, "Damage": 2}, {}),
        ({"Wounds": 2, "MaxWounds": 9}, {"hp": "Wounds", "hp_max": "MaxWounds"}),
        ({"Stamina": '{"max":9,"cur":4}'}, {"hp": "Stamina.cur"}),
        ({"Stamina": 4}, {}),
        ({"Hits": 4, "Stamina": '{"max":9,"cur":4}'}, {"hp": "Hits"}),
        ({"Dexterity": 15, "DexMod": 2, "Armor": 4, "Will": 12}, {}),
        ({"DexteritySavingThrow": 4, "DexSaveProf": 1}, {"save_dex": "DexteritySavingThrow"}),
        ({"Reflex": "{ReflexBonus + 1}", "ReflexBonus": 3}, {"save_dex": "Reflex"}),
        ({"Sheet": '{"saves":{"dex":4},"dex":15}'}, {"save_dex": "Sheet.saves.dex"}),
        ({"Str": 15}, {"str": Modifier("Str")}),
        ({"B": '{"save":"Dex +6","dex":9}'}, {"save_dex": ("B.save.Dex", Modifier("B.dex"))}),
        (
            {"Hit Points": "6 (of 9)", "Core": '{"maxHP":"9","damage":3}'},
            {"hp": Wounds("Core.damage", "Core.maxHP")},
        ),
        ({"HP": 9, "MaxHP": 9, "Damage": 0}, {}),
        ({"HP": 7, "MaxHP": 9, "Damage": 4}, {}),
        (
            {"Dexterity": 16, "DexSave": 1, "Proficiency": 2},
            {"save_dex": Modifier("Dexterity", proficient="DexSave", proficiency="Proficiency")},
        ),
        ({"Dexterity": 12, "DexSave": 1, "Proficiency": 2}, {}),
        ({"Dexterity": 16, "DexSave": 5, "DexSaveProf": 1, "Proficiency": 2}, {}),
        (
            {"Dexterity": 16, "Level": 5, "Saves": '[{"name":"Dexterity","prof":1,"misc":0}]'},
            {"save_dex": Modifier("Dexterity", "Saves.Dexterity.prof", "", "Level", "Saves.Dexterity.misc")},
        ),
        (
            {"B": '{"cr":1,"dex":9}'},
            {"save_dex": ("B.save.Dex", "B.saves.Dex", "B.saving throws.Dex", Modifier("B.dex"))},
        ),
        ({"B": '{"dex":9}'}, {}),
        ({"InitiativeBonus": 1, "Initiative": "{InitiativeBonus + 2}"}, {"initiative_bonus": "Initiative"}),
        ({"Saves": "see notes", "Dex": 9}, {}),
    ],
)
def test_sheets(sheet, expected):
    assert proposed(sheet) == expected


def test_monsters_and_heroes_of_one_type_each_keep_their_field():
    found = proposed({"HP": "5/9", "CurrentHP": 5, "TotalHP": 9}, {"HP": "7/7"})
    assert found == {"hp": ("CurrentHP", "HP"), "hp_max": "TotalHP"}


def test_a_type_without_tokens_goes_by_its_names():
    declared = dict.fromkeys(("HP", "Current Hit Points", "Total Hit Points", "Leben", "Dexterity"), "")
    assert proposed(declared=declared) == {"hp": "Current Hit Points", "hp_max": "Total Hit Points"}


def test_a_misspelt_state_is_proposed_but_not_its_opposite():
    found = inventory([], states=["Unconcious", "Visible", "Prone", "Prone2"])
    assert state_proposals(RULES["dnd5e"].pack, found) == {"unconscious": "Unconcious"}
