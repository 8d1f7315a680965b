"""Playing on the built-in table into a journal on disk, and exporting it."""

import json

from attrs import evolve

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review.library import Library
from gridwarden.bridge.support.folder import DataFolder
from gridwarden.bridge.table.dice import ScriptedDice
from gridwarden.bridge.table.loop import Table
from tests.harness import Desk, document, write_config

FORMATS = ("html", "md", "csv", "json")
FRIDAY = 1_790_000_000
SHEET = {"ac": 10, "str": 0, "ref": 0, "int": 0}


def hero(at, hp=20, **stats):
    return {"at": at, "side": "party", "stats": {**SHEET, "hp": hp, "hp_max": hp, "pc": True, **stats}}


def foe(at, hp=59, name="", visible=True, **stats):
    sheet = {**SHEET, "hp": hp, "hp_max": hp, **stats}
    return {"at": at, "owner": "", "name": name, "visible": visible, "stats": sheet}


def write_scene(folder, tokens, **keys):
    scene = {"ruleset": "chaos", "map": "Crypt", "tokens": tokens, **keys}
    (folder / "scene.toml").write_text(document(scene), "utf-8")
    return {"adapter": "builtin", "ruleset": "chaos", "scenario": "scene.toml"}


class Evening(Desk):
    def __init__(self, folder, tokens, *, table=None, opening=None, **scene):
        self.now = FRIDAY
        self.config = write_config(folder, {"t": write_scene(folder, tokens, **scene) | (table or {})})
        (folder / "data").mkdir(exist_ok=True)
        self.path, dice = DataFolder(folder / "data").journal("t"), ScriptedDice()
        config = load_config(self.config).tables["t"]
        config = evolve(config, opening=opening(config.opening)) if opening else config
        super().__init__(Table(config, Journal(self.path), dice=dice, clock=lambda: self.now), dice)
        self.board = self.table.adapter
        self.board.open()

    def edit(self, id, hp=None, **changes):
        token = self.board.tokens[id]
        self.board.edit(evolve(token, stats={**token.stats, **({} if hp is None else {"hp": hp})}, **changes))

    def library(self, language="en"):
        return Library({"t": self.path}, language)

    def export(self, format, audience="gm", language="en", campaign=False, **span):
        library = self.library(language)
        return (
            (library.campaign() if campaign else library.excerpt(**span))
            .exported(audience, format)
            .decode("utf-8-sig")
        )

    def data(self, audience="gm", **span):
        return json.loads(self.export("json", audience, **span))

    def totals(self, audience="gm", **span):
        return {total["name"]: total for total in self.data(audience, **span)["totals"]}

    def replay(self, audience="gm", **span):
        return self.library().excerpt(**span).record(audience).replay
