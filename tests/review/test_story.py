"""Highlights, short lines, captions, the campaign and the stored index."""

import json
import re
import shutil
from contextlib import closing

import pytest
from attrs import evolve

from gridwarden.bridge.journal.backups import copy_journal
from gridwarden.bridge.journal.records import Caption
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review.library import Library
from gridwarden.rules.model.events import TokenGone
from tests.harness import ROOT, invoke
from tests.review.evening import FORMATS, foe, hero

WEEK = 7 * 24 * 3600


@pytest.fixture
def evening(play):
    game = play({"Mara": hero([0, 0]), "Ogre": foe([3, 0], hp=4), "Spy": foe([0, 5], hp=30, visible=False)})
    game.do('trap 1,0 damage=2 name="Höllengrube"')
    game.do("begin Mara Ogre", dice=[10, 9])
    game.board.drag("Mara", [(2, 0)])
    game.do("damage Mara 15")
    game.do("attack Ogre", actor="Mara", dice=[19, 6, 6, 6])
    game.do("damage Spy 25")
    game.do("force attack Ogre", actor="Mara", dice=[12, 4, 1, 1])
    return game


def story(data):
    return {each["kind"]: each["text"] for each in data["highlights"]}


def test_an_evening_opens_with_its_highlights(evening):
    data = evening.data()
    assert story(data) == {
        "trap": "Mara springs a trap. Mara takes 2 damage.",
        "closest-call": "Mara takes 15 damage, and stays up with 3 hit points.",
        "luckiest-roll": "Mara rolls 6 6 6 on 3D6. That happens once in 216 tries.",
        "hardest-blow": "Spy takes 25 damage at once.",
        "deciding-blow": "Mara brings Ogre down with 1 damage.",
    }
    briefs = {entry["number"]: entry["brief"] for entry in data["entries"]}
    assert briefs[data["highlights"][2]["entry"]] == "Mara hits Ogre. Ogre takes 3 damage."
    evening.do("undo")
    assert "deciding-blow" not in story(evening.data())


def test_players_highlights_have_only_what_they_saw(evening):
    assert story(evening.data("players")).keys() == story(evening.data()).keys() - {"hardest-blow"}
    for format in FORMATS:
        for campaign in (False, True):
            copy = evening.export(format, "players", campaign=campaign)
            assert "Spy" not in copy and "llengrube" not in copy


def test_search_finds_a_traps_name_and_the_day_as_it_is_shown(evening):
    library = evening.library("de")
    (listed,) = library.listing()
    for typed in ("hoellengrube", "HÖLLEN falle", listed["day"]):
        assert library.listing(typed), typed
    assert library.listing("hoellengrube drache") == []


def test_captions_are_in_a_backup_and_notes_stay_with_the_gm(evening, tmp_path):
    (listed,) = evening.library().listing()
    evening.table.journal.keep_caption("evening", listed["first_entry"], Caption("<Night>", "the spy lives"))
    evening.table.journal.keep_caption(
        "fight", listed["fights"][0]["first_entry"], Caption("Duel", "bravo", True)
    )
    for format in ("html", "md", "json"):
        gm, players = evening.export(format), evening.export(format, "players")
        assert ["spy lives" in gm, "spy lives" in players, "bravo" in players] == [True, False, True]
        assert "Night" in players and "<Night" not in players
        assert "spy lives" not in evening.export(format, "players", campaign=True)
    copy_journal(evening.path, tmp_path / "backup.sqlite", lambda share: None)
    (found,) = Library({"t": tmp_path / "backup.sqlite"}, "en").listing("duel")
    assert (found["notes"], found["fights"][0]["title"]) == ("the spy lives", "Duel")


