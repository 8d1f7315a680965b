"""Keeps one table running: its adapter, its log, its journal's upkeep, and questions that run out of time."""

import asyncio
import sqlite3
from collections.abc import Mapping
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
    """Waits by the loop's steady clock, so that setting the computer's clock takes nobody's answer away."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._log = structlog.get_logger().bind(table=table.name)
        self._loop = asyncio.get_running_loop()
        self._tidy: asyncio.TimerHandle | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._deadline_at = 0.0
        self._dues: dict[float, float] = {}
        self._interrupted = True
        """Nobody could answer for a while, so each open question gets its time anew."""
        table.listeners.append(self._changed)
        self._task = asyncio.create_task(self._stay_joined())

    @property
    def deadlines(self) -> Mapping[float, float]:
        """For the `due` of each open question: when that is by the loop's clock."""
        return self._dues

    async def _stay_joined(self) -> None:
        """Starts the adapter again after a fault, which so stops no other table."""
        while True:
            try:
                await self.table.adapter.run()
            except Exception:
                self._log.exception("adapter failed")
            self.table.report(Link(connected=False, cause=text("table.adapter-fault")))
            await asyncio.sleep(RESTART_AFTER)

    def _changed(self, ruling: Ruling | None) -> None:
        if ruling and ruling.lines:
            # Not at once, since an adapter's task may still have this ruling's writes to send.
            self._loop.call_soon(self._log_ruling, ruling)
        # Timers run only while there is something to do, so an idle daemon sleeps.
        self._tidy = self._tidy or self._loop.call_later(TIDY_AFTER, self._tidy_up)
        self._set_deadline()

    def _log_ruling(self, ruling: Ruling) -> None:
        said = " ".join(self.table.catalogue.render(line.text) for line in ruling.lines)
        self._log.info(said, ruling=ruling.number)

    def _note_dues(self) -> None:
        """Gives each new question its time. An outage, a pause or sleep does not count."""
        table, now = self.table, self._loop.time()
        if self._deadline and now - self._deadline_at > OVERSLEPT:
            self._interrupted = True
        if not table.joined or table.game.paused:
            self._interrupted, self._dues = True, {}
            return
        least = 0.0
        if self._interrupted:
            self._interrupted, self._dues, least = False, {}, table.config.policy.patience or GRACE
        dues = (question.due for question in table.game.questions.values())
        self._dues = {due: self._dues.get(due, now + max(due - table.clock(), least)) for due in dues if due}

    def _set_deadline(self, soonest: float = 0.01) -> None:
        self._note_dues()
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        if self._dues:
            wait = max(min(self._dues.values()) - self._loop.time(), soonest)
            self._deadline_at = self._loop.time() + wait
            self._deadline = self._loop.call_later(wait, self._take_defaults, self.table.clock() + wait)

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
        # On some systems the loop's clock stands still during sleep, which only the other clock then shows.
        self._interrupted |= table.clock() - expected > OVERSLEPT
        self._note_dues()
        passed = {due for due, at in self._dues.items() if at <= self._loop.time() + 0.05}
        for id, question in list(table.game.questions.items()):
            if question.due in passed and id in table.game.questions:
                ruling = table.command(Command(f"answer #{id} default"), echo=True)
                if ruling.refused and ruling.number:
                    table.command(Command(f"answer #{id} skip"))
                    table.report(Remark(text("table.default-failed", id=id, reason=ruling.reply[0])))
        self._set_deadline(soonest=0.5)

    async def stop(self) -> None:
        """Leaves the table and tidies its journal, which stays open."""
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        self.table.listeners.remove(self._changed)
        for timer in filter(None, (self._tidy, self._deadline)):
            timer.cancel()
        self._tidy_up(closing=True)
