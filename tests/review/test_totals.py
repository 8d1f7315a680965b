import csv
import io
import re

import pytest

from gridwarden.adapters.contract import Link
from gridwarden.adapters.writes import Channel
from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.review.excerpt import exported
from gridwarden.bridge.review.index import Index
from gridwarden.bridge.review.record import record_of
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.model.effects import StatChanged
from gridwarden.rules.model.events import MoveVetoed
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import Corrected
from tests.review.evening import FORMATS, foe, hero


@pytest.fixture
def t18(play):
    """A player deals 8, a trap 5, the GM takes 3 off by hand, the trap is undone."""
    game = play({"Mara": hero([0, 0], str=5), "Ogre": foe([1, 0])})
    game.do("trap 3,0 damage=5")
    game.do("attack Ogre", actor="Mara", dice=[15] + [6] * 8)
    game.board.drag("Ogre", [(4, 0)])
    trap = game.table.journal.last
    game.edit("Ogre", hp=43)
    game.do(f"force undo {trap}")
    assert game.hp("Ogre") == 48
    return game


def test_t18_json_has_all_four_with_their_causes(t18):
    entries = t18.data()["entries"][1:]
    assert [(each["cause"], each["damage"], each["undone"]) for each in entries] == [
        ("command", 8, False),
        ("move", 0, True),
        ("edit", 3, False),
        ("command", 0, False),
    ]
    health = [(c["before"], c["after"]) for each in entries for c in each["changes"] if c["name"] == "hp"]
    assert health == [(59, 51), (51, 46), (46, 43), (43, 48)]
    ogre, mara = t18.totals()["Ogre"], t18.totals()["Mara"]
    assert (ogre["damage_taken"], ogre["damage_taken_by_source"]) == (11, {"Mara": 8, "by hand": 3})
    assert (ogre["healing_received"], ogre["traps"], ogre["distance"]) == (0, 0, 0)
    assert (mara["damage_dealt_by_source"], mara["hits"], mara["misses"]) == ({"attack": 8}, 1, 0)


def test_t18_csv(t18):
    rows = list(csv.DictReader(io.StringIO(t18.export("csv"))))[1:]
    assert [(row["cause"], row["damage"], row["undone"]) for row in rows] == [
        ("command", "8", "no"),
        ("move", "0", "yes"),
        ("edit", "3", "no"),
        ("command", "0", "no"),
    ]
    assert "takes 5 damage" in rows[1]["text"]


@pytest.mark.parametrize(("format", "struck"), [("md", "~~(.*)~~"), ("html", "<s>(.*)</s>")])
def test_t18_for_reading(t18, format, struck):
    text = t18.export(format)
    (undone,) = re.findall(struck, text)
    assert "takes 5 damage" in undone
    for said in ("Mara: 8, by hand: 3", "HP 46 → 43", "by hand or by another module", "HP 43 → 48"):
        assert said in text


def test_t18_players_count_what_they_heard(t18):
    assert t18.totals("players")["Ogre"]["damage_taken_by_source"] == {"Mara": 8}


def test_an_amended_healing_counts_once_and_later_rulings_no_second_time(play):
    game = play({"Mara": hero([0, 0])})
    for line in ("damage Mara 15", "heal Mara 6", "damage Mara 2"):
        game.do(line)
    game.do(f"force amend {game.table.journal.last - 1} amount=8")
    for audience in ("gm", "players"):
        total = game.totals(audience)["Mara"]
        assert (total["healing_received"], total["damage_taken"]) == (8, 17)


def test_the_players_copy_does_not_show_that_a_hidden_tokens_save_was_amended(play):
    game = play({"Mara": hero([0, 0]), "Spy": foe([1, 0], visible=False)})
    game.do("damage Mara Spy 4 save=ref cl=3", dice=[2, 2])
    before = game.data("players")
    game.do("amend Spy +5")
    after = game.data("players")
    assert (after["entries"], after["totals"]) == (before["entries"], before["totals"])


def test_an_amendment_counts_in_place_of_its_ruling_until_it_is_undone(play):
    game = play({"Mara": hero([0, 0]), "Ogre": foe([1, 0])})
    game.do("attack Ogre", actor="Mara", dice=[11, 6, 6, 6])
    game.do("amend -3")
    totals = game.totals()
    assert (totals["Mara"]["hits"], totals["Mara"]["misses"], totals["Mara"]["damage_dealt"]) == (0, 1, 0)
    assert "Ogre" not in totals
    game.do("undo")
    totals = game.totals()
    assert (totals["Mara"]["hits"], totals["Mara"]["misses"], totals["Ogre"]["damage_taken"]) == (1, 0, 3)


@pytest.mark.parametrize(
    ("instead", "taken", "downs"), [({"hp": (6, 2)}, 4, 0), ({"hp": (6, 6)}, 0, 0), ({}, 0, 0)]
)
def test_what_really_landed_is_counted(play, instead, taken, downs):
    game = play({"Ogre": foe([1, 0], hp=6)})
    game.do("damage Ogre 8")
    ruling = game.rulings()[-1]
    meant = tuple(each for each in ruling.effects if isinstance(each, StatChanged))
    real = tuple(StatChanged("Ogre", stat, *change) for stat, change in instead.items())
    game.table.report(Corrected(ruling.number, meant, real, reason="resisted"))
    ogre = game.totals()["Ogre"]
    assert (ogre["damage_taken"], ogre["healing_received"], ogre["downs"]) == (taken, 0, downs)
    # Players hear what a game system made of it, but not of a write that failed.
    assert game.totals("players")["Ogre"]["damage_taken"] == (taken if instead else 8)


