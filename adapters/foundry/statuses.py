"""Our conditions against Foundry's statuses.

Foundry's `hidden` hides a token from its owner too. So a concealing condition brings the status for
invisibility with it, and the actor's flag `veiled` says that this invisibility is only ours.
"""

from attrs import frozen

from gridwarden.adapters.common.states import State, conditions_shown, states_by_condition
from gridwarden.adapters.contract import Vocabulary
from gridwarden.adapters.foundry.stat_maps import System
from gridwarden.adapters.foundry.wire import Sheet, World
from gridwarden.rules.model.board import Condition


@frozen
class Toggles:
    statuses: dict[str, bool]
    veiled: bool


class StatusMap:
    def __init__(self, world: World, system: System, vocabulary: Vocabulary) -> None:
        names = {
            status.id: (status.id, status.name)
            for status in world.statuses
            if status.id not in system.own_statuses
        }
        self._invisible = world.invisible if world.invisible in names else ""
        self._statuses = states_by_condition(names, vocabulary, system.statuses)
        taken = {status.name for statuses in self._statuses.values() for status in statuses}
        without = sorted(vocabulary.concealing - self._statuses.keys() - vocabulary.mapped_states.keys())
        if without and self._invisible and self._invisible not in taken:
            self._statuses = dict(sorted((self._statuses | {without[0]: (State(self._invisible),)}).items()))
        self._concealing = {
            status.name for ours in vocabulary.concealing for status in self._statuses.get(ours, ())
        }
        self.showable = frozenset(self._statuses)

    def _shown(self, sheet: Sheet) -> frozenset[str]:
        return sheet.statuses - {self._invisible} if sheet.veiled else sheet.statuses

    def read(self, sheet: Sheet) -> tuple[Condition, ...]:
        return conditions_shown(self._statuses, self._shown(sheet))

    def toggles(self, sheet: Sheet, condition: str, on: bool) -> Toggles:
        statuses = [status.name for status in self._statuses[condition]]
        held = [status for status in statuses if status in sheet.statuses] or statuses[:1]
        changed = dict.fromkeys(held[:1] if on else held, on)
        if not self._invisible or changed.keys().isdisjoint({self._invisible, *self._concealing}):
            return Toggles(changed, sheet.veiled)
        shown = self._shown(sheet).union(changed) if on else self._shown(sheet).difference(changed)
        veiled = self._invisible not in shown and not self._concealing.isdisjoint(shown)
        return Toggles(changed | {self._invisible: veiled or self._invisible in shown}, veiled)

    def leftover_invisibility(self, sheet: Sheet) -> Toggles | None:
        """What is left to take off after the GM ended half of a concealment by hand."""
        if sheet.veiled and (
            self._invisible not in sheet.statuses or self._concealing.isdisjoint(self._shown(sheet))
        ):
            return Toggles({self._invisible: False} if self._invisible else {}, veiled=False)
        return None
