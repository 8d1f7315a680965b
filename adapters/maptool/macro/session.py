"""The conversations with the GM's MapTool, without I/O.

The add-on keeps no state. It posts an event, and we answer with steps: maps to look at, then what to
write. It posts their results, until we ask for nothing. Meanwhile MapTool stands still, so what we
saw in a conversation is still true when we write.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any

from attrs import evolve

from gridwarden.adapters.common.counsel import SecretArea
from gridwarden.adapters.contract import Context, Link, Notice, Vocabulary
from gridwarden.adapters.maptool.campaign.chat import command_from_addon
from gridwarden.adapters.maptool.campaign.inquiry import Step
from gridwarden.adapters.maptool.campaign.unreadable import unreadable_notice
from gridwarden.adapters.maptool.campaign.writer import Writer
from gridwarden.adapters.maptool.macro import wire
from gridwarden.adapters.maptool.macro.menu import menu_of
from gridwarden.adapters.maptool.macro.mirror import CROSSING_WITHIN, MacroMirror, Occasion
from gridwarden.adapters.maptool.macro.pictures import Pictures
from gridwarden.adapters.maptool.macro.reader import Reader, read_campaign
from gridwarden.adapters.maptool.macro.reading import definitions_of
from gridwarden.adapters.maptool.macro.settings import Settings
from gridwarden.adapters.maptool.macro.step_writer import StepWriter
from gridwarden.adapters.maptool.macro.wire import Client, Happening, Kind, Malformed
from gridwarden.adapters.writes import (
    Channel,
    Dismiss,
    Draw,
    Erase,
    Failed,
    Landed,
    Place,
    Play,
    Say,
    SetDoor,
    SetOrder,
    Spawn,
    Transfer,
    Write,
)
from gridwarden.rules.model.board import Deed
from gridwarden.rules.model.events import (
    Command,
    Event,
    MoveVetoed,
    OrderSeen,
    TokenGone,
    TokenSeen,
    TokensMoved,
)
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.sentences import Text, text

PROMPT_WITHIN = 5.0
SILENT_AFTER = 60.0
"""For a MapTool whose timer was running. Without one, silence means nothing."""
DEED_STEPS = {Deed.DOORS: "blocking", Deed.REVEAL: "visible", Deed.SPAWN: "copy", Deed.TRAVEL: "fetch"}
"""The step that an add-on must know for each deed. Its first release knows none."""

Talk = Generator[list[Step], list[Any], None]


class Session:
    def __init__(self, settings: Settings, context: Context, clock: Callable[[], float]) -> None:
        self._settings, self._context, self._clock = settings, context, clock
        self._vocabulary = context.vocabulary
        self.gm_map = ""
        self.pictures = Pictures()
        self._link: Link | None = None
        self._out = StepWriter()
        self._mirror: MacroMirror | None = None
        self._pending: list[Write] = []
        self._relearning = self._ticking = False
        self._heard = float("-inf")
        self._owes_notice = False
        """The GM has yet to hear which stats cannot be worked out."""
        self._seen: set[str] = set()
        """The maps that this conversation has looked at."""
        self._traps: dict[str, frozenset[SecretArea]] = {}
        """For each map, the secret hazards that were ready when we last looked at it."""
        self._travelling: tuple[Write, set[str]] | None = None
        """The write that takes a token to a map or off it, and the maps on which that will show."""
        self._talk: Talk | None = None
        self._asked, self._serial = 0, 0

    @property
    def connected(self) -> bool:
        return bool(self._link and self._link.connected)

    @property
    def mirror(self) -> MacroMirror | None:
        """The campaign as we last saw it, while MapTool is connected."""
        return self._mirror if self.connected else None

    def send(self, writes: Sequence[Write]) -> None:
        self._pending += writes

    def relearn(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._relearning = vocabulary, True

    def lose(self, cause: Text) -> None:
        """Reports the link as down. The bridge decides what became of the writes that we still hold."""
        self._pending.clear()
        self._talk, self._ticking, self._travelling = None, False, None
        if self._link != (link := Link(connected=False, cause=cause)):
            self._link = link
            self._context.report(link)

    def watch(self) -> None:
        if self.connected and (self._ticking or self._talk) and self._clock() - self._heard > SILENT_AFTER:
            self.lose(text("maptool-macro.silent"))

    def answer(self, request: object) -> dict[str, Any]:
        if not isinstance(request, dict) or request.get("protocol") != wire.PROTOCOL:
            raise Malformed("protocol")
        talk, results = self._talk, request.get("results")
        if "event" in request:
            event, client = wire.read(Happening, request["event"]), wire.read(Client, request.get("client"))
            if talk:
                self.lose(text("maptool-macro.broken-off"))
            talk, results = self._converse(event, client, self._clock() - self._heard), None
        elif talk is None or request.get("answers") != self._serial:
            raise Malformed("answers")
        elif not isinstance(results, list) or len(results) != self._asked:
            raise Malformed("results")
        self._heard = self._out.now = self._clock()
        try:
            steps = next(talk) if results is None else talk.send(results)
            self._talk = talk
        except StopIteration:
            self._talk, steps = None, []
            self._traps |= {map: self._traps_on(map) for map in self._seen}
        self._asked, self._serial = len(steps), self._serial + 1
        return {"id": self._serial, "steps": steps}

    def _converse(self, event: Happening, client: Client, silence: float) -> Talk:
        if client.aside:
            self.lose(text("maptool-macro.aside"))
            return
        if client.fresh and self.connected:
            self.lose(text("maptool-macro.broken-off"))
        if event.kind is Kind.TURN and str(event.player) not in client.gms:
            # A player can call any macro with any round, so for theirs only the list itself counts.
            event = evolve(event, kind=Kind.MAP)
        self.gm_map, self._seen = client.map, set()
        self._ticking |= event.kind is Kind.TICK
        prompt = event.kind in (Kind.MOVE, Kind.CHANGED) or (
            event.kind is Kind.TICK and silence <= PROMPT_WITHIN
        )
        occasion = Occasion(event, event.player == client.name, prompt)
        if not self.connected:
            yield from self._join(client, occasion)
        assert self._mirror is not None
        self._out.known_steps = client.steps
        if event.kind is Kind.MOVE:
            self._mirror.unannounced = 0
            self._mirror.expect(event)
        self._report(self._mirror.drop_maps(client.maps))
        if (yield from self._needs_look(event)):
            new = (id for id in client.maps if id not in self._mirror.zones)
            yield from self._catch_up([event.map, *new], client, occasion)
        # Only now, since a move that is first seen in a whole table is never ruled.
        if self._relearning or client.sight_blocks_move != self._mirror.sight_blocks_move:
            yield from self._write(client, occasion)
            yield from self._read_all(client, occasion)
        if event.withheld:
            self._mirror.note_withheld(event)
        self._report((yield from self._reader.inquire(client)))
        if self._owes_notice and not self._reader.is_inquiring(client):
            self._owes_notice = False
            if notice := unreadable_notice(self._mirror):
                self._context.report(notice)
        if event.kind is Kind.COMMAND:
            self._command(event, client)
        if self._mirror.unannounced > 2:
            self._context.report(Notice(text("maptool-macro.other-library")))
        yield from self._write(client, occasion)
        # Last, so that no ruling waits for them.
        if "pictures" in client.steps:
            yield from self.pictures.read(self._mirror, client.map, self._clock())
            yield from self._write(client, occasion)

    def _join(self, client: Client, occasion: Occasion) -> Talk:
        now, self._out = self._out.now, StepWriter()
        self._out.now, self._out.known_steps, self._owes_notice = now, client.steps, True
        yield from self._read_all(client, occasion)
        if occasion.event.kind is not Kind.MOVE:
            self._out.say(Say(self._context.render(text("maptool-macro.connected")), Channel.GM))
        if self._settings.timer and occasion.event.kind is not Kind.TICK:
            self._out.steps.append({"do": "timer"})

    def _read_all(self, client: Client, occasion: Occasion) -> Talk:
        """Reads the whole campaign afresh, and reports it."""
        self._relearning, old, event = False, self._mirror, occasion.event
        campaign = yield from read_campaign()
        mirror = MacroMirror(campaign, self._vocabulary, self._settings.health_bar, self._out)
        mirror.sight_blocks_move = client.sight_blocks_move
        mirror.deeds = frozenset(deed for deed, step in DEED_STEPS.items() if step in client.steps)
        self._reader = Reader(mirror, self._out, self._clock)
        looks = yield from self._reader.look(client.maps)
        ruled = event.map in self._seen or (old and event.kind is Kind.MOVE and old.has_seen(event))
        mirror.settle(looks.values(), self._context.remembered(), None if ruled else event)
        mirror.recall_stats(self._context.remembered() if "evaluate" in client.steps else None)
        self._mirror, self._seen = mirror, self._seen | looks.keys()
        out, bar = self._out, self._settings.health_bar
        self._writer = Writer(
            mirror,
            out,
            out,
            tell=out.tell,
            overrule=out.overrule,
            bar=bar,
            after_damage=self._settings.after_damage,
        )
        mirror.table()
        yield from self._reader.inquire(client)
        if pack := self._context.pack():
            menu = {language: menu_of(pack, language) for language in LANGUAGES}
            self._out.steps.append({"do": "menu", "menu": menu, "language": self._context.language})
        if not self.connected:
            self._link = Link(connected=True)
            self._context.report(self._link)
        elif self._pending:
            # A table that lacks these writes would read as hand edits. They came while we looked.
            self._plan(client, event)
            out.reports = [report for report in out.reports if not isinstance(report, TokenSeen)]
        self._context.report(mirror.table())
        if not ruled and event.map in looks:
            self._report(mirror.take({event.map: looks[event.map]}, occasion))

    def _needs_look(self, event: Happening) -> Generator[list[Step], list[Any], bool]:
        assert self._mirror is not None
        if event.map in self._seen:
            return False
        if event.kind in (Kind.TICK, Kind.CHANGED):
            return not self._mirror.is_as_known((yield from self._reader.glance(event.map)))
        return not (event.kind is Kind.MOVE and self._mirror.has_seen(event))

    def _catch_up(self, maps: Iterable[str], client: Client, occasion: Occasion) -> Talk:
        mirror = self._mirror
        assert mirror is not None
        maps = [id for id in dict.fromkeys(maps) if id in client.maps and id not in self._seen]
        looks = yield from self._reader.look(maps)
        # A token that changed maps must not seem deleted, or to have a twin.
        strays = {
            guid
            for id, look in looks.items()
            for guid in look.creatures ^ (mirror.looks[id].creatures if id in mirror.looks else frozenset())
            if guid in mirror.slots
        }
        if strays:
            found = yield [{"do": "where", "token": guid} for guid in sorted(strays)]
            homes = {id for each in found for id in wire.read(tuple[str, ...], each)}
            homes |= {mirror.slots[guid].zone.id for guid in strays}
            looks |= yield from self._reader.look(sorted(homes.intersection(client.maps) - looks.keys()))
        self._seen.update(looks)
        mirror.newly_laid = {map: self._laid_since_look(map) for map in looks}
        events = mirror.take(looks, occasion)
        # Values that follow from the edits must be known before a move or a turn is ruled.
        edits = next((i for i, e in enumerate(events) if isinstance(e, TokensMoved | OrderSeen)), len(events))
        self._report([*events[:edits], *(yield from self._reader.inquire(client)), *events[edits:]])
        states = set(mirror.sheets.definitions.states)
        if looks and (any(look.states != states for look in looks.values()) or self._reader.is_due("")):
            campaign = yield from read_campaign()
            # The states that are left are the only ones that can be written without an error.
            if (campaign.id, definitions_of(campaign)) != (mirror.campaign, mirror.sheets.definitions):
                mirror.redefine(campaign, self._settings.health_bar)
                self._relearning = True

    def _traps_on(self, map: str) -> frozenset[SecretArea]:
        areas = self._context.counsel.secret_areas() if self._context.counsel else ()
        return frozenset(area for area in areas if area.map == map and area.ready)

    def _laid_since_look(self, map: str) -> set[Cell]:
        """The cells of the hazards that the console has added, while tokens may have moved unseen."""
        laid = [area.cells for area in self._traps_on(map) - self._traps.get(map, frozenset())]
        changes = (write.change for write in self._pending)
        laid += [change.cells for change in changes if isinstance(change, Draw) and change.map == map]
        return {cell for cells in laid for cell in cells}

    def _report(self, events: Iterable[Event]) -> None:
        events = [event for event in events if not self._is_own_travel(event)]
        for event in events:
            self._give_way(event)
        for event in events:
            self._context.report(event)

    def _give_way(self, event: Event) -> None:
        """Drops the waiting writes that this event has overtaken, since the GM's hand outranks them."""
        for write in list(self._pending):
            change = write.change
            overtaken = False
            if isinstance(change, Place):
                overtaken = change.token in _moved_in(event)
            elif isinstance(event, OrderSeen) and isinstance(change, SetOrder):
                overtaken = change.map == event.map and change.order != event.order
            if overtaken:
                self._pending.remove(write)
                self._context.report(Failed(write.id, text("maptool-macro.overtaken")))

    def _command(self, event: Happening, client: Client) -> None:
        assert self._mirror is not None
        if typed := command_from_addon(event.line):
            actor = self._mirror.find(event.map, event.token)
            gm = str(event.player) in client.gms
            self._context.report(
                Command(typed, event.player, gm, False, actor.id if actor else "", event.map)
            )

    def _write(self, client: Client, occasion: Occasion) -> Talk:
        while self._pending or self._out.steps or self._out.reports:
            while unseen := self._maps_written().intersection(client.maps) - self._seen:
                yield from self._catch_up(sorted(unseen), client, occasion)
            self._plan(client, occasion.event)
            out = self._out
            steps, reports, out.steps, out.reports = out.steps, out.reports, [], []
            if steps:
                out.taken(steps, (yield steps))
            yield from self._see_travel(client, occasion)
            for report in reports:
                self._context.report(report)
        young = self._out.now - CROSSING_WITHIN
        self._out.replaced = {
            slot: fields
            for slot, fields in self._out.replaced.items()
            if any(e.at > young for e in fields.values())
        }

    def _see_travel(self, client: Client, occasion: Occasion) -> Talk:
        """Looks at what became of a token that we have just fetched, copied or deleted."""
        if self._travelling is None:
            return
        assert self._mirror is not None
        write, maps = self._travelling
        self._seen -= maps
        yield from self._catch_up(sorted(maps), client, occasion)
        self._travelling, change = None, write.change
        assert isinstance(change, Transfer | Spawn | Dismiss)
        slot = self._mirror.slots.get(change.token)
        landed = slot is None if isinstance(change, Dismiss) else slot and slot.zone.id == change.map
        self._context.report(Landed(write.id) if landed else Failed(write.id, text("maptool.token-gone")))

    def _is_own_travel(self, event: Event) -> bool:
        change = self._travelling[0].change if self._travelling else None
        token = (
            event.token.id
            if isinstance(event, TokenSeen)
            else event.token
            if isinstance(event, TokenGone)
            else ""
        )
        return isinstance(change, Transfer | Spawn | Dismiss) and change.token == token

    def _plan_travel(self, write: Write, change: Transfer | Spawn | Dismiss) -> None:
        assert self._mirror is not None
        slot = self._mirror.slots.get(change.source if isinstance(change, Spawn) else change.token)
        if slot is None:
            gone = Failed(write.id, text("maptool.token-gone"))
            self._out.tell(Landed(write.id) if isinstance(change, Dismiss) else gone)
        elif isinstance(change, Dismiss):
            self._out.delete(slot)
            self._travelling = write, {slot.zone.id}
        elif (zone := self._mirror.zones.get(change.map)) is None:
            self._out.tell(Failed(write.id, text("maptool.map-gone")))
        elif isinstance(change, Transfer) and zone is slot.zone:
            self._writer.to_token(write.id, Place(change.token, change.at))
        else:
            self._out.travel(slot, zone, change)
            self._travelling = write, {slot.zone.id, zone.id}

    def _maps_written(self) -> set[str]:
        assert self._mirror is not None
        maps = set()
        for change in (write.change for write in self._pending):
            if isinstance(change, SetOrder | Draw | Erase | SetDoor):
                maps.add(change.map)
            elif not isinstance(change, Say | Play):
                token = change.source if isinstance(change, Spawn) else change.token
                maps |= {self._mirror.slots[token].zone.id} if token in self._mirror.slots else set()
        return maps

    def _plan(self, client: Client, event: Happening) -> None:
        writes, self._pending = self._pending, []
        self._writer.strict_ownership = client.strict
        for write in writes:
            if self._travelling:
                self._pending.append(write)
            elif isinstance(write.change, Say):
                self._out.say(write.change)
            elif isinstance(write.change, Transfer | Spawn | Dismiss):
                self._plan_travel(write, write.change)
            elif isinstance(write.change, SetOrder | Draw | Erase):
                self._writer.to_map(write.id, write.change)
            elif isinstance(write.change, SetDoor):
                self._writer.to_door(write.id, write.change)
            elif not isinstance(write.change, Play):
                self._writer.to_token(write.id, write.change)
                if isinstance(write.change, Place) and client.reveals:
                    self._mind_fog(write.change, event)

    def _mind_fog(self, place: Place, event: Happening) -> None:
        """No macro can cover fog, so the GM has to, unless the add-on has kept this drag from lifting it."""
        slot = self._mirror and self._mirror.slots.get(place.token)
        if not (slot and slot.zone.fog and place.back_to):
            return
        if event.withheld and place.back_to != place.at:
            self._out.note_reached(slot, place.back_to)
        elif slot.native.pc and not event.withheld:
            self._out.tell(Notice(text("maptool-macro.fog-stays")))


def _moved_in(event: Event) -> list[str]:
    match event:
        case TokensMoved():
            return [move.token for move in event.moves]
        case MoveVetoed():
            return [event.token]
        case TokenSeen(token=token, before=before) if before and before.at != token.at:
            return [token.id]
    return []
