"""Any chain of amend and undo ends where the surviving rulings alone would have led."""

from functools import cache
from itertools import permutations

import pytest
from attrs import evolve

from gridwarden.bridge.config.rulesets import shipped_ruleset
from tests.harness import Scene
from tests.rules.cast import foe, hero

FIFTH = {"hp": 10, "hp_max": 10, "ac": 12, "save_dex": 0, "save_con": 0}


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(hp=14), "Orc": foe(hp=14)})


def fifth(folder, **stats):
    return Scene(folder, ruleset="dnd5e", tokens={"Orc": foe(**FIFTH | stats)})


def last(scene):
    return scene.table.journal.last


def sheet(scene, name="Orc"):
    """As the table shows it."""
    token = scene.board.tokens[name]
    return dict(token.stats), sorted(each.name for each in token.conditions), token.at


def test_a1_however_often_it_is_amended_one_blow_lands_once(scene):
    scene.do("attack Orc", dice=[15, 6, 6, 6])
    for change, hp in (("+2", 11), ("+1", 11), ("-20", 14), ("-1", 14), ("+20", 11)):
        scene.do(f"amend {change}", dice=[])
        assert (scene.hp("Orc"), scene.dice.asked) == (hp, [])
    for hp in (14, 14, 11, 11, 11, 14):
        scene.do("undo")
        assert sheet(scene)[0]["hp"] == hp
    assert "minor actions 4" in scene.do("help")


@pytest.mark.parametrize("asking", [False, True])
def test_a1_a_trap_is_amended_with_its_first_dice(tmp_path, asking):
    scene = fifth(tmp_path)
    scene.do("rule trap ask" if asking else "rule trap auto")
    scene.do("trap 2,0 damage=2d4 save=dex cl=13 on_save=none condition=prone")
    scene.dice.script([10, 3, 4])
    scene.board.drag("Orc", [(4, 0)])
    if asking:
        scene.do("yes")
    for change, hp, conditions in (
        ("+1", 3, ["prone"]),
        ("+2", 10, []),
        ("+1", 10, []),
        ("-2", 3, ["prone"]),
    ):
        scene.do(f"amend {change}", dice=[])
        assert (scene.hp("Orc"), sheet(scene)[1:], scene.dice.asked) == (hp, (conditions, (4, 0)), [])
    assert not scene.table.game.questions


def test_a1_what_an_action_grants_is_granted_once(scene):
    scene.do("dash")
    left = scene.do("help")
    for _ in range(2):
        scene.do("amend")
        assert scene.do("help") == left


@pytest.mark.parametrize("blow", ["damage Orc 7", "damage Orc 7 type=fire"])
def test_a2_a_blow_that_changed_nothing_is_a_ruling(tmp_path, blow):
    scene = fifth(tmp_path, hp=3, immunities="fire")
    for line in ("damage Orc 3", blow, "undo"):
        scene.do(line)
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (0, ["prone", "unconscious"])


def test_a3_a_condition_keeps_its_other_cause(scene):
    scene.do("condition Orc unconscious")
    given = last(scene)
    for line in ("damage Orc 20", "undo"):
        scene.do(line)
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (14, ["unconscious"])
    for line in ("damage Orc 20", f"force undo {given}"):
        scene.do(line)
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (0, ["unconscious"])
    scene.do("undo")
    assert (scene.hp("Orc"), scene.conditions("Orc")) == (14, [])


LINES = {
    "overkill": ("damage Orc 8", "damage Orc 8", "damage Orc 1", "heal Orc 4"),
    "temporary": ("set Orc hp_temp=5", "damage Orc 4", "damage Orc 7", "damage Orc 6"),
    "maximum": ("damage Orc 3", "heal Orc 9", "damage Orc 12", "heal Orc 2"),
    "set": ("damage Orc 10", "set Orc hp=4 ac=15", "damage Orc 5", "set Orc ac=17"),
}