@pytest.mark.parametrize("audience", ["gm", "players"])
def test_a_character_is_the_same_with_a_new_token_or_a_new_name(evening, audience):
    evening.do("end")
    evening.now += WEEK
    mara = evening.board.tokens.pop("Mara")
    evening.table.report(TokenGone("Mara"))
    evening.board.edit(evolve(mara, id="new"))
    evening.do("heal Mara 10")
    evening.do("damage Mara 4")
    evening.now += WEEK
    evening.edit("new", name="Lady Mara")
    evening.do('damage "Lady Mara" 1')
    (total,) = evening.data(audience, campaign=True)["totals"]
    assert (total["name"], total["evenings"], total["damage_taken"], total["felled"]) == (
        "Lady Mara",
        3,
        22,
        1,
    )
    assert [each["damage_taken"] for each in total["by_evening"]] == [17, 4, 1]
    assert total["records"]["hardest_blow"] == {"value": 3, "evening": 1}
    assert total["trends"]["damage_taken"] == {"latest": 1, "usual": 10.5}

    evening.do(f"force undo {evening.data(evening='2')['entries'][-1]['number']}")
    assert evening.data(audience, campaign=True)["totals"][0]["damage_taken"] == 18


def test_the_command_exports_the_campaign_in_the_tables_language(play):
    game = play({"Mara": hero([0, 0])}, table={"language": "de"})
    game.do("damage Mara 3")
    config = ("log", "export", "--config", game.config, "--campaign")
    assert "Schaden erlitten 3" in invoke(*config).stdout
    assert json.loads(invoke(*config, "--format", "json", "--language", "en").stdout)["language"] == "en"
    assert invoke(*config, "--fight", "1").returncode == 2


def test_only_the_last_evening_is_read_to_list_search_and_export_it(play, monkeypatch):
    game, counts = play({"Mara": hero([0, 0], hp=500)}), []
    read = Journal._read
    monkeypatch.setattr(Journal, "_read", lambda *args: counts.append(counts.pop() + 1) or read(*args))
    for _ in range(2):
        counts.append(0)
        for _ in range(10):
            game.now += WEEK
            game.do("damage Mara 1")
        game.library().listing()
        counts[-1] = 0
        assert game.library().listing("damage") and game.export("md")
    assert counts[0] == counts[1] < 10


def test_the_index_is_made_anew_after_damage_or_a_return_to_a_backup(evening, tmp_path):
    copy_journal(evening.path, tmp_path / "backup.sqlite", lambda share: None)
    before = evening.library().listing()
    evening.now += WEEK
    evening.do("damage Mara 1")
    assert len(evening.library().listing()) == 2
    (evening.path.parent / "index" / evening.path.name).write_bytes(b"not a database" * 100)
    for _ in range(2):
        assert len(evening.library().listing()) == 2
    evening.table.journal.close()
    shutil.copy(tmp_path / "backup.sqlite", evening.path)
    assert evening.library().listing() == before


def test_reading_leaves_a_released_journal_as_it_is(tmp_path):
    path = tmp_path / "table-sample.sqlite"
    shutil.copy(ROOT / "tests" / "samples" / "1" / "data" / path.name, path)
    content, library = path.read_bytes(), Library({"t": path}, "en")
    assert library.listing("shove") and library.campaign().data("gm")["totals"]
    assert path.read_bytes() == content
    with closing(Journal(path)) as journal:
        journal.keep_caption("evening", 1, Caption("Old times"))
    assert library.listing()[0]["title"] == "Old times"


@pytest.mark.parametrize(("audience", "language"), [("gm", "en"), ("players", "de")])
def test_each_entry_stands_under_its_own_turn(play, audience, language):
    game = play({"Mara": hero([0, 0]), "Ogre": foe([3, 0]), "Wolf": foe([5, 0])})
    game.do("area 3,0 5,0 on=turn-start damage=2")
    for line in ("order Mara Ogre Wolf", "next", "damage Mara 1", "next", "undo", "damage Mara 2"):
        game.do(line)
    turn, filed = None, []
    for item in re.findall(r"<li class=.*?</li>", game.export("html", audience, language), re.DOTALL):
        if re.match(r'<li class="(entry )?turn"', item):
            turn = re.search("Mara|Ogre|Wolf", item)[0]
        filed += [turn] * ('id="entry-' in item)
    turns = [entry["turn"] for entry in game.data(audience)["entries"]]
    assert filed == turns and turns[-6:] == ["Mara", "Ogre", "Ogre", "Wolf", "Ogre", "Ogre"]
    assert "\n- Round 1: Ogre's turn.\n" in game.export("md", audience)
