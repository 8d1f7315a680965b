"""A house rule in format 1 keeps its own entry under any name that a shipped rule set has gained since."""

import tomllib

import pytest

from gridwarden.bridge.config.rulesets import COMMON, DEMO, PACKS, RELEASED_NAMES, shipped_ruleset
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.text.names import fold
from tests.harness import document
from tests.language.support import table_with

RELEASED = tomllib.loads(RELEASED_NAMES.read_text("utf-8"))
EVERY_PACK = pytest.mark.parametrize("base", [name for name in RELEASED if name != COMMON])
ADA = {"Ada": {"at": [0, 0], "stats": {"hp": 500}}}


def newer(base, *sections, aliases=False):
    """The names in these sections that the release had in none of them."""
    lists = [RELEASED[pack][kind] for pack in (COMMON, base) for kind in ("keys", "aliases")]
    old = {name for each in lists for section in sections for name in each.get(section, "").split()}
    ruleset = shipped_ruleset(base)
    names = (
        name
        for section in sections
        for name in (ruleset.pack.all_names(section) if aliases else ruleset.source.get(section, ()))
    )
    return list({fold(name): name for name in names if fold(name) not in old and " " not in name}.values())


def under(folder, base, rules, tokens=ADA):
    return table_with(folder, document(rules), 1, base=base, tokens=tokens)


@EVERY_PACK
@pytest.mark.parametrize("kind", ["stats", "settings", "variables", "arguments"])
def test_a_number_of_its_own_is_the_one_that_it_reads(tmp_path, base, kind):
    names = newer(base, "stats", "settings")
    action = {"steps": [f"change(actor, hp, -{name})" for name in names]}
    rules, typed, stats = {"actions": {"x": action}}, "", {"hp": 500}
    if kind == "stats":
        rules["stats"], stats = {name: {} for name in names}, stats | dict.fromkeys(names, 2)
    elif kind == "settings":
        rules["settings"] = dict.fromkeys(names, 2)
    elif kind == "variables":
        action["steps"][:0] = [f"{name} = 2" for name in names]
    else:
        action["takes"], typed = dict.fromkeys(names, "number"), " 2" * len(names)
    scene = under(tmp_path, base, rules, {"Ada": {"at": [0, 0], "stats": stats}})
    scene.do(f"Ada: x{typed}")
    assert scene.hp("Ada") == 500 - 2 * len(names) < 500


@EVERY_PACK
def test_its_actions_and_hazards_answer_to_their_names(tmp_path, base):
    names = newer(base, "actions", "hazards", aliases=True)
    scene = under(tmp_path, base, {"actions": {name: {"steps": "change(actor, hp, -1)"} for name in names}})
    for name in names:
        scene.do(f"Ada: {name}")
    assert scene.hp("Ada") == 500 - len(names)
    scene = under(tmp_path, base, {"hazards": {f"h{n}": {"de": name} for n, name in enumerate(names)}})
    for name in names:
        scene.do(f"{name} 5,5", actor="Ada")
    assert len({area.hazard for area in scene.table.game.areas.values()}) == len(names)


@EVERY_PACK
def test_the_shipped_rules_play_on_beside_a_namesake_of_every_newer_entry(tmp_path, base):
    entries = {
        "conditions": {"bars": "action"},
        "rolls": {"sum": "99"},
        "budgets": {"per_turn": 0},
        "modifiers": {"rolls": "any", "when": False},
        "triggers": {"on": "move", "when": False, "steps": "damage(actor, 99)"},
        "procedures": "damage(actor, 99)",
        "texts": "My own sentence.",
        "card_traits": 99,
        "weapon_traits": 99,
        **{section: {} for section in ("stats", "actions", "hazards", "words", "weapons")},
        "cards": {"kind": "spell"},
    }
    rules = {section: dict.fromkeys(newer(base, section), entry) for section, entry in entries.items()}
    ruleset = under(tmp_path, base, rules).table.config.ruleset
    assert all(ruleset.pack.conditions[name].shown for name in rules["conditions"])
    played = list(Simulation(load_scenario(PACKS / base / DEMO, ruleset)).play())
    assert not [step.faults for step in played if step.faults]
    assert "My own" not in str([step.state["said"] for step in played])


def test_an_argument_keeps_a_name_that_has_become_a_word(tmp_path):
    action = {"takes": {"tag": "number"}, "steps": "damage(actor, tag)"}
    scene = under(tmp_path, "chaos", {"actions": {"x": action}})
    scene.do("Ada: x tag=3")
    assert scene.hp("Ada") == 497


def test_a_newer_variable_of_the_shipped_rules_does_not_fill_its_namesake(tmp_path):
    cards = {"bolt": {"supports": True, "steps": ["victim = victim + 3", "damage(actor, victim)"]}}
    ada = {"at": [0, 0], "stats": {"hp": 500, "magic_skill": 1}}
    scene = under(tmp_path, "chaos", {"cards": cards}, {"Ada": ada})
    scene.do("Ada: cast Ada bolt")
    assert scene.hp("Ada") == 497


def test_a_word_of_its_own_keeps_its_names(tmp_path):
    rules = {"words": {"soon": {"de": "nach"}, "hour": {"de": "stunde"}}}
    pack = under(tmp_path, "chaos", rules).table.pack
    assert [pack.find("words", word) for word in ("nach", "stunde", "stunden")] == ["soon", "hour", "hours"]


def test_a_round_keeps_its_length_beside_a_stat_of_that_name(tmp_path):
    scene = under(tmp_path, "chaos", {"stats": {"round_seconds": {}}})
    scene.do("condition Ada prone minutes=1")
    scene.do("time 9 rounds")
    assert scene.conditions("Ada") == ["prone"]
    scene.do("time 1 rounds")
    assert scene.conditions("Ada") == []


def test_healing_works_beside_a_stat_named_like_its_setting(tmp_path):
    scene = under(tmp_path, "chaos", {"stats": {"heals_from_zero": {}}})
    scene.do("heal Ada 2")
    assert scene.hp("Ada") == 502


def test_a_second_file_changes_the_first_one_s_entry(tmp_path):
    old = {"extends": "chaos", "settings": {"round_seconds": 2}}
    (tmp_path / "old.toml").write_text(
        document(old | {"actions": {"x": {"steps": "damage(actor, round_seconds)"}}})
    )
    rules = {"settings": {"round_seconds": 3}, "actions": {"y": {"steps": "damage(actor, round_seconds)"}}}
    scene = under(tmp_path, "old.toml", rules)
    scene.do("Ada: x")
    scene.do("Ada: y")
    assert scene.hp("Ada") == 494