@pytest.mark.parametrize("lines", LINES.values(), ids=LINES)
def test_a4_rulings_can_be_taken_back_in_any_order(tmp_path, lines):
    def outcome(scene):
        stats, conditions, _ = sheet(scene)
        return stats["hp"], stats.get("hp_temp", 0), stats["ac"], "unconscious" in conditions

    def played(chosen):
        scene = fifth(tmp_path)
        return scene, [(scene.do(lines[index]), last(scene))[1] for index in chosen]

    @cache
    def outcome_of_only(*chosen):
        return outcome(played(chosen)[0])

    for order in permutations(range(len(lines))):
        scene, numbers = played(range(len(lines)))
        for done, index in enumerate(order, start=1):
            scene.do(f"force undo {numbers[index]}")
            assert outcome(scene) == outcome_of_only(*sorted(order[done:])), (order, done)
        assert scene.conditions("Orc") == []


def test_a4_one_who_would_never_have_fallen_is_not_prone(tmp_path):
    scene = fifth(tmp_path)
    scene.do("damage Orc 8")
    first = last(scene)
    for line in ("damage Orc 8", f"force undo {first}"):
        scene.do(line)
    assert (scene.hp("Orc"), sheet(scene)[1]) == (2, [])


@pytest.mark.parametrize(
    ("made", "unmade"), [("condition Orc prone", "clear Orc prone"), ("fire 3,3", "remove 3,3")]
)
def test_what_a_void_ruling_made_does_not_come_back(scene, made, unmade):
    scene.do(made)
    first = last(scene)
    for line in (unmade, f"force undo {first}", "undo"):
        scene.do(line)
    assert (scene.conditions("Orc"), scene.table.game.areas) == ([], {})


def test_a5_a_plain_drag_is_taken_back_by_its_number_with_its_movement(scene):
    left = scene.do("help")
    scene.do("damage Orc 3")
    scene.board.drag("Mara", [(0, 3)])
    drag = last(scene)
    assert scene.do("help") != left
    assert "the move of Mara" in scene.do(f"undo {drag}")
    assert (sheet(scene, "Mara")[2], scene.hp("Orc"), scene.do("help")) == ((0, 0), 11, left)
    assert "already" in scene.do(f"undo {drag}", refused=True)
    assert "not the number of a ruling" in scene.do(f"undo {last(scene)}", refused=True)


def test_a5_a_bare_undo_passes_over_a_plain_drag_but_not_over_a_save(scene):
    scene.do("end")
    scene.do("fire 0,2")
    scene.do("damage Orc 3")
    scene.dice.script([6, 6, 6])
    scene.board.drag("Mara", [(0, 3)])
    scene.board.drag("Orc", [(5, 0)])
    scene.do("undo")
    assert (sheet(scene, "Mara")[2], scene.hp("Orc")) == ((0, 0), 11)
    scene.do("undo")
    assert (sheet(scene)[2], scene.hp("Orc")) == ((5, 0), 14)


def test_a_hand_edit_is_taken_back_by_its_number(scene):
    token = scene.board.tokens["Orc"]
    scene.board.edit(evolve(token, stats={**token.stats, "hp": 0}))
    scene.do(f"undo {last(scene)}")
    assert (sheet(scene)[0]["hp"], sheet(scene)[1]) == (14, [])


def test_in_watch_mode_an_undo_leaves_the_table_as_it_is(scene):
    scene.do("damage Orc 3")
    config = scene.table.config
    scene.table.reconfigure(evolve(config, policy=evolve(config.policy, watch=True)))
    scene.do("undo")
    assert (scene.hp("Orc"), sheet(scene)[0]["hp"]) == (11, 11)


HOUSE = """
extends = "chaos"
[actions.zap]
takes = { target = "token" }
steps = "damage(target, dice(1, 6))"
"""


@pytest.fixture
def house(tmp_path):
    return Scene(tmp_path, house_rules=HOUSE, tokens={"Mara": hero(), "Orc": foe()})


def test_a6_a_modifier_that_fits_no_roll_is_refused(house):
    house.do("zap Orc", actor="Mara", dice=[4])
    assert "no roll" in house.do("amend +2", refused=True)
    house.do("trap 2,0 damage=1d4")
    house.dice.script([3])
    house.board.drag("Orc", [(2, 0)])
    assert "no roll" in house.do("amend +2", refused=True)
    assert (house.hp("Orc"), house.token("Orc").at) == (3, (2, 0))


