import json
import shutil

import pytest
from attrs import evolve

from gridwarden.bridge.cli import shared
from gridwarden.bridge.review.index import Index
from gridwarden.bridge.review.spans import moment
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import Remark
from tests.harness import gridwarden, invoke, write_config
from tests.review.evening import FRIDAY, foe, hero

WEEK = 7 * 24 * 3600


@pytest.fixture
def campaign(play):
    """Two evenings with three fights, and then a day on which the daemon was only started."""
    game = play({"Mara": hero([0, 0]), "Ogre": foe([1, 0]), "Wolf": foe([5, 5])})
    for line in ("begin Mara Ogre", "damage Ogre 4", "end", "undo", "next", "next", "end"):
        game.do(line)
    for line in ("begin Mara Ogre", "undo", "begin Mara Wolf", "condition Wolf prone", "end"):
        game.do(line)
    game.now += WEEK
    for line in ("damage Mara 1", "begin Mara Ogre", "damage Ogre 7"):
        game.do(line)
    game.now += WEEK
    game.table.report(Remark("good morning"))
    return game


def outline(evenings):
    return [(each["number"], [(f["number"], f["rounds"]) for f in each["fights"]]) for each in evenings]


def test_evenings_and_fights(campaign):
    assert outline(campaign.library().listing()) == [(1, [(1, 2), (2, 1)]), (2, [(3, 1)])]


def test_search(campaign):
    assert outline(campaign.library().listing("wolf PRONE")) == [(1, [(2, 1)])]
    assert outline(campaign.library("de").listing("liegend")) == [(1, [(2, 1)])]
    assert campaign.library().listing("dragon") == []


def test_a_long_reading_tells_how_far_it_is(campaign, monkeypatch):
    monkeypatch.setattr("gridwarden.bridge.journal.store.PAGE", 4)
    library, shares = campaign.library(), []
    library.on_reading = shares.append
    library.listing()
    assert shares[0] == 0
    assert 0.7 < max(shares) < 1


@pytest.mark.parametrize(
    ("terminal", "after", "shown"), [(True, 0, True), (True, 999, False), (False, 0, False)]
)
def test_progress_shows_on_a_terminal_once_the_work_is_long(capsys, monkeypatch, terminal, after, shown):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setattr(shared, "PROGRESS_AFTER", after)
    with shared.progress("Reading") as show_share:
        show_share(0.5)
        show_share(0.25)
    printed = capsys.readouterr().err
    assert all(each in printed for each in ("Reading", "50%", "25%", "100%")) if shown else not printed


def test_choosing_what_to_export(campaign):
    assert campaign.totals()["Ogre"]["damage_taken"] == 7
    assert campaign.totals(evening=f"{moment(FRIDAY):%Y-%m-%d}")["Ogre"]["damage_taken"] == 4
    assert sorted(campaign.totals(fight=2)) == ["Mara", "Wolf"]
    assert campaign.replay(evening="2")["opening"]["tokens"]["Ogre"]["hp"] == 55


def test_the_board_is_the_same_before_any_entry(campaign):
    for line in ("trap 2,0 damage=3 condition=prone", "fire 3,0", "modify Mara +2"):
        campaign.do(line)
    campaign.board.drag("Mara", [(4, 0)])
    campaign.edit("Wolf", hp=1, name="Ogre")
    campaign.do("force undo")
    journal, forwards = campaign.table.journal, Game()
    index = Index(journal)
    index.catch_up()
    for ruling in campaign.rulings():
        found = index.game_before(ruling.number)
        for shelf in ("maps", "tokens", "areas", "fights"):
            assert getattr(found, shelf) == getattr(forwards, shelf), (ruling.number, shelf)
        assert set(found.notes) == set(forwards.notes)
        for effect in ruling.effects:
            forwards.apply(effect)


def test_an_index_that_is_kept_follows_the_game(campaign):
    library = campaign.library()

    def read():
        return library.listing(), library.listing("stagger"), campaign.data("players")

    for line in ("end", "begin Mara Wolf", "undo", "begin Mara Ogre", "condition Ogre staggered"):
        campaign.do(line)
        kept = read()
        shutil.rmtree(campaign.path.parent / "index")
        assert kept == read()


def test_the_wording_of_then_is_kept(play, tmp_path):
    house = 'extends = "chaos"\n[hazards.acid]\nen = "green slime"\ndamage = 2\n'
    (tmp_path / "house.toml").write_text(house, "utf-8")
    game = play({"Mara": hero([0, 0])}, table={"ruleset": "house.toml"})
    game.do("acid 1,0")
    game.board.drag("Mara", [(2, 0)])
    (tmp_path / "house.toml").unlink()
    result = gridwarden("log", "export", "--config", game.config)
    assert "Damage taken 2 (green slime: 2)" in result.stdout


def test_rules_that_cannot_be_read_hide_more(play):
    game = play({"Mara": hero([0, 0]), "Spy": foe([5, 5])})
    game.do("condition Spy hidden")
    rules = game.table.journal.rules(game.table.rules_digest)
    game.table.journal.keep_rules(evolve(rules, digest="later", source={"telepathy": {}}))
    game.table.rules_digest, game.now = "later", game.now + WEEK
    game.board.drag("Mara", [(1, 0)])
    assert "Spy" in game.export("html")
    assert "Spy" not in game.export("html", "players")


def test_command_line(campaign, tmp_path):
    config = ("--config", campaign.config)
    listed = gridwarden("log", "list", *config, "--language", "de").stdout.splitlines()
    assert [line.split()[:2] for line in listed][:2] == [["Abend", "1"], ["Kampf", "1,"]]
    assert len(json.loads(invoke("log", "list", *config, "--json").stdout)["evenings"]) == 2
    campaign.table.journal.close()
    data = json.loads(invoke("log", "export", *config, "--format", "json", "--audience", "players").stdout)
    assert (data["format"], data["audience"], data["evening"]) == (1, "players", 2)
    assert gridwarden("log", "export", *config, "-o", tmp_path / "Abend.HTML").returncode == 0
    assert (tmp_path / "Abend.HTML").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (("--fight", "9"), "no such evening or fight"),
        (("--table", "monday"), "There are: t"),
        (("--output", "."), "cannot be written"),
    ],
)
def test_faults_are_named(campaign, args, said):
    result = invoke("log", "export", "--config", campaign.config, *args)
    assert (result.returncode, result.stdout, said in result.stderr) == (1, "", True)


def test_before_the_first_evening(tmp_path):
    config = write_config(tmp_path, {})
    assert "log is empty" in invoke("log", "list", "--config", config).stdout
    assert "log is empty" in invoke("log", "export", "--config", config).stderr
