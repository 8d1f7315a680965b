"""Gets a ruling from the referee and makes it fact: first in the journal, and then in the game."""

from collections.abc import Sequence

from attrs import asdict, evolve, frozen

from gridwarden.bridge.config.configuration import TableConfig
from gridwarden.bridge.config.rulesets import digest
from gridwarden.bridge.journal.records import Owed, RulesInForce
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.table.interpreter import Interpreter
from gridwarden.bridge.table.outbox import Outbox
from gridwarden.rules.engine import Referee
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Cause, Dice, Ruling
from gridwarden.rules.reconcile.choice import with_lapses
from gridwarden.rules.runtime.tray import OnSheet, never


@frozen
class Decision:
    """A ruling that is not yet fact, and the writes that it would owe the table."""

    ruling: Ruling
    time: float
    owed: list[Owed]
    follow_up: Command | None = None
    """The second command of the same line."""

    @property
    def is_news(self) -> bool:
        """Whether there is anything in it to journal."""
        return bool(self.ruling.effects or self.ruling.lines or self.ruling.undoes)


class Clerk:
    referee: Referee

    def __init__(self, journal: Journal, dice: Dice, on_sheet: OnSheet = never) -> None:
        self.game, self.outbox = journal.rebuild(), Outbox(journal)
        self._journal, self._dice, self._on_sheet = journal, dice, on_sheet

    @property
    def next_number(self) -> int:
        return self._journal.last + 1

    def adopt(self, config: TableConfig) -> str:
        """Rules by this configuration from now on. Returns the digest under which the journal keeps it."""
        pack, policy = config.ruleset.pack, config.policy
        rules = digest([config.ruleset.digest, asdict(policy)])
        with self._journal.blamed():
            self._journal.keep_rules(
                RulesInForce(rules, pack.name, config.ruleset.source, policy, pack.phrases)
            )
        self.referee = Referee(
            pack, policy, self._dice, self._journal, never if policy.watch else self._on_sheet
        )
        self._interpreter = Interpreter(self.referee)
        return rules

    def decide(self, cause: Cause, now: float) -> Decision:
        """Changes nothing in the game."""
        referee = self.referee
        ruling = with_lapses(self.game, self._interpreter.rule(self.game, cause, self.next_number, now))
        owed = [] if referee.policy.watch else self.outbox.prepare(self.game, referee.pack, ruling)
        return Decision(ruling, now, owed, self._interpreter.follow_up)

    def commit(self, decision: Decision, rules: str, settled: Sequence[Owed], *, sent: bool) -> None:
        """`settled` are earlier writes that need no more watching. If the journal fails, nothing changes."""
        if decision.is_news:
            ruling = evolve(decision.ruling, reply=())
            self._journal.record(ruling, decision.time, rules, decision.owed, settled)
        for effect in decision.ruling.effects:
            self.game.apply(effect)
        for each in settled:
            self.outbox.settle(each.write.id)
        self.outbox.hold(decision.owed, sent=sent)
