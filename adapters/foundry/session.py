"""One table's links, without I/O. Every paired GM tab is a peer; one leads and the others stand by.

Only the leader's reports count and only the leader writes, so nothing happens twice.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from attrs import define, evolve

from gridwarden.adapters.common.counsel import Counsel
from gridwarden.adapters.contract import HEALTH, Link, Notice, Report, Vocabulary
from gridwarden.adapters.foundry import wire
from gridwarden.adapters.foundry.companion import Companion
from gridwarden.adapters.foundry.geometry import Canvas
from gridwarden.adapters.foundry.mirror import Mirror
from gridwarden.adapters.foundry.pictures import Pictures
from gridwarden.adapters.foundry.requests import Request, Requests
from gridwarden.adapters.foundry.settings import USUAL, FoundrySettings
from gridwarden.adapters.foundry.stat_maps import system_named
from gridwarden.adapters.foundry.stats import StatMap
from gridwarden.adapters.foundry.wire import Close, MalformedError, encode
from gridwarden.adapters.writes import Failed, Landed, Write
from gridwarden.rules.model.board import Deed
from gridwarden.rules.model.events import Command
from gridwarden.rules.text.sentences import Text, text

KNOWN_VERSIONS = ("12", "13", "14")
SILENT_BEATS = 4
JOINING_BEATS = 24
"""Beats of silence that are allowed while the browser reads a large world."""
STUCK_BEATS = 6
HELD_LIMIT = 1000

NO_GM = text("foundry.no-gm")


@define(eq=False)
class Peer:
    hello: wire.Hello
    send: Callable[[bytes], None]
    close: Callable[[Close, str], None]
    silence: int = 0
    """Heartbeats since it last said anything."""
    secrets: bytes = b""
    """What it was last sent of the secret hazards."""


class Session:
    def __init__(
        self,
        vocabulary: Vocabulary,
        report: Callable[[Report], None],
        counsel: Counsel | None = None,
        settings: FoundrySettings = USUAL,
    ) -> None:
        self._counsel, self._settings = counsel, settings
        self._companion: Companion | None = None
        """None while no tab leads, or the one that does has the first released module."""
        self._vocabulary = vocabulary
        self._report = report
        self.pictures = Pictures()
        self._peers: list[Peer] = []
        self._leader: Peer | None = None
        self._mirror: Mirror | None = None
        self._arriving: Mirror | None = None
        self._worlds_owed = 0
        self._had_world = False
        self._table_owed = False
        """The world was read anew, and is reported once it shows the writes that are under way."""
        self._held: list[Report] = []
        self._requests = Requests()
        self._unanswered = 0
        self._paused = False
        self._reports: deque[Report] = deque()
        self._reporting = False

    @property
    def connected(self) -> bool:
        return self._mirror is not None

    @property
    def mirror(self) -> Mirror | None:
        return self._mirror

    @property
    def picture_source(self) -> Peer | None:
        """The leading tab, unless it has the first released module, which knows no pictures."""
        return self._leader if self._mirror and self._leader and self._leader.hello.edition else None

    @property
    def progress(self) -> Text | None:
        """How much of a world has arrived, or None if none is arriving."""
        return text("foundry.reading", count=len(self._arriving.grounds)) if self._arriving else None

    @property
    def busy(self) -> bool:
        return bool(self._requests.pending)

    @property
    def viewed(self) -> str:
        return self._mirror.viewed if self._mirror and self._mirror.viewed in self._mirror.grounds else ""

    def join(self, peer: Peer) -> None:
        self._peers.append(peer)
        if self._leader:
            self._brief(peer)
            self.show_game()
        else:
            self._elect()

    def leave(self, peer: Peer, cause: Text | None = None) -> None:
        if peer not in self._peers:
            return
        self._peers.remove(peer)
        if peer is not self._leader:
            return
        self._leader = self._mirror = self._arriving = self._companion = None
        self._requests, self._worlds_owed, self._unanswered, self._held = Requests(), 0, 0, []
        self._table_owed = self._had_world = False
        self._elect()
        self._tell([Link(False, cause or (text("foundry.handing-over") if self._leader else NO_GM))])

    def dismiss(self) -> None:
        """Closes every link because the daemon stops. No tab takes over."""
        peers, self._peers, self._leader, self._mirror = self._peers, [], None, None
        self._requests, self._arriving, self._worlds_owed, self._companion = Requests(), None, 0, None
        for peer in peers:
            peer.close(Close.GOING_AWAY, "Gridwarden is stopping")

    def _elect(self) -> None:
        self._leader = min(self._peers, key=lambda peer: not peer.hello.active_gm, default=None)
        if (leader := self._leader) and leader.hello.edition and self._counsel:
            system = system_named(leader.hello.system)
            self._companion = Companion(
                self._counsel, self._settings, system, self._requests, leader.send, self._tell
            )
        for peer in self._peers:
            self._brief(peer)

    def _stat_map(self, peer: Peer) -> StatMap:
        return StatMap(system_named(peer.hello.system), self._vocabulary)

    def _brief(self, peer: Peer) -> None:
        stats = self._stat_map(peer)
        plan = {
            "paths": stats.watched(),
            "health": stats.health_paths(),
            "call": stats.damage_call,
            "creature": stats.system.creature,
        }
        if peer is self._leader:
            self._worlds_owed += 1
        leader = self._leader.hello.user if self._leader else ""
        peer.send(encode("lead" if peer is self._leader else "standby", leader=leader, **plan))
        peer.send(encode("ping", paused=self._paused))

    def relearn(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        for peer in self._peers:
            self._brief(peer)

    def show_paused(self, paused: bool) -> None:
        self._paused = paused
        for peer in self._peers:
            peer.send(encode("ping", paused=paused))

    def show_game(self) -> None:
        if self._companion and (mirror := self._mirror):
            secrets = self._companion.secrets(mirror)
            for peer in (peer for peer in self._peers if peer.hello.edition and peer.secrets != secrets):
                peer.secrets = secrets
                peer.send(secrets)
            self._companion.show_game(mirror)

    def rolls_on_sheet(self, token: str, roll: str) -> bool:
        companion, mirror = self._companion, self._mirror
        return bool(companion and mirror and companion.rolls_on_sheet(token, roll, mirror))

    def beat(self, peer: Peer) -> None:
        """Pings a peer, or drops a silent one. It counts beats, so that sleep does not look like silence."""
        leads = peer is self._leader
        peer.silence += 1
        if leads:
            self._unanswered = self._unanswered + 1 if self.busy or self._worlds_owed else 0
        joining = leads and self._worlds_owed > 0
        if peer.silence > (JOINING_BEATS if joining else SILENT_BEATS):
            self.drop(peer, Close.SILENT, "no answer to heartbeats", text("foundry.silent"))
        elif leads and self._unanswered > (JOINING_BEATS if joining else STUCK_BEATS):
            self.drop(peer, Close.STUCK, "a write was never answered", text("foundry.stuck"))
        else:
            peer.send(encode("ping", paused=self._paused))

    def drop(self, peer: Peer, code: Close, reason: str, cause: Text) -> None:
        peer.close(code, reason)
        self.leave(peer, cause)

    def receive(self, peer: Peer, data: bytes) -> None:
        if peer not in self._peers:
            return
        peer.silence = 0
        try:
            self._handle(peer, wire.decode(data))
        except MalformedError as error:
            self.drop(peer, Close.MALFORMED, str(error), text("foundry.malformed", detail=str(error)))

    def _handle(self, peer: Peer, message: wire.Message | None) -> None:
        match message:
            case wire.Where():
                canvas = Canvas.of(message.scene)
                cell = canvas.cell(message.x, message.y)
                look = {"centre": canvas.centre(cell), "polygons": canvas.polygons(frozenset({cell}))}
                peer.send(encode("cell", id=message.id, cell=cell, **look))
            case wire.Typed():
                said = Command(
                    self._with_cells(message),
                    message.user,
                    message.gm,
                    message.overheard,
                    message.token,
                    message.scene,
                    message.target,
                )
                if self._mirror and not self._table_owed:
                    self._tell([said])
                elif len(self._held) < HELD_LIMIT:
                    self._held.append(said)
            case _ if peer is not self._leader:
                pass
            case wire.Scenery() | wire.Picture():
                self.pictures.take(message)
            case wire.World():
                stats, allowed = self._stat_map(peer), self._settings.player_templates
                self._arriving = Mirror(message, stats, self._vocabulary, player_templates=allowed)
            case wire.Changes():
                self._changed(message)
            case wire.Ready():
                self._arrived(peer)
            case wire.Done() if self._mirror:
                self._unanswered = 0
                finished = self._news(self._requests.finish(message, self._mirror))
                requests, reports = self._requests.resume(self._mirror)
                self._send_requests(requests)
                self._tell([*finished, *reports])
                self._show_table(peer)
            case wire.Intent() if not (self._companion and self._mirror) or self._table_owed:
                peer.send(encode("go", id=message.id, ruled=False, stops=[]))
            case _ if isinstance(message, wire.Play) and self._companion and self._mirror:
                self._companion.take(message, self._mirror)

    def _with_cells(self, typed: wire.Typed) -> str:
        ground = self._mirror.grounds.get(typed.scene) if self._mirror else None
        cells = (ground.canvas.cell(point.x, point.y) for point in typed.points) if ground else ()
        return "".join((typed.text, *(f" {x},{y}" for x, y in cells)))

    def _changed(self, changes: wire.Changes) -> None:
        if self._arriving:
            self._held += (each for each in self._arriving.apply(changes) if isinstance(each, Notice))
        elif mirror := self._mirror:
            seen = mirror.apply(changes, self._requests.places())
            reports = self._news([each for each in seen if not self._requests.is_echo(each)])
            self._tell(self._companion.rolls.credited(reports, mirror) if self._companion else reports)
            if changes.players is not None:
                self.show_game()
            if any(sheet.veiled for sheet in changes.sheets):
                self._send_requests(self._requests.tidy([token.id for token in changes.tokens], mirror))
        elif not self._had_world:
            raise MalformedError("changes before world")

    def _arrived(self, peer: Peer) -> None:
        if (mirror := self._arriving) is None:
            raise MalformedError("ready before world")
        self._arriving, self._unanswered, self._had_world = None, 0, True
        self._worlds_owed = max(self._worlds_owed - 1, 0)
        if self._worlds_owed:
            # The rules changed meanwhile, so this world may lack values that they need.
            return
        reports: list[Report] = [] if self._mirror else [Link(True)]
        self._mirror, self._table_owed = mirror, True
        self._tell(reports)
        self._show_table(peer)

    def _news(self, reports: list[Report]) -> list[Report]:
        if not self._table_owed:
            return reports
        return [each for each in reports if isinstance(each, Landed | Failed | Notice)]

    def _show_table(self, peer: Peer) -> None:
        if (mirror := self._mirror) and self._table_owed and not self._requests.changing:
            self._table_owed, held, self._held = False, self._held, []
            table = evolve(mirror.table(), deeds=frozenset(Deed if peer.hello.edition else ()))
            self._tell([table, *self._warnings(peer.hello, mirror), *held])
            self._send_requests(self._requests.tidy(list(mirror.tokens), mirror))

    def _warnings(self, hello: wire.Hello, mirror: Mirror) -> Iterable[Notice]:
        if hello.foundry.partition(".")[0] not in KNOWN_VERSIONS:
            yield Notice(text("foundry.unknown-version", version=hello.foundry))
        mappings = (self._vocabulary.mapped_stats, *self._vocabulary.mapped_types.values())
        if not mirror.stats.system.known and not any(HEALTH in each for each in mappings):
            yield Notice(text("foundry.unknown-system", system=hello.system))
        elif mirror.sheets and not any(HEALTH in token.stats for token in mirror.tokens.values()):
            yield Notice(text("foundry.no-health"))
        if hello.edition < wire.EDITION:
            yield Notice(text("foundry.update"))

    def send(self, writes: Sequence[Write]) -> None:
        if self._mirror is None:
            self._tell([Failed(write.id, NO_GM) for write in writes])
            return
        requests, reports = self._requests.start(writes, self._mirror)
        self._send_requests(requests)
        self._tell(reports)

    def _send_requests(self, requests: Sequence[Request]) -> None:
        if self._companion:
            self._companion.write(self._companion.with_buttons(requests))
        elif requests and self._leader:
            self._leader.send(encode("writes", writes=requests))

    def _tell(self, reports: Iterable[Report]) -> None:
        """Passes reports on one at a time, since the bridge may call `send` from within `report`."""
        self._reports += reports
        if self._reporting:
            return
        self._reporting = True
        try:
            while self._reports:
                report = self._reports.popleft()
                self._requests.telling(report)
                self._report(report)
        finally:
            self._reporting = False
            self._reports.clear()
