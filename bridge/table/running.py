"""Keeps one table running: its adapter, its journal's upkeep, and questions that run out of time."""

import asyncio
import sqlite3
from contextlib import suppress

import structlog

from gridwarden.adapters.contract import Link
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Remark, Ruling
from gridwarden.rules.text.sentences import text

RESTART_AFTER = 5.0
TIDY_AFTER = 1.0
GRACE = 30.0
OVERSLEPT = 5.0
"""A timer that is this late shows that the computer slept."""


class RunningTable:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._log = structlog.get_logger().bind(table=table.name)
        self._loop = asyncio.get_running_loop()
        self._tidy: asyncio.TimerHandle | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._extended: dict[str, float] | None = None
        """New deadlines for questions that were open while nobody could answer. None during that time."""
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
        self._set_deadline()

    def _dues(self) -> dict[str, float]:
        """Time that passed in an outage, a pause or sleep takes nobody's answer away."""
        table = self.table
        if not table.joined or table.game.paused:
            self._extended = None
            return {}
        questions = table.game.questions
        if self._extended is None:
            self._extended = dict.fromkeys(questions, table.clock() + (table.config.policy.patience or GRACE))
        return {id: max(each.due, self._extended.get(id, 0)) for id, each in questions.items() if each.due}

    def _set_deadline(self, soonest: float = 0.01) -> None:
        if self._deadline:
            self._deadline.cancel()
        if dues := self._dues():
            now = self.table.clock()
            wait = max(min(dues.values()) - now, soonest)
            self._deadline = self._loop.call_later(wait, self._take_defaults, now + wait)

    def _tidy_up(self, *, closing: bool = False) -> None:
        self._tidy = None
        if self.table.halted:
            return
        try:
            self.table.journal.tidy(self.table.game, closing=closing)
        except sqlite3.Error as error:
            self._log.error("journal failed", cause=str(error))

    def _take_defaults(self, expected: float) -> None:
        table = self.table
        if table.clock() - expected > OVERSLEPT:
            self._extended = None
        for id, due in self._dues().items():
            if due <= table.clock() + 0.05 and id in table.game.questions:
                ruling = table.command(Command(f"answer #{id} default"), echo=True)
                if ruling.refused and ruling.number:
                    table.command(Command(f"answer #{id} skip"))
                    table.report(Remark(text("table.default-failed", id=id, reason=ruling.reply[0])))
        self._set_deadline(soonest=0.5)

    async def stop(self) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        self.table.listeners.remove(self._changed)
        for timer in filter(None, (self._tidy, self._deadline)):
            timer.cancel()
        self._tidy_up(closing=True)
        self.table.journal.close()
