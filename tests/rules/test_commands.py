"""Addressing tokens, slips of the pen, and what players may find out."""

import re

import pytest
from attrs import evolve

from gridwarden.rules.model.board import Map
from gridwarden.rules.model.events import MapSeen, TokenGone
from tests.harness import Scene
from tests.rules.cast import FAILS, foe, hero


@pytest.fixture
def scene(tmp_path):
    goblins = {f"g{n}": foe(n, 5, hp=7, keys={"name": "Goblin"}) for n in (1, 2, 3)}
    ghost = foe(1, 1, keys={"visible": False})
    return Scene(tmp_path, tokens={"Mara": hero(), "Großer Ork": foe(ac=17), "Ghost": ghost, **goblins})


@pytest.mark.parametrize(
    "typed", ["Großer Ork", "grosser ork", '"Großer Ork"', "„Großer Ork“", "@1,0", "@1A"]
)
def test_names_with_spaces_and_umlauts(scene, typed):
    scene.do(f"schaden {typed} 2W6 + 1", dice=[1, 2])
    assert scene.hp("Großer Ork") == 6


@pytest.mark.parametrize("typed", ["Goblin #3", "Goblin#3", "goblin 3", "Goblin@3,5", "#g3"])
def test_t15_twins_are_told_apart(scene, typed):
    scene.table.report(TokenGone("g1"))
    assert "Goblin #3 takes 5" in scene.do(f"damage {typed} 5")
    assert (scene.hp("g2"), scene.hp("g3")) == (7, 2)


def test_a_twin_is_never_guessed(scene):
    assert "(3) damage Goblin #3 2" in scene.do("damage Goblin 2", refused=True)
    assert "Which" in scene.do("force Mara: attack Goblin -2", refused=True)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("atacck Ork", "Did you mean attack?"),
        ("Mara: angirf Ork", "Did you mean Angriff?"),
        ("damage Marrra 2", "Did you mean Mara?"),
        ("condition Mara prohnee", "Did you mean prone?"),
        ("set Mara hpp=3", "Did you mean HP?"),
        ("set Mara hp=viel", "not a number"),
        ("trap 3,0 damge=4", "Did you mean damage?"),
        ("trap 3,0 damage=vier", "no number or dice"),
        ("trap 3,0 save=ref", "add cl=NUMBER"),
        ("trap", "Something is missing"),
        ("fire dahinten", "not a cell"),
        ("damage Mara -3", "too small"),
        ("damage Mara 99999d6", "at most 1000 dice"),
        ("damage Mara 1/0", "divides by zero"),
        ("Mara: move 99999,0", "at most 2000 cells"),
        ("next", "No fight"),
        ("attack Mara", "With which token"),
        ("", "Something is missing"),
        ("x" * 5000, "longer than"),
    ],
)
def test_a_slip_is_refused_with_its_cause_and_changes_nothing(scene, typed, said):
    last = scene.table.journal.last
    assert said in scene.do(typed, refused=True)
    assert scene.table.journal.last == last


def test_a_missing_stat_is_named_and_never_guessed(scene):
    scene.do("set Mara str=")
    assert "Mara has no STR" in scene.types("Alice", "check str")
    assert "Mara has no STR" in scene.chat("GM")[-1]
    scene.do("fire 0,1 0,2")
    scene.board.drag("Mara", [(0, 3)])
    assert (scene.chat("GM")[-1].count("Mara has no STR"), scene.hp("Mara"), scene.token("Mara").at) == (
        1,
        10,
        (0, 3),
    )


@pytest.mark.parametrize("line", ["attack {}", "{}: dodge", "potion healing {}"])
@pytest.mark.parametrize(
    ("there", "absent"), [("Ghost", "Spook"), ("@1,1", "@7,7"), ("#Ghost", "#Spook"), ("Ghots", "Spoko")]
)
def test_a_player_cannot_tell_a_hidden_token_from_none(scene, line, there, absent):
    assert scene.types("Alice", line.format(there)) == scene.types("Alice", line.format(absent)).replace(
        absent, there
    )


def test_disarming_does_not_probe_for_traps(scene):
    empty = scene.types("Alice", "disarm-trap 2,2", dice=FAILS)
    scene.do("trap 2,2 damage=4")
    assert scene.types("Alice", "disarm-trap 2,2", dice=FAILS) == empty


def test_a_traps_cells_are_never_repeated_in_chat(scene):
    for line in (
        "trap 7,3 damage=4",
        "areas",
        "why",
        "log",
        "arm 7,3",
        "trap 7,3 7,4 oops 7,3",
        "remove 7,3",
        "undo",
    ):
        scene.types("GM", line)
    assert not any("7,3" in say.text for say in scene.board.chat)
    assert "7,3" in scene.do("areas")


