"""Rules that could only go wrong in play are refused when they are read, or else made right."""

import pytest

from gridwarden.rules.model.grid import Grid
from tests.harness import Scene
from tests.language.support import AIMED, EITHER_FORMAT, refusal, table_with
from tests.rules.cast import foe, hero

LUCK = "[budgets.luck]\nper_turn = "
IN_ANY_FORMAT = [
    ("[hazards.gas]\ncolour = 'greenish'", 4, "is no colour", "ist keine Farbe"),
    ("[hazards.gas]\ncolour = '#12345'", 4, "is no colour", "ist keine Farbe"),
    ("[actions.x]\nsteps = 'place(fire)'", 4, "needs a cell", "braucht ein Feld"),
    ("[actions.x]\nsteps = 'lift(fire)'", 4, "needs a cell", "braucht ein Feld"),
    ("[actions.x]\nsteps = 'do(p)'\n[procedures]\np = 'place(fire)'", 6, "needs a cell", "ein Feld"),
    ("[triggers.t]\non = 'turn-start'\nsteps = 'if d6 > 3: place(fire)'", 5, "needs a cell", "ein Feld"),
    ("[actions.x]\nsteps = 'walk()'", 4, "needs a path", "braucht einen Weg"),
    ("[actions.x]\ntakes.at = 'cell'\nsteps = 'walk()'", 5, "needs a path", "braucht einen Weg"),
    ("[actions.x]\nsteps = 'damage(target, 3)'", 4, "needs a target", "braucht ein Ziel"),
    ("[actions.x]\nneeds = 'distance <= 1'", 4, "needs a target", "braucht ein Ziel"),
    (AIMED + "steps = 'damage(3, target)'", 5, "needs a creature, and is given a number", "eine Figur"),
    (AIMED + "steps = '''\ndamage(target, 1)\ndamage(1, target)\n'''", 7, "needs a creature", "eine Figur"),
    (AIMED + "steps = ['n = 3', 'give(n, prone)']", 5, "needs a creature", "eine Figur"),
    (AIMED + "steps = 'heal(actor, target + 1)'", 5, "needs a number", "eine Zahl"),
    (AIMED + "steps = \"damage(target, 'lots')\"", 5, "no number or dice", "lots"),
    (AIMED + "steps = 'damage(enemies, 2)'", 5, "a list of creatures", "Liste von Figuren"),
    (AIMED + "steps = 'heal(actor, target.natural)'", 5, "needs a roll", "ein Wurf"),
    (AIMED + "steps = 'if 3 is prone: heal(actor, 1)'", 5, "needs a creature", "eine Figur"),
    (AIMED + "steps = 'set(actor, hp, target)'", 5, "needs a number", "eine Zahl"),
    (AIMED + "steps = 'change(target, class, 1)'", 5, "needs a number", "eine Zahl"),
    ("[modifiers.m]\nrolls = 'any'\nadd = 'target'", 5, "needs a number", "eine Zahl"),
    ("[settings]\n\nfree_movement = \"'fast'\"", 5, "needs a number", "eine Zahl"),
    ("[hazards.gas]\ndamage = 'dice(5000, 6)'", 4, "at most 1000 dice", "1000"),
    (LUCK + "'left(luck) + 1'", 4, "refers to itself", "auf sich selbst"),
    (LUCK + "'more'\n[settings]\nmore = 'left(luck) + 1'", 6, "luck, more", "auf sich selbst"),
    ("[settings]\nfree_movement = 'left(movement)'", 4, "free_movement, movement", "auf sich selbst"),
    (LUCK + "1\nper_round = 'spent(luck)'", 5, "refers to itself", "auf sich selbst"),
]
HEAL = "[procedures.p]\ntakes = { much = 'number' }\nsteps = 'heal(actor, much)'\n[actions.x]\n"
IN_FORMAT_2 = [
    ("[actions.x]\nsteps = 'heal(actor, power)'", 4, "has no value here", "hier keinen Wert"),
    ("[actions.x]\nsteps = ['n = 1', 'do(p)']\n[procedures]\np = 'heal(actor, n)'", 6, "no value", "Wert"),
    ("[actions.x]\nsteps = 'heal(actor, amount)'", 4, "is never given", "bekommt"),
    ("[actions.x]\nsteps = 'if crosses(fire): heal(actor, 1)'", 4, "needs a path", "einen Weg"),
    (HEAL + "steps = 'do(p)'", 7, 'needs "much"', "braucht „much“"),
    (HEAL + "steps = 'do(p, actor)'", 7, "needs a number", "eine Zahl"),
    (HEAL + "steps = 'do(p, 1, 2)'", 7, "do(p, much)", "do(p, much)"),
    (HEAL + "steps = 'do(p, mutch=1)'", 7, "do(p, much)", "do(p, much)"),
    (HEAL + "steps = 'n = do(p, 1)'", 7, "no value", "keinen Wert"),
    ("[procedures.p]\nsteps = 'total = 1'\ngives = 'totl'", 5, "Did you mean total?", "total"),
    ("[procedures.p]\ntakes = { a = 'numbr' }", 4, "not one of", "numbr"),
    ("[procedures]\np = 'do(p)'", 4, "refers to itself", "auf sich selbst"),
    ("[actions.x]\nsteps = 'roll(attack, suprise=1)'", 4, "Did you mean surprise?", "surprise"),
    (AIMED + "steps = 'offer(target, riposte, edge=1)'", 5, 'no "edge"', "edge"),
]


