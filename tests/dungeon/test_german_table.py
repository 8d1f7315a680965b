"""What the GM and the players of a German dnd5e table read, and what they do not."""

import pytest

from tests.dungeon.support import dungeon, piece


def table(folder, **keys):
    tokens = {
        "Bram": piece(1, 4, owner="Ben", stats={"passive_perception": 25}),
        "Ada": piece(5, 8, owner="Ann"),
        "Worg": piece(8, 4, "foes"),
    }
    return dungeon(folder, language="de", tokens=tokens, **keys)


@pytest.fixture
def scene(tmp_path):
    return table(tmp_path)


def test_others_hear_nothing_of_a_move_that_went_nowhere(scene):
    scene.do("Grube 3,4")
    assert "Bram kommt nicht weiter" in scene.types("Ben", "ich gehe zum Worg")
    assert scene.types("Ann", "protokoll") == scene.types("Ann", "warum") == "Es ist noch nichts geschehen."
    assert "0 Felder" in scene.types("Ben", "warum")


def test_only_the_gm_reads_the_names_in_a_chain_and_where_it_leads(scene):
    scene.do("falle 12,12 name=Sensen bei=nie schaden=2")
    scene.do("falle 9,9 name=Druckplatte bei=nie löst_aus=Sensen")
    scene.do("falle 5,7 name=Geheimtor teleport=12,12 feuert=Druckplatte")
    heard = scene.types("Ann", "gehe 5,7") + scene.types("Ann", "protokoll") + scene.types("Ann", "warum")
    for secret in ("Geheimtor", "Druckplatte", "Sensen", "12,12"):
        assert secret in scene.do("warum")
        assert secret not in heard
    assert "12,12" not in scene.types("GM", "warum")


def test_the_dead_are_healed_only_once_the_gm_has_cleared_that(scene):
    scene.do("schaden Ada Worg 30")
    scene.do("zustand Ada tot")
    assert "aufheben Ada tot" in scene.do("heilen Ada Worg 5")
    assert (scene.hp("Ada"), scene.hp("Worg")) == (0, 5)
    scene.do("aufheben Ada tot")
    scene.do("heilen Ada 5")
    assert scene.hp("Ada") == 5


def test_why_cites_nothing_for_a_plain_step(tmp_path):
    scene = table(tmp_path, house_rules='format = 2\nextends = "dnd5e"\nsettings.flanking = "opposite"')
    scene.do("Ada: bewegen 5,9")
    assert scene.do("warum").endswith("Ada geht 1 Feld weit.")
    scene.do("stellen Bram 7,4")
    assert "flankiert" in scene.do("Ada: bewegen 9,9 9,4")
    assert "Flankieren:" in scene.do("warum")


def test_a_death_save_is_explained(scene):
    for line in ("todesrettungswurf", "death save", "hilfe todesrettungswurf", "I roll a death save"):
        assert scene.types("Ann", line).startswith("Bei 0 LP würfelst du"), line


def test_help_and_refusals_name_options_in_german(scene):
    answers = {
        "hilfe falle": "zündet=NAME",
        "hilfe anpassen": "[gespannt=nein]",
        "falle 1,1 zünden=Sensen": "Meinst du zündet?",
        "fläche 2,2 umkreis=9999": "„umkreis“ muss",
        "fläche 2,2 richtung=3,3": "Zu „richtung“ gehört noch: kegel, linie, wand.",
        "schaden Ada 5 probe=ges": "sg=ZAHL",
    }
    for line, answer in answers.items():
        assert answer in scene.types("GM", line)
