"""Our conditions against Foundry's statuses.

Foundry's `hidden` hides a token from its owner too. So a concealing condition brings the status for
invisibility with it, the veil, and a flag on the actor says that this invisibility is only ours.
"""

from attrs import frozen

from gridwarden.adapters.contract import Vocabulary
from gridwarden.adapters.foundry.stat_maps import System
from gridwarden.adapters.foundry.wire import Sheet, World
from gridwarden.rules.model.board import Condition
from gridwarden.rules.text.names import fold


@frozen
class Toggles:
    statuses: dict[str, bool]
    veiled: bool


class StatusMap:
    def __init__(self, world: World, system: System, vocabulary: Vocabulary) -> None:
        known = {fold(status.name): status.id for status in world.statuses}
        known |= {fold(status.id): status.id for status in world.statuses}
        self._veil = world.invisible if world.invisible in known.values() else ""
        self._status: dict[str, str] = {}
        # Exact names go first, so that one condition's alias cannot take another's status.
        wishes = [(ours, ours) for ours in vocabulary.conditions]
        for ours, names in vocabulary.conditions.items():
            wishes += [(ours, name) for name in (*system.statuses.get(ours, ()), *names)]
        wishes += [(ours, self._veil) for ours in sorted(vocabulary.concealing)]
        for ours, name in wishes:
            status = known.get(fold(name)) if name else None
            if status and ours not in self._status and status not in self._status.values():
                self._status[ours] = status
        self._concealing = {self._status[ours] for ours in vocabulary.concealing if ours in self._status}
        self.showable = frozenset(self._status)

    def _shown(self, sheet: Sheet) -> frozenset[str]:
        return sheet.statuses - {self._veil} if sheet.veiled else sheet.statuses

    def read(self, sheet: Sheet) -> tuple[Condition, ...]:
        shown = self._shown(sheet)
        return tuple(Condition(ours) for ours, status in sorted(self._status.items()) if status in shown)

    def toggles(self, sheet: Sheet, condition: str, on: bool) -> Toggles:
        status = self._status[condition]
        if not self._veil or (status != self._veil and status not in self._concealing):
            return Toggles({status: on}, sheet.veiled)
        shown = self._shown(sheet) | {status} if on else self._shown(sheet) - {status}
        veiled = self._veil not in shown and not self._concealing.isdisjoint(shown)
        return Toggles({status: on, self._veil: veiled or self._veil in shown}, veiled)

    def stale_veil(self, sheet: Sheet) -> Toggles | None:
        """What is left to take off after the GM ended half of a concealment by hand."""
        if sheet.veiled and (
            self._veil not in sheet.statuses or self._concealing.isdisjoint(self._shown(sheet))
        ):
            return Toggles({self._veil: False} if self._veil else {}, veiled=False)
        return None