@pytest.mark.parametrize(
    ("version", "rules", "line", "english", "german"),
    [(1, *each) for each in IN_ANY_FORMAT] + [(2, *each) for each in IN_ANY_FORMAT + IN_FORMAT_2],
)
def test_it_is_refused_with_file_line_and_cause(tmp_path, version, rules, line, english, german):
    in_english, in_german = refusal(tmp_path, rules, version)
    assert f"house.toml, line {line}:" in in_english
    assert english in in_english
    assert f"house.toml, Zeile {line}:" in in_german
    assert german in in_german


COLOURS = {"green": "#008000", "Grün": "#008000", "Dark Red": "#8b0000", "#0F8": "#00ff88",
           "5FAE3C": "#5fae3c", "#5fae3c80": "#5fae3c", "rgb(255, 0, 16)": "#ff0010"}  # fmt: skip


def test_a_colour_is_drawn_as_its_code(tmp_path):
    rules = "".join(f"[hazards.gas{n}]\ncolour = '{typed}'\n" for n, typed in enumerate(COLOURS))
    hazards = table_with(tmp_path, rules, 1).table.pack.hazards
    assert {typed: hazards[f"gas{n}"].colour for n, typed in enumerate(COLOURS)} == COLOURS


@EITHER_FORMAT
def test_a_cell_that_was_left_out_sets_no_map_on_fire(tmp_path, version):
    rules = "[actions.x]\ntakes.at = 'cell?'\nsteps = ['damage(actor, 1)', 'place(fire)']"
    scene = table_with(tmp_path, rules, version)
    assert "needs a cell" in scene.do("Mara: x", refused=True)
    assert (scene.hp("Mara"), scene.table.game.areas) == (10, {})


@EITHER_FORMAT
@pytest.mark.parametrize(
    "harm", ["damage = 2", "steps = 'damage(actor, 2)'", "damage = 2\nstrikes_all = true"]
)
def test_a_hazard_at_the_start_of_a_round_strikes_each_in_it_once(tmp_path, version, harm):
    tokens = {"Mara": hero(), "Orc": foe(), "Far": foe(5, 5)}
    scene = table_with(
        tmp_path, f"[hazards.gas]\non = 'round-start'\n{harm}", version, tokens=tokens, order=[*tokens]
    )
    for line in ("gas 0,0..1,0", "next", "next", "next"):
        scene.do(line)
    assert [scene.hp(name) for name in tokens] == [8, 8, 10]


def test_ground_steps_run_once_in_a_round_and_may_ask(tmp_path):
    rules = """[hazards.gas]
    on = 'round-start'
    damage = 1
    steps = "if ask('Does it clear?', yes, no) == 'yes': lift(gas)"
    """
    scene = table_with(tmp_path, rules, order=["Mara", "Orc"])
    for line in ("gas 0,0..1,0", "next", "next"):
        scene.do(line)
    assert (scene.hp("Mara"), scene.hp("Orc"), len(scene.table.game.questions)) == (9, 9, 1)
    scene.do("yes")
    assert scene.table.game.areas == {}


@EITHER_FORMAT
def test_a_budget_that_only_sometimes_refers_to_itself_is_stopped_in_play(tmp_path, version):
    rules = LUCK + "'if(hp > 5, left(luck), 1)'\n[actions.x]\ncost.luck = 1\nsteps = 'damage(actor, 1)'"
    scene = table_with(tmp_path, rules, version, order=["Mara", "Orc"])
    assert "so I stopped it" in scene.do("Mara: x", refused=True)
    assert scene.hp("Mara") == 10


def test_a_trigger_that_is_stopped_changes_nothing_and_the_fight_goes_on(tmp_path):
    rules = """[triggers.t]
    on = 'turn-start'
    steps = ['damage(actor, 3)', 'place(fire, at=actor)', 'heal(actor, 1 / str)']
    """
    scene = table_with(tmp_path, rules, order=["Mara", "Orc"])
    assert "divides by zero" in scene.do("next")
    assert (scene.hp("Orc"), scene.table.game.areas) == (10, {})
    assert scene.table.game.fight_on("map").order.current == "Orc"


