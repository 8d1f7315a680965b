"""One connection to a MapTool server, without I/O: bytes and time go in, and `port` collects the rest."""

from collections.abc import Callable, Iterator, Sequence

import structlog
from attrs import evolve, frozen
from google.protobuf.message import DecodeError

from gridwarden.adapters.contract import Link, Notice, Vocabulary
from gridwarden.adapters.maptool.campaign import chat
from gridwarden.adapters.maptool.campaign.schema import NEWEST, OLDEST, Wire, release_of, wire
from gridwarden.adapters.maptool.network import login
from gridwarden.adapters.maptool.network.frames import MEGABYTE, Garbled, Splitter, TooLarge, unpack
from gridwarden.adapters.maptool.network.live_campaign import LiveCampaign
from gridwarden.adapters.maptool.network.login import LoginRefused, NameInUse
from gridwarden.adapters.maptool.network.port import Lost, Port, Silent
from gridwarden.adapters.maptool.network.settings import Settings
from gridwarden.adapters.writes import Failed, Say, Write
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Command, TableSeen
from gridwarden.rules.text.sentences import Text, text

log = structlog.get_logger()

GREETING_DELAY = 0.1
"""A greeting that arrives before the server listens for it is lost."""
ANSWER_WITHIN = 5.0
CAMPAIGN_WITHIN = 120.0
HEARTBEAT_EVERY = 20.0
PROBE_AFTER, SILENT_AFTER = 2, 4
"""Heartbeats without a byte. Not seconds, or our own sleep would look like silence."""
EARLY_LIMIT = 10_000


@frozen
class _Player:
    name: str
    gm: bool
    zone: str


