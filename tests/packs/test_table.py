"""What a scenario cannot show: who hears what, drags in segments, amendments and the clock."""

import pytest

from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.model.events import Move, TokensMoved
from tests.harness import Scene, daemon_with, document, until


def hero(at, owner="Alice", **stats):
    return {"side": "party", "at": at, "owner": owner, "stats": stats}


def foe(at, **keys):
    return {"at": at, "owner": "", **keys}


def test_an_opportunity_is_offered_to_its_player_alone(tmp_path):
    tokens = {"Ada": hero([5, 5]), "Bo": hero([0, 0], "Bob"), "Orc": foe([8, 5])}
    scene = Scene(tmp_path, ruleset="dnd5e", order=["Orc", "Ada", "Bo"], tokens=tokens)
    scene.board.drag("Orc", [(6, 5), (6, 6), (8, 6)])
    assert ["opportunity attack against Orc" in line for line in scene.chat("Alice")] == [True]
    assert not scene.chat("Bob")
    assert "No such question" in scene.types("Bob", "yes")
    assert "Ada makes an opportunity attack on Orc" in scene.types("Alice", "yes")


@pytest.mark.parametrize(
    "unseen", [{"visible": False}, {"conditions": ["hidden"]}, {"conditions": ["invisible"]}]
)
def test_an_unseen_creature_prompts_nobody(tmp_path, unseen):
    tokens = {"Ada": hero([5, 5]), "Orc": foe([6, 5], **unseen)}
    scene = Scene(tmp_path, ruleset="dnd5e", order=["Orc", "Ada"], tokens=tokens)
    scene.board.drag("Orc", [(9, 5)])
    assert not scene.table.game.questions
    assert not scene.chat("Alice")


def test_slipping_round_a_corner_is_still_seen(tmp_path):
    tokens = {"Ada": hero([5, 5]), "Orc": foe([6, 5])}
    scene = Scene(tmp_path, ruleset="dnd5e", order=["Orc", "Ada"], tokens=tokens, walls=[[7, 0, 7, 5]])
    scene.board.drag("Orc", [(7, 5), (7, 1)])
    assert len(scene.table.game.questions) == 1


def test_a_spotted_trap_is_told_to_the_spotter_and_never_through_a_wall(tmp_path):
    tokens = {"Ada": hero([0, 0], passive_perception=15), "Bo": hero([0, 9], "Bob")}
    scene = Scene(tmp_path, ruleset="dnd5e", tokens=tokens, walls=[[0, 1, 3, 1]])
    scene.do("darts 1,2")
    scene.do("hidden-pit 6,0")
    scene.board.drag("Ada", [(1, 0)])
    assert not scene.chat("Alice")
    scene.board.drag("Ada", [(5, 0), (8, 0)])
    assert "hidden-pit, 2 cells east" in scene.chat("Alice")[-1]
    assert scene.token("Ada").at == (4, 0)
    assert not scene.chat("Bob")
    assert not scene.board.drawings


@pytest.mark.parametrize("visible", [True, False])
def test_a_pit_shows_once_someone_is_seen_to_fall_in(tmp_path, visible):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Orc": foe([0, 0], visible=visible, stats={"hp": 9})})
    scene.do("pit 1,0")
    scene.board.drag("Orc", [(3, 0)])
    assert scene.token("Orc").at == (1, 0)
    assert bool(scene.board.drawings) == visible
    scene.do("undo")
    assert not scene.board.drawings


def test_only_the_gm_learns_who_noticed(tmp_path):
    tokens = {
        "Ada": hero([0, 0]),
        "Orc": foe([5, 5], stats={"passive_perception": 12}),
        "Elf": foe([6, 5], stats={"passive_perception": 16}),
    }
    scene = Scene(tmp_path, ruleset="dnd5e", tokens=tokens)
    assert scene.types("Alice", "hide total=14") == "Ada hides, with Stealth 14."
    assert "hidden from Orc (passive 12). Elf notices Ada (passive 16)" in scene.chat("GM")[-1]
    assert "advantage" not in scene.types("Alice", "attack Elf")
    assert "advantage" not in scene.types("Alice", "attack Orc"), "the first attack gave her away"


def test_temporary_hit_points_are_never_in_both_writes(tmp_path):
    scene = Scene(tmp_path, ruleset="dnd5e", tokens={"Ada": hero([0, 0], hp=20, hp_temp=5)})
    scene.do("damage Ada 8")
    assert [(each.stat, each.harm) for each in scene.rulings()[-1].effects] == [("hp_temp", 5), ("hp", 3)]


@pytest.mark.parametrize(("ruleset", "reach"), [("hexfield", 3), ("slowfast", 5)])
def test_the_segments_of_one_drag_are_one_move(tmp_path, ruleset, reach):
    scene = Scene(tmp_path, ruleset=ruleset, order=["Ada"], tokens={"Ada": hero([0, 0])})
    for x in range(reach + 1):
        scene.table.report(TokensMoved((Move("Ada", ((x, 0), (x + 1, 0)), id="ruler"),)))
    assert scene.token("Ada").at == (reach, 0)
    scene.do(f"move {2 * reach},0", actor="Ada")
    scene.do("move 0,1", actor="Ada", refused=True)