def test_a_long_spotting_range_finds_far_traps_without_listing_every_cell(tmp_path, monkeypatch):
    radii, within = [], Grid.within
    monkeypatch.setattr(
        Grid, "within", lambda grid, cells, radius: radii.append(radius) or within(grid, cells, radius)
    )
    scene = table_with(tmp_path, "[settings]\nspotting = 5\nspotting_range = 120", 1)
    scene.do("trap 100,3 spot=2")
    scene.do("trap 130,3 spot=2")
    scene.board.drag("Mara", [(0, 3)])
    assert [set(area.known_to) for area in scene.table.game.areas.values()] == [{"Mara"}, set()]
    assert max(radii, default=0) < 10


@EITHER_FORMAT
@pytest.mark.parametrize("deal", ["damage(target, roll(damage))", "do(weapon-attack)"])
@pytest.mark.parametrize("own", ["steps = ['charged = 2', '{}']", "takes.charged = 'flag'\nsteps = '{}'"])
def test_a_name_of_ones_own_adds_no_dice(tmp_path, version, deal, own):
    scene = table_with(tmp_path, "[actions.x]\ntakes.target = 'token'\n" + own.format(deal), version)
    line = "Mara: x Orc charged" if "flag" in own else "Mara: x Orc"
    scene.do(line, dice=([15] if deal.startswith("do") else []) + [6] * 12)
    assert scene.hp("Orc") == 7


SHIPPED_NAMES = ["power", "hit", "landed", "surprise", "close", "amount", "length", "distance"]


@EITHER_FORMAT
@pytest.mark.parametrize("name", SHIPPED_NAMES)
def test_a_stat_may_have_any_name_that_the_shipped_rules_use(tmp_path, version, name):
    rules = "".join(f"[stats.{n}]\n[actions.x-{n}]\nsteps = 'damage(actor, {n})'\n" for n in SHIPPED_NAMES)
    scene = table_with(
        tmp_path, rules, version, tokens={"Mara": hero(**{name: 9}), "Orc": foe()}, order=["Mara", "Orc"]
    )
    scene.do("Mara: attack Orc", dice=[15, 6, 6, 6])
    scene.do("Mara: move 0,1")
    scene.do(f"Mara: x-{name}")
    assert (scene.hp("Orc"), scene.hp("Mara"), scene.token("Mara").at) == (7, 1, (0, 1))


@EITHER_FORMAT
def test_a_variable_named_like_a_function_leaves_the_shipped_rules_alone(tmp_path, version):
    rules = "[actions.x]\nsteps = ['distance = 2', 'heal(actor, distance)']"
    scene = table_with(tmp_path, rules, version, tokens={"Mara": hero(), "Orc": foe(9, 0)})
    scene.do("Mara: attack Orc", refused=True)


@EITHER_FORMAT
def test_a_roll_named_like_a_shipped_variable_is_not_made_in_its_place(tmp_path, version):
    scene = table_with(tmp_path, "[rolls.resist]\nsum = 9\n[rolls.pool]\nsum = 9", version)
    scene.do("Mara: attack Orc", dice=[15, 6, 6, 6])
    assert scene.hp("Orc") == 7
    assert "3 successes" in scene.do("Mara: check str", dice=[6, 6, 6])


@pytest.mark.parametrize("version", [1, 2])
def test_a_card_that_needs_a_cell_is_stopped_when_it_is_played_without_one(tmp_path, version):
    rules = f"format = {version}\nextends = 'chaos'\n[cards.torch]\nkind = 'potion'\nsteps = 'place(fire)'"
    scene = Scene(tmp_path, house_rules=rules, tokens={"Mara": hero()})
    assert "cell" in scene.do("potion torch", actor="Mara", refused=True)
    assert not scene.table.game.areas


HUGE = "0x" + "f" * 5000
BEYOND_BOUNDS = {
    "formula": (f"[settings]\nfire_damage = {HUGE}", "digits"),
    "number": (f"[hazards.gas]\nuses = {HUGE}", "digits"),
    "flag": (f"[hazards.gas]\nsecret = [{HUGE}]", "digits"),
    "key": ("[actions.x]\n" + "a." * 2000 + "a = 1", "deep"),
    "header": ("\n[actions" + ".a" * 2000 + "]", "deep"),
}


@pytest.mark.parametrize("name", BEYOND_BOUNDS)
def test_a_value_beyond_all_bounds_is_refused_briefly_at_its_line(tmp_path, name):
    rules, cause = BEYOND_BOUNDS[name]
    english, german = refusal(tmp_path, rules)
    assert ("house.toml, line 4:" in english, cause in english, "Zeile 4" in german) == (True, True, True)
    assert len(english) < len(str(tmp_path)) + 200