class Session:
    def __init__(
        self,
        settings: Settings,
        vocabulary: Vocabulary,
        remembered: Callable[[], TableSeen | None],
        clock: Callable[[], float],
        usual_name: str = "",
    ) -> None:
        """With `usual_name`, we join under another one because our dead connection still holds it."""
        self._usual_name, self._silence = usual_name or settings.name, 0
        self.port = Port(clock)
        self._settings, self._vocabulary, self._remembered = settings, vocabulary, remembered
        self._release = release_of(settings.version) or NEWEST
        self._splitter = Splitter()
        self._policy: Wire | None = None
        """Known once we are let in."""
        self._campaign: LiveCampaign | None = None
        self._early: list[tuple[str, Wire]] = []
        self._players: dict[str, _Player] = {}
        self.port.after(GREETING_DELAY, "greeting", self._greet)

    @property
    def joined(self) -> bool:
        return self._campaign is not None

    @property
    def progress(self) -> Text | None:
        if self._campaign or self._policy is None or (percent := self._splitter.percent) is None:
            return None
        return text("maptool.receiving", percent=percent)

    def gm_map(self) -> str:
        """Of several GMs, the one who changed maps last."""
        zones = self._campaign.mirror.zones if self._campaign else {}
        return next((p.zone for p in reversed(self._players.values()) if p.gm and p.zone in zones), "")

    def receive(self, data: bytes) -> Iterator[None]:
        """Pauses after each message, so that its reports are ruled on before the next is applied.

        Raises `LoginRefused` and `Lost`.
        """
        address, self._silence = self._settings.address, 0
        try:
            for body in self._splitter.feed(data):
                try:
                    self._dispatch(unpack(body))
                except (Garbled, DecodeError) as error:
                    if self._policy is None:
                        raise LoginRefused(text("maptool.not-maptool", address=address)) from error
                    log.warning("maptool message skipped", cause=str(error))
                    self.port.tell(Notice(text("maptool.unreadable")))
                yield
        except TooLarge as error:
            if self._policy is None:
                raise LoginRefused(text("maptool.not-maptool", address=address)) from error
            raise LoginRefused(
                text("maptool.too-large", address=address, limit=error.limit // MEGABYTE)
            ) from error

    def wake(self) -> Iterator[None]:
        """Acts on the alarms that are due, pausing like `receive`."""
        while action := self.port.take_due():
            action()
            yield

    def write(self, writes: Sequence[Write]) -> None:
        for write in writes:
            if self._campaign is None:
                self.port.tell(Failed(write.id, text("maptool.not-connected")))
            elif isinstance(write.change, Say):
                self.port.post(chat.saying(write.change, self._settings.name))
            else:
                self._campaign.write(write.id, write.change)

    def relearn(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        if self._campaign:
            self._campaign.relearn(vocabulary)

    def _greet(self) -> None:
        self.port.post(login.hello(self._settings))
        self.port.after(ANSWER_WITHIN, "patience", self._give_up)

    def _give_up(self) -> None:
        raise Lost(text("maptool.no-answer", address=self._settings.address))

    def _beat(self) -> None:
        """The server answers no heartbeat and may have nothing to say, so a long silence gets a question."""
        self._silence += 1
        if (
            self._campaign
            and self._silence >= PROBE_AFTER
            and self._campaign.probe()
            and self._silence > SILENT_AFTER
        ):
            raise Silent(text("maptool.silent", address=self._settings.address))
        self.port.post(wire.Message(heartbeat={"value": self._settings.name}))
        self.port.after(HEARTBEAT_EVERY, "heartbeat", self._beat)

    def _dispatch(self, data: bytes) -> None:
        if self._policy is None:
            self._log_in(wire.Handshake.FromString(data))
            return
        message = wire.Message.FromString(data)
        kind = message.WhichOneof("which")
        if kind is None:
            return
        body = getattr(message, kind)
        match kind:
            case "player_connected":
                player = body.player
                self._players[player.name.casefold()] = _Player(player.name, player.role == "GM", player.zone)
            case "player_disconnected":
                self._players.pop(body.player.name.casefold(), None)
            case "player_status":
                if player := self._players.pop(body.name.casefold(), None):
                    self._players[body.name.casefold()] = evolve(player, zone=body.zone)
            case "set_policy":
                self._policy = body.policy
                if self._campaign:
                    self._campaign.set_policy(body.policy)
            case "set_campaign":
                self._load(body.campaign)
            case "chat":
                if self._campaign:
                    self._hear(body.line, self._campaign)
            case _ if self._campaign:
                self._campaign.receive(kind, body)
            case _ if len(self._early) < EARLY_LIMIT:
                self._early.append((kind, body))

    def _log_in(self, message: Wire) -> None:
        if (reply := login.reply_to(message, self._settings)) is not None:
            self.port.post(reply)
            self.port.after(CAMPAIGN_WITHIN, "patience", self._give_up)
        if message.HasField("welcome"):
            self._policy = message.welcome.policy
            self.port.after(CAMPAIGN_WITHIN, "patience", self._give_up)
            self.port.after(HEARTBEAT_EVERY, "heartbeat", self._beat)

    def _load(self, campaign: Wire) -> None:
        port, old = self.port, self._campaign
        if old and old.writing:
            # Our writes may have reached the server after this campaign did, and only the server knows.
            raise Lost(text("maptool.out-of-step"))
        live = LiveCampaign(
            campaign, port, self._release, self._vocabulary, self._remembered(), self._settings.health_bar
        )
        port.cancel_all(but="heartbeat")
        if old:
            live.take_over(old)
        # What was relayed while the server packed the campaign may be missing from it. It is no news.
        told = len(port.reports)
        live.set_policy(self._policy)
        early, self._early = self._early, []
        for kind, body in early:
            live.receive(kind, body)
        while len(port.reports) > told:
            port.reports.pop()
        self._campaign = live
        if not old:
            port.tell(Link(connected=True))
        port.tell(live.mirror.table())
        release = release_of(self._settings.version)
        if not old and not (release and OLDEST <= release <= NEWEST):
            port.tell(Notice(text("maptool.unknown-version", version=self._settings.version)))

    def _hear(self, line: Wire, live: LiveCampaign) -> None:
        sender = self._players.get(line.source.casefold())
        if sender is None or sender.name.casefold() == self._settings.name.casefold():
            return
        if sender.name.casefold() == self._usual_name.casefold():
            # That name is alive after all. Two of us would rule everything twice.
            raise NameInUse(
                text("maptool.name-in-use", address=self._settings.address, name=self._usual_name)
            )
        typed = chat.command_in(line, self._settings.name) or chat.command_in(line, self._usual_name)
        if typed is None:
            return
        zone = live.mirror.zones.get(sender.zone)
        slots = (zone or live.mirror).slots.values()
        tokens = [slot.view for slot in slots if isinstance(slot.view, Token)]
        name = chat.impersonated(line, {token.name for token in tokens})
        named = [token.id for token in tokens if token.name == name]
        actor = named[0] if len(named) == 1 else name or ""
        live.catch_up()
        self.port.tell(
            Command(typed.text, sender.name, sender.gm, typed.overheard, actor, zone.id if zone else "")
        )
