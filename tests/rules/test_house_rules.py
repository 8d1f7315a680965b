"""A GM's own rules: the manual's example, faults by line and cause, and formulas that cannot run away."""

import re

import pytest

from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.library.functions import FUNCTIONS
from gridwarden.rules.library.verbs import VERBS
from tests.harness import ROOT, Scene, gridwarden
from tests.rules.cast import foe, hero

DOCS = ROOT / "docs"


def scene_with(tmp_path, rules):
    return Scene(tmp_path, house_rules=f'extends = "chaos"\n{rules}', tokens={"Mara": hero(), "Orc": foe()})


def test_the_manuals_example_plays():
    played = gridwarden("simulate", DOCS / "examples" / "try-it.toml")
    assert played.returncode == 0, played.stderr


@pytest.mark.parametrize(
    ("page", "file"), [("house-rules", "house"), ("hazards", "crypt"), ("scenarios", "try-it")]
)
def test_the_manual_shows_its_examples_as_they_are(page, file):
    assert (DOCS / "examples" / f"{file}.toml").read_text("utf-8") in (DOCS / f"{page}.md").read_text("utf-8")


def test_the_manual_lists_the_whole_language():
    page = (DOCS / "formulas.md").read_text("utf-8")
    assert [name for name in (*FUNCTIONS, *VERBS) if not re.search(rf"`{name}[(`]", page)] == []


@pytest.mark.parametrize(
    ("rules", "line", "cause"),
    [
        ("[settings]\nfire_dammage = 3", 3, "Did you mean fire_damage?"),
        ("[settings]\nflanking = 'behind'", 3, "not one of: occupied, opposite, off"),
        ("[settings]\nfree_movement = '5 + atletics'", 3, "Did you mean athletics?"),
        ("[settings]\nfree_movement = '5 +'", 3, "ends too early"),
        ("[settings]\nfree_movement = 'damage(actor, 1)'", 3, "belongs in steps"),
        ("[settings]\nfree_movement = '__import__(1)'", 3, 'no "__import__"'),
        ("[settings]\nfree_movement = '9**9**9'", 3, "cannot read"),
        ("[settings]\nfree_movement = '2000d6'", 3, "at most 1000 dice"),
        (f"[settings]\nfree_movement = '{'(' * 99}1{')' * 99}'", 3, "nested"),
        ("[wepons.axe]\nbonus = 1", 2, "Did you mean weapons?"),
        ("[weapons.axe]\n\nbouns = 1", 4, "Did you mean bonus?"),
        ("[modifiers.x]\nadd = 1", 2, '"rolls" is missing'),
        ("[modifiers.x]\nrolls = 'atack'", 3, "Did you mean attack?"),
        ("[hazards.gas]\nsave = 'str'", 2, "add cl=NUMBER"),
        ("[hazards.gas]\ncondition = ['prone', 'poisoned']", 3, 'no "poisoned"'),
        ("[actions.x]\ncost = { action = 1 }", 3, "Did you mean actions?"),
        ("[actions.x]\nsuccess = 'heal(actor, 1)'", 2, 'need a "check"'),
        ("[actions.x]\nsteps = '''\nheal(actor, 1)\ngive(actor, pron)\n'''", 5, "Did you mean prone?"),
        ("[actions.x]\nsteps = 'give(actor)'", 3, "give(creature, condition"),
        ("[actions.x]\nsteps = 'hp = 3'", 3, "choose another name"),
        ("[actions.x]\nsteps = '''\nif hp:\nheal(actor, 1)\n'''", 4, "indentation"),
        ("format = 3", 2, "newer Gridwarden"),
    ],
)
def test_a_fault_is_named_with_file_line_and_cause(tmp_path, rules, line, cause):
    with pytest.raises(Problem) as raised:
        scene_with(tmp_path, rules)
    said = catalogue("en").render(raised.value.reason)
    assert f"house.toml, line {line}:" in said
    assert cause in said


@pytest.mark.parametrize(
    "rules",
    [
        "[settings]\na = 'b + b'\nb = 'a + a'\n[actions.x]\nsteps = 'heal(actor, a)'",
        "[procedures]\nagain = 'do(again)'\n[actions.x]\nsteps = 'do(again)'",
        "[settings]\nn0 = 1\n"
        + "".join(f"n{n + 1} = '{' + '.join([f'n{n}'] * 9)}'\n" for n in range(20))
        + "[actions.x]\nsteps = 'heal(actor, n20)'",
    ],
)
def test_a_rule_that_would_run_long_is_stopped_and_changes_nothing(tmp_path, rules):
    scene = scene_with(tmp_path, rules)
    assert "so I stopped it" in scene.do("Mara: x", refused=True)
    assert scene.hp("Mara") == 10


def test_cards_tables_and_sentences_are_data(tmp_path):
    scene = scene_with(
        tmp_path,
        """
        [cards.gamble]
        kind = "class"
        steps = "draw(luck)"
        [tables.luck]
        roll = "d4"
        rows = [
            { upto = 3, say = "Nothing happens." },
            { upto = 4, say = "{actor} shines!", steps = "heal(actor, 2W4)" },
        ]
        """,
    )
    assert "Mara shines!" in scene.types("Alice", "card gamble", dice=[4, 1, 2])
    assert scene.hp("Mara") == 13


def test_house_rules_can_extend_house_rules_but_not_in_a_circle(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "chaos"\n[settings]\nfire_damage = 6\nfire_cl = 9')
    scene = Scene(
        tmp_path, house_rules='extends = "base.toml"\n[settings]\nfire_cl = 0', tokens={"Mara": hero()}
    )
    scene.do("fire 1,0")
    scene.board.drag("Mara", [(2, 0)])
    assert scene.hp("Mara") == 7
    with pytest.raises(Problem) as raised:
        Scene(tmp_path, house_rules='extends = "house.toml"', tokens={})
    assert "in a circle" in catalogue("en").render(raised.value.reason)
