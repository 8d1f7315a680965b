"""What a page can ask over its socket, and the answer to each."""

from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path

from attrs import evolve, frozen

from gridwarden.adapters.builtin.adapter import BuiltinAdapter
from gridwarden.bridge.console import encounters, odds, rehearsal, settings_form
from gridwarden.bridge.console.demo import is_demo
from gridwarden.bridge.console.editors import EDITORS
from gridwarden.bridge.console.editors.editor import removal
from gridwarden.bridge.console.editors.hazards import kept_as
from gridwarden.bridge.console.host import Drafts, Host
from gridwarden.bridge.console.house_file import HouseFile, house_file
from gridwarden.bridge.console.sheet_view import sheet_of
from gridwarden.bridge.journal.records import Caption
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.review.spans import Evening, FightSpan
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document
from gridwarden.bridge.support.toml_writer import Change
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.mechanics.movement import MAX_PATH
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.schema.hazard_options import OPTIONS
from gridwarden.rules.text.sentences import text

FURTHEST_CELL = 10**7
MAX_TITLE, MAX_NOTES = 120, 20_000


@frozen
class Asking:
    """Who asks: a page of this table, with the rules in its reader's language."""

    host: Host
    table: Table
    book: Rulebook

    @property
    def config_file(self) -> Path:
        if self.host.config.path is None:
            raise Problem(text("console.no-config"))
        return self.host.config.path

    async def save(self, drafts: Drafts) -> None:
        try:
            await self.host.save(self.table.name, drafts)
        except Problem as problem:
            raise Problem(text("console.not-saved", reason=problem.reason)) from None

    async def change_rules(self, changes: Callable[[HouseFile], Iterable[Change]]) -> Json:
        def drafts(config: Document) -> list[Document]:
            file = house_file(config, self.table.name)
            return file.changed(changes(file))

        await self.save(drafts)
        return self.saved(self.table.config.ruleset.files[-1])

    def saved(self, file: Path) -> Json:
        if is_demo(self.host.config):
            return {"said": [self.book.say("console.saved-in-demo")]}
        return {"said": [self.book.say("console.saved", file=file.name)]}


def command_in(request: Json) -> Command:
    line, actor, map = (str(request.get(key) or "") for key in ("line", "actor", "map"))
    return Command(line.strip().removeprefix("!"), actor=actor, map=map)


def _cells_in(sent: Iterable[tuple[float, float]]) -> list[Cell]:
    way = [(int(x), int(y)) for x, y in sent]
    if not 0 < len(way) <= MAX_PATH or any(abs(each) >= FURTHEST_CELL for cell in way for each in cell):
        raise ValueError("no way")
    return way


async def _do(asking: Asking, request: Json) -> Json:
    command = command_in(request)
    ruling = asking.table.command(command)
    forced = evolve(command, text=f"force {command.text}")
    is_barred = ruling.refused and not odds.is_allowed(asking.table, command)
    return {
        "refused": ruling.refused,
        "forceable": is_barred and odds.is_allowed(asking.table, forced),
        "said": [asking.book.words.render(part).strip() for part in ruling.reply],
    }


async def _sheet(asking: Asking, request: Json) -> Json:
    return sheet_of(asking.table, asking.book, str(request["token"]))


async def _drag(asking: Asking, request: Json) -> Json:
    board, token = asking.table.adapter, str(request["token"])
    if not isinstance(board, BuiltinAdapter):
        raise ValueError("only the built-in table is dragged here")
    if token not in board.tokens:
        raise Problem(text("token.gone"))
    board.drag(token, _cells_in(request["way"]))
    return {"said": []}


async def _save_settings(asking: Asking, request: Json) -> Json:
    ruleset, formulas = asking.table.config.ruleset, request.get("formulas") is True
    values = settings_form.read_settings(ruleset, asking.book, request["values"], formulas=formulas)
    return await asking.change_rules(lambda file: settings_form.setting_changes(file, values))


async def _save_entry(asking: Asking, request: Json) -> Json:
    editor = EDITORS[request["section"]](asking.table.config.ruleset, asking.book)
    key, changes = editor.save(request["key"], request["values"], formulas=request.get("formulas") is True)
    return await asking.change_rules(lambda _: changes) | {"key": key}


