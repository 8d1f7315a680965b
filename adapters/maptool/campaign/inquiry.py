"""Asks MapTool, through the add-on, for the properties whose formulas need the framework's functions.

Both routes carry the same two steps: `functions` fetches macros for vetting, and `evaluate` fetches values.
"""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot
from gridwarden.adapters.maptool.campaign.vetting import Verdict, vet
from gridwarden.rules.model.events import Event, TokenSeen

BATCH = 20
"""Values to a step. The add-on stops early once it has held MapTool's window for a moment."""
SLOW_MS = 1000
"""A formula that took this long is not asked for again."""
MACROS_KEPT_FOR = 30.0
"""The GM may edit a macro, so an older copy does not count as vetted."""

Step = dict[str, Any]
"""One thing for the add-on to do: `do` names it, and `map` is where."""


class Inquiry:
    def __init__(self, mirror: Mirror, clock: Callable[[], float]) -> None:
        self._mirror, self._clock = mirror, clock
        self._functions: dict[str, str] | None = None
        self._macros: dict[str, str | None] = {}
        self._fetched = 0.0
        self._answered: dict[Slot, tuple[object, set[str]]] = {}
        """For each token: its sheet when we asked, and the properties that are settled for that sheet."""
        self._asked: list[tuple[Slot, str]] = []
        self._stale: dict[Slot, None] = {}
        self._slow: set[str] = set()
        self.reads: set[str] = set()
        """The properties that the vetted formulas depend on."""

    def start_over(self) -> None:
        """Has every value asked for again."""
        self._functions, self._macros = None, {}
        for slot, (_, settled) in self._answered.items():
            settled.clear()
            self._mirror.to_ask[slot] = None

    def give_up(self) -> None:
        """The add-on does not answer, so the journal's values can stand in no longer."""
        self._stale |= dict.fromkeys(slot for slot in self._mirror.to_ask if slot.id in self._mirror.recalled)
        self._mirror.recalled.clear()

    def next_step(self, first_map: str = "") -> Step | None:
        """What to ask next, if anything. Tokens that have changed come first, and then those on this map."""
        if self._clock() - self._fetched > MACROS_KEPT_FOR:
            self._functions, self._macros = None, {}
        self._asked = []
        waiting = sorted(self._mirror.to_ask, key=lambda s: (s not in self._answered, s.zone.id != first_map))
        for slot in waiting:
            for name in self._open(slot):
                verdict = self._vet(slot, name)
                self.reads |= verdict.reads
                if self._functions is None or (verdict.harmless and verdict.unread):
                    return {"do": "functions", "macros": sorted(verdict.unread)}
                if verdict.harmless and self._raw(slot, name) not in self._slow:
                    self._asked.append((slot, name))
                else:
                    self._settle(slot, name, None)
            if not self._asked or self._asked[-1][0] is not slot:
                del self._mirror.to_ask[slot]
                if self._mirror.recalled.pop(slot.id, None):
                    self._stale[slot] = None
            if len(self._asked) >= BATCH:
                break
        asked = [{"map": slot.zone.id, "token": slot.native.guid, "name": name} for slot, name in self._asked]
        return {"do": "evaluate", "asked": asked} if asked else None

    def take(self, step: Step, result: object) -> None:
        """Notes the add-on's answer. One that is missing or malformed leaves those values unknown."""
        if step["do"] == "functions":
            self._take_macros(step["macros"], result if isinstance(result, dict) else {})
            return
        answers = result if isinstance(result, list) and result else [None] * len(self._asked)
        for (slot, name), answer in zip(self._asked, answers, strict=False):
            raw, value = self._raw(slot, name), None
            match answer:
                # MapTool answers with the formula itself if that has failed.
                case [str(text), int(took)]:
                    value = None if text[1:].strip() == raw.strip() else text[1:]
                    self._slow |= {raw} if took > SLOW_MS else set()
            self._settle(slot, name, value)

    def events(self) -> list[Event]:
        """The changes of stats that the answers have brought. They are nobody's edits."""
        stale, self._stale = self._stale, {}
        events = (each for slot in stale if self._is_there(slot) for each in self._mirror.refresh(slot))
        return [evolve(each, quiet=True) if isinstance(each, TokenSeen) else each for each in events]

    def _open(self, slot: Slot) -> list[str]:
        if not self._is_there(slot):
            self._answered.pop(slot, None)
            return []
        native, sheets = slot.native, self._mirror.sheets
        wanted = {name.lower() for name in sheets.beyond(native, slot.zone.lattice.kind)}
        for name in native.evaluated.keys() - wanted:
            self._store(slot, name, None)
        sheet = sheets, native.property_type, native.properties, native.states, native.sizes
        if slot not in self._answered or self._answered[slot][0] != sheet:
            self._answered[slot] = sheet, set()
        return sorted(wanted - self._answered[slot][1])

    def _vet(self, slot: Slot, name: str) -> Verdict:
        declared = self._mirror.sheets.definitions.types.get(slot.native.property_type, {})
        properties = {key.lower(): raw for key, raw in declared.items()}
        names = frozenset(properties)
        properties |= {key.lower(): raw for key, raw in slot.native.properties.items() if raw}
        return vet(name, properties, names, self._functions or {}, self._macros)

    def _take_macros(self, asked: list[str], result: dict[str, object]) -> None:
        defined, texts = result.get("defined"), result.get("texts")
        if self._functions is None:
            self._fetched = self._clock()
        self._functions = {k.lower(): str(v) for k, v in defined.items()} if isinstance(defined, dict) else {}
        self._macros |= dict.fromkeys(asked)
        for macro, text in zip(asked, texts if isinstance(texts, list) else (), strict=False):
            self._macros[macro] = text[1:] if isinstance(text, str) and text else None

    def _settle(self, slot: Slot, name: str, value: str | None) -> None:
        self._answered[slot][1].add(name)
        self._store(slot, name, value)

    def _store(self, slot: Slot, name: str, value: str | None) -> None:
        if slot.native.evaluated.get(name) != value:
            others = {key: held for key, held in slot.native.evaluated.items() if key != name}
            slot.native = evolve(slot.native, evaluated=others if value is None else others | {name: value})
            self._stale[slot] = None

    def _raw(self, slot: Slot, name: str) -> str:
        return self._mirror.sheets.of(slot.native, slot.zone.lattice.kind).raw(name)

    def _is_there(self, slot: Slot) -> bool:
        return self._mirror.slots.get(slot.id) is slot