def test_a_secret_typed_in_public_is_pointed_out(scene):
    assert "everyone could read that" in scene.types("GM", "trap 7,3", overheard=True)


def test_t13_a_concealed_name_and_enemy_numbers_stay_with_the_gm(scene):
    scene.board.edit(evolve(scene.board.tokens["Großer Ork"], name_concealed=True))
    scene.do("trap 9,9 damage=1")
    scene.do("Großer Ork: grab Mara", dice=[1] * 6)
    scene.types("Alice", "attack @1,0", dice=[19, 6, 6, 6])
    scene.do("condition Großer Ork prone")
    scene.do("undo")
    scene.do("undo")
    for line in ("why", "log", "help", "attack Groser Orc"):
        scene.types("Alice", line)
    heard = " ".join(scene.chat("Alice"))
    assert "Mara hits someone" in heard
    assert not re.search(r"Großer|17|10 →|→ 7|trap:|9,9", heard)
    assert "Großer Ork: AC 17; HP 10 → 7" in " ".join(scene.chat("GM"))


def test_under_fog_an_npc_is_spoken_of_only_once_it_fights(scene):
    scene.table.report(MapSeen(Map("map", "Map", fog=True)))
    scene.do("damage #g1 1")
    assert scene.chat("Alice") == []
    assert "name who fights" in scene.do("begin", refused=True)
    scene.do("begin party Goblin #1")
    scene.do("damage #g1 1")
    heard = " ".join(scene.chat("Alice"))
    assert "Goblin takes 1" in heard
    assert "Ork" not in heard


def test_t12_one_who_is_not_in_play_gives_no_flanking_and_no_hint(tmp_path):
    house = 'extends = "chaos"\n[settings]\nflanking = "opposite"'
    tokens = {"Orc": foe(4, 5), "Hero": hero(5, 5), "Lurker": foe(6, 5, keys={"visible": False})}
    scene = Scene(tmp_path, house_rules=house, tokens=tokens)
    assert "flanking" not in scene.do("Orc: attack Hero", dice=[2])
    assert not re.search("Lurker|flank", " ".join(scene.chat("Alice")))
    scene.board.edit(evolve(scene.board.tokens["Lurker"], visible=True))
    assert "advantage: flanking" in scene.do("Orc: attack Hero", dice=[2, 3])


def test_why_names_dice_rules_and_assumptions(scene):
    scene.do("condition Großer Ork prone")
    scene.types("Alice", "attack Großer Ork", dice=[14])
    why = scene.do("why")
    assert "17 = D20 14 + prone 3, not above AC 17" in why
    assert "C26: Attacks on a prone creature get +3." in why
    scene.types("Alice", "attack Großer Ork", dice=[15, 6, 5, 1])
    assert "Assumption, not the rulebook's word: attribute_points = str + ref + int" in scene.do("why")
    assert "Here: STR + REF + INT." in scene.types("Alice", "warum")


def test_help_lists_what_a_token_can_do_now(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe()})
    assert "stand" not in scene.types("Alice", "help")
    scene.do("condition Mara prone")
    scene.types("Alice", "step")
    said = scene.types("Alice", "help")
    assert "minor actions 3, movement 7" in said
    assert "stand" in said
    assert not re.search(r"charge|lay-trap|undo", said)
    assert "attack TARGET [close]" in scene.types("Alice", "hilfe angriff")


def test_help_tells_a_player_with_several_tokens_how_to_choose(tmp_path):
    scene = Scene(tmp_path, tokens={"Mara": hero(), "Ilva": hero(1, 0)})
    assert "You have Mara, Ilva. For what one of them can do, type: !Mara: help" in scene.types(
        "Alice", "help"
    )


def test_rules_and_modes_are_named_in_the_readers_language(tmp_path):
    scene = Scene(tmp_path, language="de", tokens={"Mara": hero(0, 0)})
    assert scene.do("rule all ask") == "Alle Regeln ohne eigene Einstellung stehen jetzt auf: nachfragen."
    scene.do("regel Feuer aus")
    assert scene.do("rule").endswith("automatisch. Abweichende Regeln: alle nachfragen, Feuer aus")


def test_help_gives_no_figure_for_a_movement_without_limit(tmp_path):
    scene = Scene(tmp_path, ruleset="pf2e", order=["Ada"], tokens={"Ada": {"at": [0, 0], "stats": {"hp": 9}}})
    scene.do("Ada: move 2,0")
    assert "has left" not in scene.types("Ada", "help")
