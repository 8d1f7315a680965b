"""Hands of cards and summonings, beyond what a scenario can say."""

import pytest

from gridwarden.rules.model.board import Deed
from gridwarden.rules.model.effects import NoteChanged
from gridwarden.rules.model.hand import Held, read_hand, write_hand
from gridwarden.rules.model.notes import Abilities
from tests.harness import Scene
from tests.language.support import table_with
from tests.rules.cast import foe, hero

WOLF = foe() | {"at": [9, 9], "visible": False, "owner": ""}


def table(folder, hand, **keys):
    mara = hero(magic_skill=1, hand_cards=hand) | {"owner": "Alice"}
    return Scene(folder, tokens={"Mara": mara, "Orc": foe() | {"owner": ""}, "Wolf": WOLF}, **keys)


def hand(scene):
    return scene.token("Mara").stats["hand_cards"]


def ruled(scene, line):
    scene.do(line)
    return scene.rulings()[-1].number


def undo_alone(scene, number):
    scene.do(f"undo {number}")
    if scene.table.game.questions:
        scene.do("yes")


@pytest.mark.parametrize(
    ("written", "held"),
    [
        ("2 Heiltrank", Held("Heiltrank", 2)),
        ("2x Heiltrank;", Held("Heiltrank", 2)),
        (" Heiltrank  × 2", Held("Heiltrank", 2)),
        ("Heiltrank (2)", Held("Heiltrank", 2)),
        ("Hex 2", Held("Hex 2")),
        ("*Wilder Hieb (1/3)", Held("Wilder Hieb", 1, 3, 2, any_time=True)),
        ("Spott x2 5/2, Seil x0, -", Held("Spott", 2, 5)),
    ],
)
def test_a_hand_is_read_as_people_write_it(written, held):
    assert read_hand(written) == [held] == read_hand(write_hand([held]))


@pytest.mark.parametrize(
    ("undone", "left"),
    [
        ([0], "healing, Hieb 1/3"),
        ([1], "Hieb 2/3"),
        ([3], "Hieb 2/3"),
        ([0, 2, 1, 3], "healing x2, Hieb 3/3"),
    ],
)
def test_an_earlier_play_is_taken_back_alone(tmp_path, undone, left):
    scene = table(tmp_path, "healing x2, Hieb 3/3")
    numbers = [ruled(scene, f"Mara: {line}") for line in ("potion healing", "card Hieb") * 2]
    for index in undone:
        undo_alone(scene, numbers[index])
    assert set(read_hand(hand(scene))) == set(read_hand(left))


def test_a_later_play_still_counts_when_the_first_is_taken_back(tmp_path):
    scene = table(tmp_path, "taunt x2")
    first = ruled(scene, "Mara: card taunt Orc")
    scene.do("Mara: card taunt Orc")
    undo_alone(scene, first)
    assert hand(scene) == "taunt x2 1/2"


def test_an_amended_spell_uses_its_card_once(tmp_path):
    scene = table(tmp_path, "forked-bolt")
    scene.do("Mara: cast Orc forked-bolt")
    scene.do("amend +2")
    assert hand(scene) == "forked-bolt 1/2"


def test_a_hand_is_its_player_s_secret(tmp_path):
    scene = table(tmp_path, "Geheimplan, taunt")
    assert "Geheimplan" in scene.types("Alice", "hand") + scene.types("Alice", "card Nichts")
    scene.types("Alice", "card taunt Orc")
    scene.do("undo")
    assert "Geheimplan" not in str(scene.chat("Bob"))


@pytest.mark.parametrize(
    ("trait", "left"),
    [("used_up = true", "-"), ("endless = true", "taunt"), ("returns = \"'round'\"", "taunt 1/1")],
)
def test_a_card_says_how_long_it_lasts(tmp_path, trait, left):
    tokens = {"Mara": hero(hand_cards="taunt"), "Orc": foe()}
    scene = table_with(tmp_path, f"cards.taunt.{trait}", tokens=tokens, order=["Mara", "Orc"])
    for line in ("Mara: card taunt Orc", "next", "next"):
        scene.do(line)
    assert hand(scene) == left


def test_the_summoner_s_player_leads_the_copy_on_the_table(tmp_path):
    scene = table(tmp_path, "Wolf", order=["Mara", "Orc"])
    scene.types("Alice", "summon Wolf 1,1")
    copy = scene.token("Wolf #1")
    shown = scene.board.tokens[copy.id]
    assert (shown.at, shown.visible, shown.owners) == ((1, 1), True, {"Alice"})
    assert shown.stats["summoner"] == "Mara" and scene.table.game.side(copy) == "party"
    scene.do("next")
    scene.do("next")
    assert "hits Orc" in scene.types("Alice", "attack Orc", dice=[19, *[1] * 9])


def test_no_player_learns_a_hidden_name_by_summoning(tmp_path):
    scene = table(tmp_path, "")
    there, missing = (scene.types("Alice", f"summon {name}") for name in ("Wolf", "Bear"))
    assert there == missing and len(scene.board.tokens) == 3


def test_on_a_table_that_cannot_copy_tokens_the_gm_is_told(tmp_path):
    scene = table(tmp_path, "Wolf 1/1")
    game = scene.table.game
    game.apply(NoteChanged(game.notes.get(Abilities), Abilities(frozenset(Deed) - {Deed.SPAWN})))
    assert "yours to do" in scene.do("Mara: summon Wolf")
    assert hand(scene) == "Wolf 0/1" and len(game.tokens) == 3
