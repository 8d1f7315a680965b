"""Keeps one table running: its adapter, its journal's upkeep, and questions that run out of time."""

import asyncio
import sqlite3
from contextlib import suppress

import structlog

from gridwarden.adapters.contract import Link
from gridwarden.bridge.table import Table
from gridwarden.rules.events import Command
from gridwarden.rules.ruling import Remark, Ruling
from gridwarden.rules.text import text

RESTART_AFTER = 5.0
TIDY_AFTER = 1.0


class RunningTable:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._log = structlog.get_logger().bind(table=table.name)
        self._loop = asyncio.get_running_loop()
        self._tidy: asyncio.TimerHandle | None = None
        self._deadline: asyncio.TimerHandle | None = None
        table.listeners.append(self._changed)
        self._task = asyncio.create_task(self._stay_joined())

    async def _stay_joined(self) -> None:
        """One table's fault never stops another, or the daemon."""
        while True:
            try:
                await self.table.adapter.run()
            except Exception:
                self._log.exception("adapter failed")
            self.table.report(Link(connected=False, cause=text("table.adapter-fault")))
            await asyncio.sleep(RESTART_AFTER)

    def _changed(self, _: Ruling | None) -> None:
        # Timers run only while there is something to do, so an idle daemon sleeps.
        self._tidy = self._tidy or self._loop.call_later(TIDY_AFTER, self._tidy_up)
        if self._deadline:
            self._deadline.cancel()
        due = [question.due for question in self.table.game.questions.values() if question.due]
        if due and self.table.joined and not self.table.game.paused:
            self._deadline = self._loop.call_later(
                max(min(due) - self.table.clock(), 0.01), self._take_defaults
            )

    def _tidy_up(self, *, closing: bool = False) -> None:
        self._tidy = None
        try:
            self.table.journal.tidy(self.table.game, closing=closing)
        except sqlite3.Error as error:
            self._log.error("journal failed", cause=str(error))

    def _take_defaults(self) -> None:
        table = self.table
        for id, question in list(table.game.questions.items()):
            if question.due and question.due <= table.clock() + 0.05 and id in table.game.questions:
                ruling = table.command(Command(f"answer #{id} default"), echo=True)
                if ruling.refused:
                    table.command(Command(f"answer #{id} skip"))
                    table.report(Remark(text("table.default-failed", id=id, reason=ruling.reply[0])))

    async def stop(self) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        self.table.listeners.remove(self._changed)
        for timer in filter(None, (self._tidy, self._deadline)):
            timer.cancel()
        self._tidy_up(closing=True)
        self.table.journal.close()
