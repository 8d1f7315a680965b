"""What the set-up page can ask for, and the answer to each."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from gridwarden.adapters.common.inventory import Additions, Inventory
from gridwarden.bridge.app import backups, connection, stats_form, trial
from gridwarden.bridge.app.running import App
from gridwarden.bridge.config.configuration import TableMode, Web
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.server.daemon import PortTaken
from gridwarden.bridge.setup import saving, state_names
from gridwarden.bridge.setup.probe import idle_adapter
from gridwarden.bridge.support import toml_writer
from gridwarden.bridge.support.atomic import replace_file
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document, load, text_of
from gridwarden.bridge.support.folder import DataFolder, data_folder_in
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.support.toml_writer import edited
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.text.sentences import Part, text

SPARE_PORTS = range(Web().port, Web().port + 100)


@frozen
class Asking:
    app: App
    request: Json
    language: str

    @property
    def table(self) -> Table:
        return self.app.table(str(self.request["table"]))

    @property
    def folder(self) -> DataFolder:
        """It is known also when a damaged journal keeps the daemon from starting."""
        daemon = self.app.daemon
        return daemon.folder if daemon else DataFolder(data_folder_in(load(self.app.path)))

    def said(self, *parts: Part) -> Json:
        return {"said": list(filter(None, map(catalogue(self.language).render, parts)))}

    async def save(self, table: str, change: Callable[[Document], Document]) -> None:
        await self.app.need_daemon().save(table, lambda config: [change(config)])

    def form(self) -> connection.Form:
        request = self.request
        return connection.Form(
            table=str(request.get("table", connection.FIRST_TABLE)).strip(),
            adapter=str(request.get("adapter")),
            ruleset=str(request.get("ruleset")),
            language=str(request.get("language", self.language)),
            answers={str(key): str(value) for key, value in request["answers"].items()},
        )


async def _try_out(asking: Asking, document: Document, name: str, before: Table | None = None) -> None:
    table = await asyncio.to_thread(connection.table_in, document, name)
    is_proven = before and before.joined and before.config.settings == table.settings
    if not (is_proven or asking.request.get("anyway") is True):
        await connection.try_out(table)


async def _add_table(asking: Asking) -> Json:
    app, form = asking.app, asking.form()
    config = load(app.path) if app.daemon else None
    if config is None:
        if saving.exists(app.path):
            raise Problem(text("app.not-running"))
        saving.check_writable(app.path)
    document = connection.with_new_table(app.path, config, form)
    await _try_out(asking, document, form.table)
    if config:
        await asking.save(form.table, lambda now: connection.with_new_table(app.path, now, form))
    else:
        saving.save(app.path, document.source, replace=False)
        await app.start()
        if isinstance(app.trouble, PortTaken):
            await _change_port(asking)
    is_exposed = any(ask.secret for ask in form.asks) and not saving.is_private(app.path)
    return {"table": form.table} | asking.said(text("setup.not-private") if is_exposed else "")


async def _change_table(asking: Asking) -> Json:
    table, form = asking.table, asking.form()

    def changed(config: Document) -> Document:
        return connection.with_changed_table(config, table.config, form)

    await _try_out(asking, await asyncio.to_thread(changed, load(asking.app.path)), table.name, table)
    asking.app.end_trial(table.name)
    await asking.save(table.name, changed)
    return asking.said(text("app.saved"))


async def _remove_table(asking: Asking) -> Json:
    name = asking.table.name
    asking.app.end_trial(name)
    await asking.save(name, lambda config: edited(config, [(("tables", name), None)]))
    return asking.said(text("app.removed", table=name))


async def _set_mode(asking: Asking) -> Json:
    name, mode = asking.table.name, TableMode(asking.request["mode"])
    asking.app.end_trial(name)
    await asking.save(name, lambda config: edited(config, [(("tables", name, "mode"), mode.value)]))
    return {}


async def _read_sheets(asking: Asking) -> Json:
    table = asking.table
    inventory = asking.app.inventories[table.name] = await table.adapter.inventory() or Inventory()
    words = catalogue(asking.language, table.pack.phrases)
    return await asyncio.to_thread(stats_form.view, table.config, inventory, words)


async def _save_stats(asking: Asking) -> Json:
    config, request = asking.table.config, asking.request
    inventory = asking.app.inventories[config.name]
    await asking.save(
        config.name,
        lambda now: stats_form.with_picks(now, config, inventory, request["picks"], request["states"]),
    )
    guide = asking.table.adapter.guide
    return asking.said(text("app.saved"), (guide and guide.after_mapping) or "")


async def _find_missing(asking: Asking) -> Json:
    with idle_adapter(asking.table.config) as adapter:
        inventory = await adapter.inventory() or Inventory()
    missing = inventory.missing
    nothing = "" if missing else text("app.nothing-to-add")
    states = catalogue(asking.language).render(state_names.listed(asking.table.config, missing.states))
    listed = {"states": states, "properties": ", ".join(missing.properties)}
    found = {"states": missing.states, "properties": missing.properties, "listed": listed}
    return found | asking.said(nothing, inventory.left_out)


async def _add_missing(asking: Asking) -> Json:
    wanted = Additions(*(tuple(map(str, asking.request[key])) for key in ("states", "properties")))
    with idle_adapter(asking.table.config) as adapter:
        await adapter.add(wanted)
    return asking.said(text("app.added"), text("setup.add.save"))


async def _lay_trap(asking: Asking) -> Json:
    app, table = asking.app, asking.table
    app.end_trial(table.name)
    token = table.game.tokens.get(asking.request["token"])
    if token is None:
        raise Problem(text("app.trial.no-token"))
    app.trials[table.name] = trial.Trial(table, token)
    return {}


async def _remove_trap(asking: Asking) -> Json:
    asking.app.end_trial(asking.table.name)
    return {}


async def _take_back(asking: Asking) -> Json:
    undone = asking.app.trials[asking.table.name].take_back()
    if undone and undone.refused:
        raise Problem(undone.reply[0])
    return {}


async def _open_demo(asking: Asking) -> Json:
    ruleset = asking.request.get("ruleset")
    return {"link": await asking.app.open_demo(ruleset if ruleset in shipped() else "chaos", asking.language)}


async def _list_backups(asking: Asking) -> Json:
    return {"backups": backups.listing(asking.folder), "folder": str(asking.folder.backups)}


async def _make_backup(asking: Asking) -> Json:
    folder, faults = await asyncio.to_thread(backups.make, asking.folder)
    made = text("app.backup.made", folder=str(folder)) if DataFolder(folder).tables() else ""
    return {"refused": bool(faults)} | asking.said(made, *(fault.reason for fault in faults))


async def _restore_backup(asking: Asking) -> Json:
    app, folder, table = asking.app, asking.folder, str(asking.request["table"])
    with backups.checked_copy(folder, str(asking.request["backup"]), table) as copy:
        await app.stop()
        try:
            backups.put_in_place(folder, table, copy)
        finally:
            await app.start()
    return asking.said(text("app.backup.restored", table=table))


def _file_at_fault(app: App) -> Path:
    if not (app.fault and app.fault.file):
        raise Problem(text("app.trouble.mended"))
    return app.fault.file


async def _open_file(asking: Asking) -> Json:
    return {"text": text_of(_file_at_fault(asking.app))}


async def _save_file(asking: Asking) -> Json:
    file = _file_at_fault(asking.app)
    if text_of(file) != asking.request["before"]:
        raise Problem(text("app.trouble.changed"))
    replace_file(file, str(asking.request["text"]).encode("utf-8", "replace"))
    return await _try_again(asking)


async def _try_again(asking: Asking) -> Json:
    app = asking.app
    await (app.daemon.reload() if app.daemon else app.start())
    return {}


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server((Web().host, port)):
        return True
    return False


async def _change_port(asking: Asking) -> Json:
    if isinstance(asking.app.trouble, PortTaken):
        port = next(filter(_is_free, SPARE_PORTS), 0)
        toml_writer.save(edited(load(asking.app.path), [(("web", "port"), port)]))
    return await _try_again(asking)


async def _start_afresh(asking: Asking) -> Json:
    app = asking.app
    if app.trouble is None:
        raise Problem(text("app.trouble.mended"))
    kept = saving.put_aside(app.path)
    await app.start()
    return asking.said(text("app.trouble.kept", file=str(kept)))


async def _quit(asking: Asking) -> Json:
    asking.app.stopping.set()
    return {}


REQUESTS: dict[str, Callable[[Asking], Awaitable[Json]]] = {
    "add-table": _add_table,
    "change-table": _change_table,
    "remove-table": _remove_table,
    "mode": _set_mode,
    "read-sheets": _read_sheets,
    "save-stats": _save_stats,
    "find-missing": _find_missing,
    "add-missing": _add_missing,
    "lay-trap": _lay_trap,
    "remove-trap": _remove_trap,
    "take-back": _take_back,
    "demo": _open_demo,
    "backups": _list_backups,
    "make-backup": _make_backup,
    "restore-backup": _restore_backup,
    "open-file": _open_file,
    "save-file": _save_file,
    "try-again": _try_again,
    "change-port": _change_port,
    "start-afresh": _start_afresh,
    "quit": _quit,
}