def test_a7_an_action_that_is_gone_cannot_be_amended_but_can_be_undone(house):
    house.do("zap Orc", actor="Mara", dice=[4])
    house.table.reconfigure(evolve(house.table.config, ruleset=shipped_ruleset("chaos")))
    assert "no longer there" in house.do("amend +2", refused=True)
    house.do("undo")
    assert house.hp("Orc") == 10


@pytest.mark.parametrize("stop", ["", "stop"])
def test_undoing_the_amendment_of_an_answer_leaves_the_drag_that_asked(tmp_path, stop):
    scene = fifth(tmp_path)
    scene.do("put Orc 0,0")
    scene.do(f"trap 2,0 damage=8 save=dex,con cl=13 {stop}")
    scene.do("rule trap ask")
    scene.board.drag("Orc", [(5, 0)])
    scene.dice.script([5])
    scene.do("answer dex")
    answered, at = last(scene), scene.board.tokens["Orc"].at
    scene.do("amend +10")
    assert scene.hp("Orc") == 6
    assert scene.do("undo").startswith(f"Taken back: #{answered + 1} the amendment of #{answered}.")
    assert (scene.hp("Orc"), scene.board.tokens["Orc"].at) == (2, at)
    assert not any(area.armed and not area.used for area in scene.table.game.areas.values())
    scene.do("undo")
    assert (scene.hp("Orc"), scene.board.tokens["Orc"].at) == (10, (0, 0))


@pytest.mark.parametrize("command", ["undo {}", "amend {} amount=1"])
def test_the_number_of_an_amended_ruling_leads_to_the_amendment_that_stands(tmp_path, command):
    scene = fifth(tmp_path)
    scene.do("damage Orc 2")
    first = last(scene)
    scene.do("amend amount=3")
    scene.do("amend amount=4")
    assert f"now stands as ruling {first + 2}" in scene.do(command.format(first), refused=True)
    for _ in range(3):
        scene.do("undo")
    assert "taken back already" in scene.do(command.format(first), refused=True)


def test_the_gm_is_whispered_only_the_way_back(tmp_path):
    scene = fifth(tmp_path)
    scene.do("damage Orc 4")
    said = scene.types("GM", "undo")
    assert ("HP 6 → 10" in said, "HP 10 → 6" in said) == (True, False)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_drags_that_are_taken_back_in_any_order_end_where_the_first_began(tmp_path, order):
    scene, drags = fifth(tmp_path), []
    for cell in ((3, 0), (3, 3), (6, 6)):
        scene.board.drag("Orc", [cell])
        drags.append(last(scene))
    for index in order:
        scene.do(f"force undo {drags[index]}")
        if scene.table.game.questions:
            scene.do("no")
    assert sheet(scene)[2] == (1, 0)


def test_a_drag_that_was_taken_back_in_between_does_not_hide_an_earlier_one(tmp_path):
    scene = fifth(tmp_path)
    scene.board.drag("Orc", [(2, 2)])
    scene.board.drag("Orc", [(3, 0)])
    first = last(scene)
    scene.board.drag("Orc", [(3, 3)])
    scene.do(f"undo {last(scene)}")
    scene.board.drag("Orc", [(6, 6)])
    second = last(scene)
    for line in (f"force undo {first}", "no", f"undo {second}"):
        scene.do(line)
    assert sheet(scene)[2] == (2, 2)


FALLS = {
    "felled": ("damage Mara 5", "damage Mara 2", "damage Mara 4"),
    "healed": ("damage Mara 6", "heal Mara 3", "damage Mara 2"),
    "spent": ("damage Mara 8", "damage Mara 1", "damage Mara 1"),
}


@pytest.mark.parametrize("lines", FALLS.values(), ids=FALLS)
def test_a_later_blow_comes_off_hit_points_or_mkp_but_not_both(tmp_path, lines):
    def played(chosen):
        scene = Scene(tmp_path, tokens={"Mara": hero(hp=5, mkp=3, pc=True)})
        return scene, [(scene.do(lines[index]), last(scene))[1] for index in chosen]

    def outcome(scene):
        stats, conditions, _ = sheet(scene, "Mara")
        return stats["hp"], stats["mkp"], "unconscious" in conditions

    for order in permutations(range(3)):
        scene, numbers = played(range(3))
        for count, index in enumerate(order, 1):
            scene.do(f"force undo {numbers[index]}")
            assert outcome(scene) == outcome(played(sorted(order[count:]))[0]), order[:count]