def test_an_amended_block_is_paid_for_once(tmp_path):
    stats = {"hp": 9, "fight": 2, "weapon_damage": 1}
    tokens = {"Ada": hero([0, 0], **stats), "Orc": foe([1, 0], stats=stats)}
    scene = Scene(tmp_path, ruleset="slowfast", order=["Ada", "Orc"], tokens=tokens)
    scene.do("next")
    scene.do("attack Ada", actor="Orc", dice=[6, 6])
    scene.types("Alice", "block", dice=[6, 1])
    assert scene.hp("Ada") == 8
    scene.do("amend +1 shield", dice=[6])
    assert scene.hp("Ada") == 9
    assert "actions 1" in scene.do("help", actor="Ada")
    assert not scene.table.game.questions


def test_a_waiting_roll_keeps_its_modifier_to_itself(tmp_path):
    scene = Scene(tmp_path, ruleset="slowfast", tokens={"Ada": hero([0, 0], fight=2, move=2)})
    scene.types("Alice", "own-dice on")
    scene.do("modify Ada +1")
    assert "3D6" in scene.types("Alice", "check fight")
    assert "2D6" in scene.types("Alice", "check move")


async def test_the_daemon_skips_a_turn_whose_time_has_run_out(tmp_path):
    (tmp_path / "house.toml").write_text('extends = "hexfield"\n[settings]\nturn_seconds = 0.1', "utf-8")
    tokens = {"Ada": hero([0, 0], dexterity=9), "Wolf": foe([3, 0], stats={"dexterity": 2})}
    (tmp_path / "scene.toml").write_text(document({"ruleset": "house.toml", "tokens": tokens}), "utf-8")
    table = {"adapter": "builtin", "ruleset": "house.toml", "scenario": "scene.toml"}
    async with daemon_with(tmp_path, table) as desk:
        await until(lambda: desk.table.joined)
        assert "Ada has 0.1 seconds" in desk.do("begin")
        await until(lambda: desk.table.game.fights["map"].order.current, "Wolf")
        assert any("Ada's time is up" in say.text for say in desk.table.adapter.chat)


def test_a_house_rule_outranks_an_edition(tmp_path):
    rules = 'extends = "dnd5e"\n[settings]\nedition = 5.2\n[hazards.collapsing-roof]\ndamage = 7'
    scene = Scene(tmp_path, house_rules=rules, tokens={"Ada": hero([0, 0], hp=20, save_dex=0)})
    scene.do("roof 1,0")
    assert "short of 13" in scene.do("move 1,0", actor="Ada", dice=[12])
    assert scene.hp("Ada") == 13


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("[settings]\nedition = 3.5", "5.1, 5.2"),
        ("[variants.editon.x]\nsettings = {}", "Did you mean edition?"),
    ],
)
def test_a_slip_about_the_edition_is_named(tmp_path, rules, cause):
    with pytest.raises(Problem) as problem:
        Scene(tmp_path, house_rules=f'extends = "dnd5e"\n{rules}', tokens={})
    assert cause in catalogue("en").render(problem.value.args[0])


@pytest.mark.parametrize(
    ("edges", "faces", "total"), [("cancel", [5], 5), ("majority", [5, 2], 2), ("advantage", [5, 9], 9)]
)
def test_advantage_against_disadvantage_is_a_setting(tmp_path, edges, faces, total):
    ada = {"at": [0, 0], "conditions": ["advantage", "disadvantage", "poisoned"]}
    scene = Scene(
        tmp_path, house_rules=f'extends = "dnd5e"\n[settings]\nedges = "{edges}"', tokens={"Ada": ada}
    )
    assert f"Stealth: {total} =" in scene.do("check stealth", actor="Ada", dice=faces)


def test_undoing_a_harmful_move_brings_back_the_grapple_that_it_broke(tmp_path):
    scene = Scene(
        tmp_path, ruleset="dnd5e", tokens={"Ada": hero([0, 0]), "Orc": foe([1, 0], stats={"hp": 9})}
    )
    scene.do("condition Ada grappled with=Orc")
    scene.do("trap 3,0 damage=2")
    scene.board.drag("Orc", [(4, 0)])
    assert scene.conditions("Ada") == []
    scene.do("undo")
    assert scene.conditions("Ada") == ["grappled"]


def test_where_hit_points_stop_is_a_setting(tmp_path):
    rules = 'extends = "slowfast"\n[settings]\nleast_hp = -3'
    scene = Scene(tmp_path, house_rules=rules, tokens={"Ada": hero([0, 0], hp=2)})
    scene.do("damage Ada 9")
    assert scene.hp("Ada") == -3
    scene.do("undo")
    assert scene.hp("Ada") == 2


def test_a_crawl_gives_no_hint_of_moving_while_prone(tmp_path):
    ida = {"at": [0, 0], "stats": {"hp": 3}, "conditions": ["prone"]}
    scene = Scene(tmp_path, ruleset="slowfast", tokens={"Ida": ida}, order=["Ida"])
    said = [scene.do(line) for line in ("Ida: crawl 2,0", "next", "Ida: crawl", "Ida: move 4,0")]
    assert scene.token("Ida").at == (4, 0) and "though prone" not in str(said)
