"""One table's ordered loop: report, ruling, journal, and only then the writes."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import structlog
from attrs import evolve

from gridwarden.adapters.contract import Adapter, Context, Link, Notice, Report
from gridwarden.adapters.writes import Draw, Erase, Failed, Landed, Write
from gridwarden.bridge.config.adapters import adapter_class
from gridwarden.bridge.config.configuration import ChatCommands, ChatForm, TableConfig
from gridwarden.bridge.journal.records import Owed
from gridwarden.bridge.journal.store import Journal, is_passing
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table import deeds, doubts, joining, pace
from gridwarden.bridge.table.chat import Chat
from gridwarden.bridge.table.clerk import Clerk
from gridwarden.bridge.table.counsel import TableCounsel
from gridwarden.bridge.table.dice import FairDice
from gridwarden.bridge.table.voice import Voice
from gridwarden.rules.model.events import Command, MapSeen, TableSeen
from gridwarden.rules.model.ruling import Cause, Dice, Line, Remark, Ruling
from gridwarden.rules.reconcile.choice import unanswered
from gridwarden.rules.runtime.tasks import spell_out
from gridwarden.rules.text.sentences import Part, Text, text


class Table:
    """Takes what an adapter reports and what the GM commands, one thing at a time."""

    def __init__(
        self,
        config: TableConfig,
        journal: Journal,
        *,
        dice: Dice | None = None,
        clock: Callable[[], float] = time.time,
        secret: str = "",
        address: str = "",
        silent: bool = False,
    ) -> None:
        """A `silent` table only looks: it sends nothing, not even chat."""
        self.name, self.journal, self.clock = config.name, journal, clock
        self.clerk = Clerk(journal, dice or FairDice(), self._rolls_on_sheet)
        self.game, self.outbox = self.clerk.game, self.clerk.outbox
        self.link = Link(connected=False)
        self.joined = False
        """Connected, and our mirror has caught up."""
        self.showable: frozenset[str] | None = None
        self.listeners: list[Callable[[Ruling | None], None]] = []
        """Told of each journaled ruling, and with None of any other change."""
        self._silent, self._voice = silent, Voice(self._write, lambda: self.joined)
        self._log = structlog.get_logger().bind(table=self.name)
        self._queue: deque[Report | Cause] = deque()
        self._busy = self._rereading = False
        self._stale: Part | None = None
        """Why our mirror may lag. Nothing is ruled until the table was read afresh."""
        self.halted: Text | None = None
        self._rejoining = True
        self._pace = pace.Pace()
        self._noticed: set[str] = set()
        self._adopt(config)
        context = Context(
            self.name,
            config.vocabulary(),
            self.report,
            lambda part: self.catalogue.render(part),  # noqa: PLW0108 (a reload replaces the catalogue)
            config.language,
            secret,
            address,
            lambda: joining.remembered(self.game, journal, self.config),
            lambda: self.pack,
            None if silent else TableCounsel(self.clerk, lambda: self.catalogue),
        )
        self.adapter: Adapter[Any] = adapter_class(config.adapter)(config.settings, context)
        self.listeners.append(self._show_game)

    def _show_game(self, ruling: Ruling | None) -> None:
        if ruling and self.joined:
            self.adapter.show_game()

    def _rolls_on_sheet(self, token: str, roll: str) -> bool:
        return self.adapter.rolls_on_sheet(token, roll)

    def _adopt(self, config: TableConfig) -> None:
        self.rules_digest = self.clerk.adopt(config)
        self.config, self.pack = config, config.ruleset.pack
        self.catalogue = catalogue(config.language, self.pack.phrases)
        self._chat = Chat(self.game, self.pack, self.catalogue, short=config.chat is ChatForm.SHORT)

    def reconfigure(self, config: TableConfig) -> None:
        """In mid-fight. What has been ruled stays as it was ruled."""
        if self.halted:
            return
        old, old_rules = self.config, self.rules_digest
        self._adopt(config)
        if self.rules_digest != old_rules:
            mode = text(f"table.mode.{config.mode}") if config.mode != old.mode else ""
            self.report(Remark(text("table.rules-changed", mode=mode)))
        if config.vocabulary() != old.vocabulary():
            self.adapter.relearn(config.vocabulary())
        if self.joined:
            self._place_encounters()
            self._drain()

    def report(self, report: Report | Cause) -> None:
        """What a ruling's own writes stir up waits until that ruling is done."""
        self._queue.append(report)
        self._drain()

    def command(self, command: Command, *, echo: bool = False) -> Ruling:
        """From the GM outside the table's chat, who reads the result there unless `echo` is set."""
        self._busy = True
        try:
            looking_at = self.adapter.gm_map()
            map = command.map or (looking_at if looking_at in self.game.maps else "")
            ruling = self._guarded(evolve(command, map=map), echo=echo)
        finally:
            self._busy = False
        self._drain()
        reason = self.halted or (self._stale if not self._rereading else None) or text("table.not-ruled")
        return ruling or Ruling(0, command, reply=(reason,), refused=True)

    def halt(self, reason: Part) -> None:
        """Until the daemon is restarted: nothing more goes into a journal that cannot be trusted."""
        self.halted = text("recovery.halted", reason=reason)
        self._log.error(self.catalogue.render(self.halted))
        if self.joined:
            self._voice.tell_gm(self.catalogue.render(self.halted))
        self.link, self.joined = Link(connected=False, cause=self.halted), False
        self._tell_listeners(None)

    def _drain(self) -> None:
        if self._busy:
            return
        self._busy = True
        try:
            while self._queue:
                self._guarded(self._queue.popleft())
        finally:
            self._busy = False

    def _guarded(self, report: Report | Cause, *, echo: bool = True) -> Ruling | None:
        if self.halted:
            if isinstance(report, TableSeen):
                self._voice.tell_gm_unjoined(self.catalogue.render(self.halted))
            return None
        try:
            if self._stale and self.joined and not isinstance(report, Link | TableSeen | Landed | Failed):
                if not self._rereading:
                    self._rule(Remark(text("table.recovered")))
                    self._reread()
                return None
            return self._take(report, echo)
        except Problem as problem:
            self.halt(problem.reason)
        except sqlite3.Error as error:
            if is_passing(error):
                self._alarm(text("table.journal-failed", cause=str(error)))
            else:
                self.halt(self.journal.problem(error).reason)
        except Exception:
            self._log.exception("ruling failed")
            self._alarm(text("table.fault"))
            if not isinstance(report, TableSeen):
                self._reread()
        return None

    def _reread(self) -> None:
        self._rereading = True
        self.adapter.relearn(self.config.vocabulary())

    def _alarm(self, what: Part) -> None:
        if not self._stale:
            self._log.error(self.catalogue.render(what))
            self._voice.tell_gm(self.catalogue.render(what))
        self._stale = what

    def _take(self, report: Report | Cause, echo: bool) -> Ruling | None:
        match report:
            case Link():
                self._linked(report)
            case Notice():
                self._notice(report.text)
            case Landed() | Failed():
                if outcome := self.outbox.outcome(self.game, report):
                    self._rule(outcome)
                self._tell_listeners(None)
            case TableSeen():
                self._table_seen(report)
            case Command(player=player, gm=gm) if player:
                allowed = self.config.chat_commands
                gm = gm and allowed is ChatCommands.ALL
                if allowed is not ChatCommands.NONE and (gm or self._in_pace(player)):
                    return self._rule(evolve(report, gm=gm))
            case MapSeen():
                known = self.game.maps.get(report.map.id)
                self._rule(report)
                if not known or (known.name, known.grid) != (report.map.name, report.map.grid):
                    self._place_encounters()
            case _:
                return self._rule(report, echo=echo)
        return None

    def _in_pace(self, player: str) -> bool:
        if self._pace.allows(player, self.clock()):
            return True
        if self._pace.must_warn(player):
            warning = text("recovery.too-fast", limit=pace.PER_SECOND)
            self._voice.announce(self._chat, Ruling(0, Command("", player, gm=False), reply=(warning,)))
        return False

    def _linked(self, link: Link) -> None:
        was_joined = self.joined
        self.link, self.joined, self._rejoining = link, False, True
        if link.connected:
            self._log.debug("connected")
        elif link.cause:
            # A table that connects to us is merely late, not lost.
            log = self._log.info if self.adapter.listens and not was_joined else self._log.warning
            log(self.catalogue.render(link.cause))
        self._tell_listeners(None)

    def _notice(self, what: Part) -> None:
        said = self.catalogue.render(what)
        if said not in self._noticed:
            self._noticed.add(said)
            self._queue.append(Remark(what))

    def _table_seen(self, table: TableSeen) -> None:
        self.joined, self.showable, self._rereading = True, table.showable, False
        owed, asked = list(self.outbox.owed.values()), set(self.game.questions)
        for writes in doubts.missing(self.game, table, owed) if self._rejoining else ():
            self._rule(doubts.doubt(self.game, writes, self.journal.last + 1), settles=writes)
        if self._rejoining and (remark := deeds.undone(self.game, table, owed)):
            self._rule(remark)
        self._rule(table, settles=owed if self._rejoining else ())
        self._stale = None
        if self._rejoining:
            self._rejoining = False
            self._go_on(owed, asked)
            joined = text("table.joined", maps=len(table.maps), tokens=len(table.tokens))
            self._log.info(self.catalogue.render(joined), kind="joined")
        self._place_encounters()
        self.adapter.show_game()
        self._tell_listeners(None)

    def _go_on(self, owed: Sequence[Owed], asked: set[str]) -> None:
        """Sends again what the last break in the link may have swallowed."""
        drawings = () if self.config.policy.watch else joining.redrawn(self.game, self.pack, owed)
        waiting = (each for each in unanswered(self.game, self.journal) if each.id in asked)
        reminder = Ruling(0, Remark(""), lines=tuple(Line(spell_out(self.pack, each)) for each in waiting))
        self._voice.catch_up(drawings)
        self._voice.announce(self._chat, reminder)
        self.adapter.show_paused(self.game.paused)

    def _place_encounters(self) -> None:
        self._queue += joining.encounters(self.game, self.config)

    def _rule(self, cause: Cause, *, echo: bool = True, settles: Sequence[Owed] = ()) -> Ruling:
        decision, was_paused = self.clerk.decide(cause, self.clock()), self.game.paused
        ruling, writes = decision.ruling, [each.write for each in decision.owed]
        if not self.joined and any(not isinstance(each.change, Draw | Erase) for each in writes):
            return Ruling(ruling.number, cause, reply=(text("table.offline"),), refused=True)
        self.clerk.commit(decision, self.rules_digest, settles, sent=self.joined)
        if writes and self.joined:
            self._write(writes)
        heard = echo or any(line.audience.everyone for line in ruling.lines)
        self._voice.announce(self._chat, ruling, to_gm=heard, whispers_seen=self.adapter.gm_reads_whispers)
        if self.game.paused != was_paused:
            self.adapter.show_paused(self.game.paused)
        if decision.is_news:
            self._tell_listeners(ruling)
        if decision.follow_up:
            # Whoever reads only the result must learn how the second half went, too.
            second = self._rule(decision.follow_up, echo=echo)
            return evolve(ruling, lines=(*ruling.lines, *second.lines), reply=(*ruling.reply, *second.reply))
        return ruling

    def _write(self, writes: Sequence[Write]) -> None:
        if not self._silent:
            self.adapter.send(writes)

    def _tell_listeners(self, ruling: Ruling | None) -> None:
        for listener in list(self.listeners):
            try:
                listener(ruling)
            except Exception:
                self._log.exception("listener failed")
