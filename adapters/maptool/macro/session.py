"""The conversations with the GM's MapTool, without I/O.

The add-on keeps no state. It posts an event, and we answer with steps: maps to look at, then what to
write. It posts their results, until we ask for nothing. Meanwhile MapTool stands still, so what we
saw in a conversation is still true when we write.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any

from attrs import evolve

from gridwarden.adapters.contract import Context, Link, Notice, Vocabulary
from gridwarden.adapters.maptool.campaign.chat import command_in
from gridwarden.adapters.maptool.campaign.schema import wire as network
from gridwarden.adapters.maptool.campaign.writer import Writer
from gridwarden.adapters.maptool.macro import wire
from gridwarden.adapters.maptool.macro.menu import menu_of
from gridwarden.adapters.maptool.macro.mirror import CROSSING_WITHIN, MacroMirror, Occasion
from gridwarden.adapters.maptool.macro.names import stat_pattern
from gridwarden.adapters.maptool.macro.reading import definitions_of
from gridwarden.adapters.maptool.macro.settings import Settings
from gridwarden.adapters.maptool.macro.step_writer import SPEAKER, StepWriter
from gridwarden.adapters.maptool.macro.wire import Client, Happening, Kind, Look, Malformed, Step
from gridwarden.adapters.writes import Channel, Draw, Erase, Failed, Place, Say, SetOrder, Write
from gridwarden.rules.model.events import Command, Event, OrderSeen, TokensMoved
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.sentences import Text, text

PROMPT_WITHIN = 5.0
SILENT_AFTER = 60.0
"""For a MapTool whose timer was running. Without one, silence means nothing."""
REREAD_EVERY = 30.0
"""Walls and the campaign's defaults seldom change, and take long to read."""

Talk = Generator[list[Step], list[Any], None]
Looking = Generator[list[Step], list[Any], dict[str, Look]]

_WHISPER = 5


