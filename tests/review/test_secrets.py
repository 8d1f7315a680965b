"""The players' copy, and names that try to be more than text."""

import csv
import io
import json

import pytest
from attrs import evolve

from gridwarden.rules.model.board import Wall
from gridwarden.rules.model.ruling import Remark
from tests.review.evening import FORMATS, foe, hero


def on_map(**changes):
    return lambda table: evolve(table, maps=(evolve(table.maps[0], **changes),))


def pieces(replay, shelf):
    patches = [replay["opening"], *(step["patch"] for step in replay["steps"])]
    return [view for patch in patches for view in patch.get(shelf, {}).values() if view]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("format", FORMATS)
def test_t13(play, format, language):
    tokens = {
        "Mara": hero([0, 0], weapon_skill=1),
        "Strahd": foe([1, 0], hp=73519, ac=7717),
        "Lurker": foe([5, 5], visible=False),
    }
    game = play(tokens, opening=on_map(walls=(Wall((4441, 0), (4441, 1), door=True, secret=True),)))
    game.edit("Strahd", name_concealed=True)
    game.do("trap 6663,0 damage=9d8 name=Guillotine")
    game.do("trap 6,5 damage=2")
    game.table.report(Remark("The butler did it"))
    game.do("begin all", dice=[1, 20])
    game.do("join Lurker")
    game.do("grab Mara", actor="Strahd", dice=[1, 1, 1, 6, 6, 6])
    game.board.drag("Lurker", [(7, 5)])
    game.do("force attack Strahd", actor="Mara", dice=[15])
    game.do("condition Strahd incapacitated")
    game.do("force attack Strahd", actor="Mara", dice=[15])
    game.do("condition Strahd prone")
    game.do("undo")
    game.do("undo")
    game.do("heal Strahd 1")
    game.do("next")
    secrets = ["Strahd", "73519", "7717", "Lurker", "6663", "9d8", "Guillotine", "butler"]
    gm, players = (game.export(format, audience, language) for audience in ("gm", "players"))
    assert [secret for secret in secrets if secret not in gm] == []
    assert [secret for secret in (*secrets, "4441", "force attack") if secret in players] == []
    assert {"en": "Mara hits someone", "de": "Mara trifft jemand"}[language] in players


def test_a_hidden_way_is_not_replayed(play):
    game = play({"Mara": hero([0, 0]), "Spy": foe([5, 5])})
    game.board.drag("Spy", [(6, 5)])
    game.do("condition Spy hidden")
    game.board.drag("Spy", [(77, 5)])
    game.board.drag("Mara", [(1, 0)])
    game.board.drag("Spy", [(8, 8)])
    game.do("clear Spy hidden")
    replay = game.replay("players")
    assert "77" not in json.dumps(replay)
    assert [view["at"] for view in pieces(replay, "tokens") if view["name"] == "Spy"] == [
        (5, 5),
        (6, 5),
        (8, 8),
    ]
    assert game.totals("players")["Spy"]["distance"] == 1


def test_what_the_gm_set_up_and_hid_again_stays_out(play):
    game = play({"Mara": hero([0, 0]), "Dragon": foe([5, 5]), "Innkeeper": foe([3, 3])})
    game.edit("Dragon", visible=False)
    game.board.drag("Mara", [(1, 0)])
    assert {view["name"] for view in pieces(game.replay("players"), "tokens")} == {"Mara", "Innkeeper"}


def test_under_fog_players_see_only_what_they_met(play):
    game = play({"Mara": hero([0, 0]), "Orc": foe([2, 2]), "Boss": foe([30, 30])}, opening=on_map(fog=True))
    game.do("fire 1,0")
    game.do("fire 31,31")
    game.board.drag("Mara", [(2, 0)])
    game.do("begin Mara Orc")
    game.do("end")
    replay = game.replay("players")
    assert {view["name"] for view in pieces(replay, "tokens")} == {"Mara", "Orc"}
    assert [view["cells"] for view in pieces(replay, "areas")] == [[(1, 0)]]


@pytest.mark.parametrize("format", FORMATS)
def test_a_fight_on_a_hidden_map_leaves_no_trace(play, format):
    game = play({"Ghoul": foe([0, 0]), "Wight": foe([1, 0])}, opening=on_map(visible=False))
    game.do("begin Ghoul Wight")
    game.do("damage Ghoul 3")
    for span in ({}, {"fight": 1}):
        text = game.export(format, "players", **span)
        assert [word for word in ("Crypt", "Ghoul", "Wight") if word in text] == []


def test_who_laid_a_trap_is_for_the_gm(play):
    game = play({"Mara": hero([0, 0]), "Kobold": foe([4, 3], traps=1)})
    game.do("force lay-trap 3,0 damage=4", actor="Kobold")
    game.board.drag("Mara", [(6, 0)])
    assert game.totals()["Kobold"]["damage_dealt_by_source"] == {"trap": 4}
    assert game.totals("players").get("Kobold", {"damage_dealt": 0})["damage_dealt"] == 0
    assert pieces(game.replay("players"), "areas") == []


def test_the_felling_blow_does_not_tell_a_strangers_health(play):
    game = play({"Orc": foe([0, 0], hp=7)})
    game.do("damage Orc 12")
    assert game.totals("players")["Orc"]["damage_taken"] == 12


NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "a;=2+2", "@everyone **x** [y](z)", "</script><b>", "-3\n+4"]


@pytest.fixture
def odd_names(play):
    game = play({f"n{index}": foe([index, 0], name=name) for index, name in enumerate(NAMES)})
    game.do("begin all")
    for index in range(len(NAMES)):
        game.do(f'damage "#n{index}" 1')
        game.do("next")
    return game


def test_names_stay_text_in_a_spreadsheet(odd_names):
    text = odd_names.export("csv")
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []
    assert "'=1+1 takes 1 damage" in text


def test_names_stay_text_in_markdown_json_and_html(odd_names):
    markdown, html = odd_names.export("md"), odd_names.export("html")
    assert [each for each in ("<", "@everyone", "**x**", "[y]", "\n+4") if each in markdown] == []
    assert sorted(odd_names.totals()) == sorted(NAMES)
    assert ("<img" in html, html.count("</script>")) == (False, 2)
