"""Local variables, procedures with parameters and results, and cells, areas and lists as values."""

import re

from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import ROOT
from tests.language.support import AIMED, table_with
from tests.rules.cast import foe, hero


def test_the_sample_plays():
    scenario = load_scenario(ROOT / "tests" / "samples" / "2" / "house-rules" / "try-it.toml")
    assert [step.faults for step in Simulation(scenario).play()] == [()] * 4


def test_the_examples_of_the_manual_play(tmp_path):
    page = (ROOT / "docs" / "formulas.md").read_text("utf-8")
    rules = "\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    scene = table_with(tmp_path, rules, tokens={"Mara": hero(), "Orc": foe(4, 0), "Imp": foe(5, 1)})
    assert "The blast deals 4 in all." in scene.do("Mara: fireball 5,0")
    scene.do("Mara: leap 4", dice=[1, 1, 6, 6, 6])
    assert scene.token("Mara").at == (3, 0)
    scene.do("Mara: sweep", dice=[6, 6, 6, 1, 1, 1])
    assert (scene.conditions("Orc"), scene.conditions("Imp")) == (["prone"], [])


def test_procedures_cards_and_tables_have_variables_of_their_own(tmp_path):
    rules = """
    [procedures]
    p = 'n = 5'
    [cards.c]
    steps = 'n = 6'
    [tables.t]
    roll = 1
    rows = [{ upto = 1, say = 'A row.', steps = 'n = 7' }]
    [actions.x]
    steps = ['n = 1', 'do(p)', 'play(card_named(c))', 'draw(t)', 'damage(actor, n)']
    """
    scene = table_with(tmp_path, rules)
    scene.do("Mara: x")
    assert scene.hp("Mara") == 9


def test_a_procedure_can_call_itself(tmp_path):
    rules = """
    [procedures.total]
    takes = { n = 'number' }
    gives = 'sum'
    steps = 'if n > 0: sum = do(total, n - 1) + n'
    [actions.x]
    steps = 'damage(actor, do(total, 3))'
    """
    scene = table_with(tmp_path, rules)
    scene.do("Mara: x")
    assert scene.hp("Mara") == 4


def test_what_follows_a_check_hands_its_variables_to_the_steps(tmp_path):
    rules = "check.roll = 'str'\nsuccess = 'harm = result'\nsteps = 'damage(target, harm + 1)'"
    scene = table_with(tmp_path, AIMED + rules)
    scene.do("Mara: x Orc", dice=[6, 6, 1])
    scene.do("Mara: x Orc", dice=[1, 1, 1])
    assert scene.hp("Orc") == 6


VALUES = [
    ("[1, 2, [3]]", "1, 2, 3"),
    ("[actor, enemies]", "Mara, Orc"),
    ("count(cells_around(actor, 1))", "9"),
    ("cells_towards(cell(3, 0))", "1,0, 2,0, 3,0"),
    ("last(cells_of(target))", "1,0"),
    ("contains(enemies, target) + contains([2], 3)", "1"),
    ("cell_of(target) == cell(1, 0)", "1"),
    ("creatures_in([cell(1, 0), cell(7, 7)])", "Orc"),
    ("distance(areas_at(cell(4, 0), fire))", "3"),
    ("first(areas_at(cell(3, 0)))", "fire"),
    ("not first(allies)", "1"),
]


def test_cells_areas_and_lists_are_values(tmp_path):
    rules = "".join(
        AIMED.replace("actions.x", f"actions.x{n}")
        + f"steps = ['it = {formula}', \"say('It is {{it}}.')\"]\n"
        for n, (formula, _) in enumerate(VALUES)
    )
    scene = table_with(tmp_path, rules)
    scene.do("fire 3,0..4,0")
    for n, (formula, shown) in enumerate(VALUES):
        assert f"It is {shown}." in scene.do(f"Mara: x{n} Orc"), formula


def test_an_area_can_be_kept_and_lifted_and_a_secret_one_is_not_named_to_players(tmp_path):
    steps = ["it = place(trap, at=cell(5, 5))", "say('{actor} hides [{it}].')", "lift(trap, at=it)"]
    scene = table_with(tmp_path, f"[actions.x]\nsteps = {steps}")
    assert "Mara hides []." in scene.types("Alice", "x")
    assert scene.table.game.areas == {}


def test_a_vast_list_of_cells_is_stopped(tmp_path):
    scene = table_with(tmp_path, "[actions.x]\nsteps = 'place(fire, at=cells_around(actor, 5000))'")
    assert "so I stopped it" in scene.do("Mara: x", refused=True)