class Session:
    def __init__(self, settings: Settings, context: Context, clock: Callable[[], float]) -> None:
        self._settings, self._context, self._clock = settings, context, clock
        self._vocabulary, self._pattern = context.vocabulary, stat_pattern(context.vocabulary)
        self.gm_map = ""
        self._link: Link | None = None
        self._out = StepWriter()
        self._mirror: MacroMirror | None = None
        self._pending: list[Write] = []
        self._relearning = self._ticking = False
        self._heard = float("-inf")
        self._read_at: dict[str, float] = {}
        self._seen: set[str] = set()
        """The maps that this conversation has looked at."""
        self._talk: Talk | None = None
        self._asked, self._serial = 0, 0

    @property
    def connected(self) -> bool:
        return bool(self._link and self._link.connected)

    def send(self, writes: Sequence[Write]) -> None:
        self._pending += writes

    def relearn(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._relearning = vocabulary, True

    def lose(self, cause: Text) -> None:
        """The bridge decides what became of the writes that we still hold."""
        self._pending.clear()
        self._talk, self._ticking = None, False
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
        if event.kind is Kind.MOVE:
            self._mirror.unannounced = 0
        self._report(self._mirror.drop_maps(client.maps))
        if (yield from self._needs_look(event)):
            new = (id for id in client.maps if id not in self._mirror.zones)
            yield from self._catch_up([event.map, *new], client, occasion)
        # Only now, since a move that is first seen in a whole table is never ruled.
        if self._relearning or client.sight_blocks_move != self._mirror.sight_blocks_move:
            yield from self._write(client, occasion)
            yield from self._read_all(client, occasion)
        if event.kind is Kind.COMMAND:
            self._command(event, client)
        if self._mirror.unannounced > 2:
            self._context.report(Notice(text("maptool-macro.other-library")))
        yield from self._write(client, occasion)

    def _join(self, client: Client, occasion: Occasion) -> Talk:
        now, self._out = self._out.now, StepWriter()
        self._out.now = now
        yield from self._read_all(client, occasion)
        if occasion.event.kind is not Kind.MOVE:
            self._out.say(Say(self._context.render(text("maptool-macro.connected")), Channel.GM))
        if self._settings.timer and occasion.event.kind is not Kind.TICK:
            self._out.steps.append({"do": "timer"})

    def _read_all(self, client: Client, occasion: Occasion) -> Talk:
        self._relearning, self._pattern = False, stat_pattern(self._vocabulary)
        vocabulary, old, event = self._vocabulary, self._mirror, occasion.event
        (raw,) = yield [{"do": "campaign", "pattern": self._pattern}]
        mirror = MacroMirror(wire.read(wire.Campaign, raw), vocabulary, self._settings.health_bar, self._out)
        mirror.sight_blocks_move = client.sight_blocks_move
        self._read_at = {"": self._clock()}
        looks = yield from self._look(mirror, client.maps)
        ruled = event.map in self._seen or (old and event.kind is Kind.MOVE and old.has_seen(event))
        mirror.settle(looks.values(), self._context.remembered(), None if ruled else event)
        self._mirror, self._seen = mirror, self._seen | looks.keys()
        out, bar = self._out, self._settings.health_bar
        self._writer = Writer(mirror, out, out, tell=out.tell, overrule=out.overrule, bar=bar)
        if pack := self._context.pack():
            menu = {language: menu_of(pack, language) for language in LANGUAGES}
            self._out.steps.append({"do": "menu", "menu": menu, "language": self._context.language})
        if not self.connected:
            self._link = Link(connected=True)
            self._context.report(self._link)
        elif self._pending:
            # A table that lacks these writes would read as hand edits. They came while we looked.
            mirror.table()
            self._plan(client)
        self._context.report(mirror.table())
        if not ruled and event.map in looks:
            self._report(mirror.take({event.map: looks[event.map]}, occasion))

    def _needs_look(self, event: Happening) -> Generator[list[Step], list[Any], bool]:
        assert self._mirror is not None
        if event.map in self._seen:
            return False
        if event.kind in (Kind.TICK, Kind.CHANGED):
            (raw,) = yield [self._look_step(self._mirror, event.map, glance=True)]
            return not self._mirror.is_as_known(wire.read(Look, raw))
        return not (event.kind is Kind.MOVE and self._mirror.has_seen(event))

    def _look_step(
        self, mirror: MacroMirror, map: str, *, glance: bool = False, last: Look | None = None
    ) -> Step:
        last = last or mirror.looks.get(map)
        return {
            "do": "look",
            "map": map,
            "pattern": self._pattern,
            "glance": int(glance),
            "walls": int(not glance and self._is_due(map)),
            "also": sorted(mirror.scenery_wanted(last)) if last else [],
            "drawings": [name for name, drawn in self._out.drawn.items() if drawn.map == map],
        }

    def _is_due(self, what: str) -> bool:
        due = self._clock() - self._read_at.get(what, float("-inf")) > REREAD_EVERY
        if due:
            self._read_at[what] = self._clock()
        return due

    def _look(self, mirror: MacroMirror, maps: Iterable[str]) -> Looking:
        """One map to a request, which keeps each short."""
        looks = {}
        for map in maps:
            (raw,) = yield [self._look_step(mirror, map)]
            look = wire.read(Look, raw)
            if mirror.scenery_wanted(look) - {row.id for row in look.tokens}:
                (raw,) = yield [self._look_step(mirror, map, last=look)]
                look = evolve(wire.read(Look, raw), walls=look.walls)
            if look.map.id != map:
                raise Malformed("map")
            looks[map] = look
        return looks

    def _catch_up(self, maps: Iterable[str], client: Client, occasion: Occasion) -> Talk:
        mirror = self._mirror
        assert mirror is not None
        maps = [id for id in dict.fromkeys(maps) if id in client.maps and id not in self._seen]
        looks = yield from self._look(mirror, maps)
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
            looks |= yield from self._look(mirror, sorted(homes.intersection(client.maps) - looks.keys()))
        self._seen.update(looks)
        self._report(mirror.take(looks, occasion))
        states = set(mirror.sheets.definitions.states)
        if looks and (any(look.states != states for look in looks.values()) or self._is_due("")):
            (raw,) = yield [{"do": "campaign", "pattern": self._pattern}]
            campaign = wire.read(wire.Campaign, raw)
            # The states that are left are the only ones that can be written without an error.
            if (campaign.id, definitions_of(campaign)) != (mirror.campaign, mirror.sheets.definitions):
                mirror.redefine(campaign, self._settings.health_bar)
                self._relearning = True

    def _report(self, events: Iterable[Event]) -> None:
        events = list(events)
        for event in events:
            self._give_way(event)
        for event in events:
            self._context.report(event)

    def _give_way(self, event: Event) -> None:
        """The GM's hand outranks a write that was still waiting for MapTool to call."""
        for write in list(self._pending):
            change = write.change
            overtaken = False
            if isinstance(event, TokensMoved) and isinstance(change, Place):
                overtaken = any(move.token == change.token for move in event.moves)
            elif isinstance(event, OrderSeen) and isinstance(change, SetOrder):
                overtaken = change.map == event.map and change.order != event.order
            if overtaken:
                self._pending.remove(write)
                self._context.report(Failed(write.id, text("maptool-macro.overtaken")))

    def _command(self, event: Happening, client: Client) -> None:
        assert self._mirror is not None
        whisper = {
            "channel": _WHISPER,
            "target": {"value": SPEAKER},
            "transform": [f"w {SPEAKER} {event.line}"],
        }
        if typed := command_in(network.Message(chat={"line": whisper}).chat.line, SPEAKER):
            actor = self._mirror.find(event.map, event.token)
            gm = str(event.player) in client.gms
            self._context.report(
                Command(typed.text, event.player, gm, False, actor.id if actor else "", event.map)
            )

    def _write(self, client: Client, occasion: Occasion) -> Talk:
        while self._pending or self._out.steps or self._out.reports:
            while unseen := self._maps_written().intersection(client.maps) - self._seen:
                yield from self._catch_up(sorted(unseen), client, occasion)
            self._plan(client)
            out = self._out
            steps, reports, out.steps, out.reports = out.steps, out.reports, [], []
            if steps:
                out.taken(steps, (yield steps))
            for report in reports:
                self._context.report(report)
        young = self._out.now - CROSSING_WITHIN
        self._out.replaced = {
            slot: fields
            for slot, fields in self._out.replaced.items()
            if any(e.at > young for e in fields.values())
        }

    def _maps_written(self) -> set[str]:
        assert self._mirror is not None
        maps = set()
        for change in (write.change for write in self._pending):
            if isinstance(change, SetOrder | Draw | Erase):
                maps.add(change.map)
            elif not isinstance(change, Say) and change.token in self._mirror.slots:
                maps.add(self._mirror.slots[change.token].zone.id)
        return maps

    def _plan(self, client: Client) -> None:
        writes, self._pending = self._pending, []
        self._writer.strict_ownership = client.strict
        for write in writes:
            if isinstance(write.change, Say):
                self._out.say(write.change)
            elif isinstance(write.change, SetOrder | Draw | Erase):
                self._writer.to_map(write.id, write.change)
            else:
                self._writer.to_token(write.id, write.change)