def test_healing_is_counted_again_under_the_surviving_maximum(tmp_path):
    scene = fifth(tmp_path)
    scene.do("damage Orc 6")
    scene.do("set Orc hp_max=5")
    lowered = last(scene)
    scene.do("heal Orc 5")
    assert scene.hp("Orc") == 5
    scene.do(f"undo {lowered}")
    assert scene.hp("Orc") == 9


def test_a_refused_amendment_quotes_the_word_that_was_typed(tmp_path):
    scene = fifth(tmp_path)
    scene.do("damage Orc 3")
    assert '"ziel"' in scene.do("ändern ziel=Orc", refused=True)


def test_players_do_not_hear_that_a_hidden_tokens_save_is_amended(tmp_path):
    tokens = {"Mara": hero(**FIFTH), "Spy": foe(keys={"visible": False}, **FIFTH)}
    scene = Scene(tmp_path, ruleset="dnd5e", tokens=tokens)
    scene.do("damage Mara Spy 4 save=dex cl=10", dice=[5, 5])
    heard = scene.chat("Alice")
    for line, hp in (("amend Spy +5", 8), ("amend Spy -5", 6), ("undo", 8), ("undo", 6)):
        scene.do(line)
        assert (scene.hp("Spy"), scene.hp("Mara"), scene.chat("Alice")) == (hp, 6, heard)
    scene.do("amend Mara +5")
    assert "is amended" in scene.chat("Alice")[-1]


def test_nor_does_their_log_show_it_after_a_later_healing(tmp_path):
    tokens = {"Mara": hero(**FIFTH), "Spy": foe(keys={"visible": False}, **FIFTH)}
    scene = Scene(tmp_path, ruleset="dnd5e", tokens=tokens)
    scene.do("damage Mara Spy 4 save=dex cl=10", dice=[5, 5])
    blow = last(scene)
    scene.do("heal Mara 3")
    log, heard = scene.types("Alice", "log"), scene.chat("Alice")
    scene.do(f"force amend {blow} Spy +5")
    assert (scene.hp("Spy"), scene.hp("Mara"), scene.chat("Alice")) == (8, 9, heard)
    assert scene.types("Alice", "log") == log


@pytest.mark.parametrize(
    ("lines", "amended", "amount", "hp", "conditions"),
    [
        (["damage Ada 5", "heal Ada 10"], 0, 8, 21, []),
        (["damage Ada 20", "heal Ada 10"], 0, 25, 10, ["prone"]),
        (["damage Ada 10", "heal Ada 5", "damage Ada 18"], 1, 9, 2, []),
        (["damage Ada 5", "heal Ada 10", "damage Ada 15"], 0, 8, 6, []),
        (["damage Ada 5", "damage Ada 10"], 0, 12, 0, ["prone", "unconscious"]),
        (["damage Ada 5", "set Ada hp=3"], 0, 9, 3, []),
    ],
)
def test_an_amendment_counts_where_its_ruling_stood(tmp_path, lines, amended, amount, hp, conditions):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Ada": hero(**FIFTH | {"hp": 21, "hp_max": 21})})
    first = last(scene) + 1
    for line in lines:
        scene.do(line)
    played = sheet(scene, "Ada")
    scene.do(f"force amend {first + amended} amount={amount}")
    assert (scene.hp("Ada"), sheet(scene, "Ada")[1]) == (hp, conditions)
    scene.do("undo")
    assert sheet(scene, "Ada") == played


def test_a_drag_has_no_option_to_amend(scene):
    scene.do("trap 0,1 damage=3")
    scene.board.drag("Mara", [(0, 1)])
    assert "Give its save a modifier" in scene.do("amend cl=20", refused=True)


def test_failed_death_saves_go_with_the_fall_that_is_taken_back(tmp_path):
    scene = Scene(tmp_path, tokens={"Mara": hero(hp=5, mkp=0, pc=True)})
    scene.do("damage Mara 5")
    fall = last(scene)
    for line in ("damage Mara 1", f"force undo {fall}", "damage Mara 4"):
        scene.do(line)
    assert "failed 1 of 3" in scene.do("damage Mara 1")