def test_traps_distance_downs_conditions_and_healing(play):
    game = play({"Mara": hero([0, 0], hp=4)})
    game.do("trap 3,0 damage=5 stop")
    game.board.drag("Mara", [(6, 0)])
    game.do("heal Mara 9")
    for audience in ("gm", "players"):
        mara = game.totals(audience)["Mara"]
        assert mara["damage_taken_by_source"] == {"trap": 5}
        assert [mara[key] for key in ("traps", "distance", "downs", "healing_received")] == [1, 3, 1, 4]
        assert mara["conditions"] == {"unconscious": 1}


@pytest.mark.parametrize(("answer", "traps"), [("yes", 1), ("no", 0)])
def test_a_trap_that_waits_for_the_gm_counts_by_the_answer(play, answer, traps):
    game = play({"Mara": hero([0, 0])}, table={"mode": "ask"})
    game.do("trap 3,0 damage=5")
    game.board.drag("Mara", [(6, 0)])
    game.do(answer)
    assert game.totals()["Mara"]["traps"] == traps


def test_a_vetoed_move_in_a_group_is_not_counted(play):
    game = play({"Mara": hero([0, 0]), "Tork": hero([0, 1])})
    game.do("trap 3,0 damage=5")
    game.do("trap 3,1 damage=2")
    game.board.drag("Mara", [(6, 0)], along=["Tork"])
    game.table.report(MoveVetoed("Mara", (0, 0)))
    counted = {name: (t["damage_taken"], t["traps"], t["distance"]) for name, t in game.totals().items()}
    assert counted == {"Mara": (0, 0, 0), "Tork": (2, 1, 6)}


def test_temporary_hit_points_take_damage_too(play):
    game = play({"Orc": foe([0, 0], hp=9, hp_temp=5)}, table={"ruleset": "dnd5e"})
    game.do("damage Orc 3")
    game.do("damage Orc 4")
    assert game.hp("Orc") == 7
    for audience in ("gm", "players"):
        assert (game.totals(audience)["Orc"]["damage_taken"], game.totals(audience)["Orc"]["downs"]) == (7, 0)


def test_a_table_that_is_put_back_harms_nobody(play):
    game = play({"Ogre": foe([1, 0])})
    saved = dict(game.board.tokens)
    game.do("damage Ogre 9")
    game.table.report(Link(connected=False))
    game.board.tokens = saved
    game.table.report(Link(connected=True))
    game.board.relearn(game.board.vocabulary)
    game.do("answer journal")
    ogre = game.totals()["Ogre"]
    assert (game.hp("Ogre"), ogre["damage_taken"], ogre["healing_received"]) == (50, 9, 0)


@pytest.mark.parametrize("pack", shipped())
def test_each_demo_adds_up_and_players_read_only_what_chat_told_them(pack):
    simulation = Simulation(load_scenario(PACKS / pack / DEMO))
    list(simulation.play())
    journal = simulation.table.journal
    index = Index(journal)
    index.catch_up()
    (evening,) = index.evenings()
    gm, players = (record_of(journal, Game(), "t", evening, who, "en") for who in ("gm", "players"))
    for record in (gm, players):
        taken = sum(total["damage_taken"] for total in record.data["totals"])
        assert taken == sum(entry["damage"] for entry in record.data["entries"])
        assert all(exported(record, format) for format in FORMATS)
    public = " ".join(
        say.detail or say.text for say in simulation.board.chat if say.channel is Channel.PUBLIC
    )
    lines = [line for entry in players.data["entries"] for line in entry["lines"]]
    assert lines
    assert [line for line in lines if line not in public and " moves " not in line] == []


def test_markdown_leaves_out_idle_turns(play):
    game = play({"Mara": hero([0, 0]), "Ogre": foe([1, 0])})
    game.do("begin Mara Ogre", dice=[20, 1])
    for line in ("next", "next", "damage Ogre 9"):
        game.do(line)
    assert re.findall(r"Round \d: \w+", game.export("md")) == ["Round 1: Mara", "Round 2: Mara"]


def test_players_put_damage_down_to_a_trap_only_if_they_saw_it_sprung(play):
    game = play({"Mara": hero([0, 0]), "Lurker": foe([0, 5], visible=False)}, table={"mode": "ask"})
    game.do("trap 1,5 damage=2 effect=0,0")
    game.do("trap 1,0 damage=5")
    game.do("rule trap auto")
    game.board.drag("Lurker", [(2, 5)])
    game.do("rule trap ask")
    game.board.drag("Mara", [(2, 0)])
    game.do("yes")
    assert game.totals("players")["Mara"]["damage_taken_by_source"] == {"trap": 5, "other": 2}


def test_luck_and_health_over_the_rounds(play):
    game = play({"Mara": hero([0, 0]), "Ogre": foe([1, 0])})
    game.do("begin Mara Ogre", dice=[20, 1])
    for line in ("damage Mara 3", "next", "next", "damage Ogre 9", "end"):
        game.do(line)
    assert {name: total["luck"] for name, total in game.totals().items()} == {"Mara": 1, "Ogre": 0}
    health = {each["name"]: each["hp"] for each in game.data()["fights"][0]["health"]}
    assert health == {"Mara": [20, 17, 17], "Ogre": [59, 59, 50]}
    assert [each["name"] for each in game.data("players")["fights"][0]["health"]] == ["Mara"]
    assert game.totals("players")["Ogre"]["luck"] is None