async def _remove_entry(asking: Asking, request: Json) -> Json:
    editor = EDITORS[request["section"]](asking.table.config.ruleset, asking.book)
    return await asking.change_rules(lambda file: editor.remove(str(request["key"]), file))


def _options_in(request: Json) -> dict[str, str]:
    return {str(key): str(value) for key, value in request["options"].items()}


async def _keep_hazard(asking: Asking, request: Json) -> Json:
    options = _options_in(request)
    if not (name := options.get("name", "").strip()):
        raise Problem(text("console.name-it-first"))
    change = kept_as(asking.table.config.ruleset, name, request["hazard"], options)
    return await asking.change_rules(lambda _: [change])


async def _remove_hazard(asking: Asking, request: Json) -> Json:
    key = str(request["key"])
    if count := sum(area.hazard == key for area in asking.table.game.areas.values()):
        raise Problem(text("console.still-placed", count=count))
    return await asking.change_rules(lambda file: removal(file, [("hazards", key)]))


async def _outline(asking: Asking, request: Json) -> Json:
    options = {key: value for key, value in _options_in(request).items() if key in OPTIONS}
    (cell,) = _cells_in([request["cell"]])
    return {"cells": rehearsal.outline(asking.table, request["map"], request["hazard"], cell, options)}


async def _try_walk(asking: Asking, request: Json) -> Json:
    return rehearsal.walk(asking.table, asking.book, str(request["token"]), _cells_in(request["way"]))


async def _try_hazard(asking: Asking, request: Json) -> Json:
    return rehearsal.spring(asking.table, asking.book, str(request["token"]), str(request["area"]))


async def _list_encounters(asking: Asking, _: Json) -> Json:
    return {"encounters": list(encounters.listing(asking.table, asking.config_file, asking.book.words))}


async def _save_encounter(asking: Asking, request: Json) -> Json:
    table = asking.table
    path = encounters.path_for(table, asking.config_file, str(request["name"]))
    if path.exists() and request.get("replace") is not True:
        return {"exists": True, "said": [asking.book.say("console.exists", name=path.stem)]}
    document = encounters.encounter_of(table, str(request["map"]), path)
    await asking.save(lambda config: [document, *encounters.switched(config, table.name, path, on=True)])
    return asking.saved(path)


async def _switch_encounter(asking: Asking, request: Json) -> Json:
    table = asking.table
    path, on = encounters.path_for(table, asking.config_file, str(request["name"])), request["on"] is True
    await asking.save(lambda config: encounters.switched(config, table.name, path, on=on))
    return {"said": []}


async def _save_caption(asking: Asking, request: Json) -> Json:
    table, kind, first = asking.table, request["kind"], int(request["first"])
    title, notes = " ".join(str(request["title"]).split()), str(request["notes"]).strip()
    if table.halted:
        raise Problem(table.halted)
    if kind not in (Evening.kind, FightSpan.kind) or not 0 < first <= table.journal.last:
        raise ValueError("no evening and no fight")
    if len(title) > MAX_TITLE or len(notes) > MAX_NOTES:
        raise Problem(text("console.caption-too-long", title=MAX_TITLE, notes=MAX_NOTES))
    with table.journal.blamed():
        table.journal.keep_caption(kind, first, Caption(title, notes, request["shared"] is True))
    return {"said": [asking.book.say("console.caption-saved")]}


REQUESTS: dict[str, Callable[[Asking, Json], Awaitable[Json]]] = {
    "do": _do,
    "token": _sheet,
    "drag": _drag,
    "save-settings": _save_settings,
    "save-entry": _save_entry,
    "remove-entry": _remove_entry,
    "keep-hazard": _keep_hazard,
    "remove-hazard": _remove_hazard,
    "outline": _outline,
    "try-walk": _try_walk,
    "try-hazard": _try_hazard,
    "encounters": _list_encounters,
    "save-encounter": _save_encounter,
    "switch-encounter": _switch_encounter,
    "save-caption": _save_caption,
}
