"""A session without a socket, on the recorded campaign, with a clock that the test moves."""

from gridwarden.adapters.contract import Vocabulary
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network.channel import GREETING_DELAY
from gridwarden.adapters.maptool.network.frames import Splitter, pack, unpack
from gridwarden.adapters.maptool.network.session import Session
from gridwarden.adapters.maptool.network.settings import Settings
from gridwarden.adapters.writes import Write
from tests.maptool import recorded
from tests.maptool.server import World

VOCABULARY = Vocabulary(
    stats={
        "hp": ("hp", "TP"),
        "hp_max": ("hp_max", "MaxHP"),
        "ac": ("ac", "RK"),
        "stealth": ("stealth",),
        "bloodied": ("bloodied",),
        "ref": ("ref", "Dexterity"),
        "weapon": ("weapon", "Waffe"),
        "pc": ("pc",),
    },
    conditions={
        "hidden": ("hidden", "verborgen"),
        "invisible": ("invisible",),
        "prone": ("prone", "liegend"),
        "dead": ("dead",),
        "unconscious": ("unconscious", "incapacitated"),
        "incapacitated": ("incapacitated",),
    },
    concealing=frozenset({"hidden", "invisible"}),
    hazards={"fire": ("fire", "Feuer"), "rubble": ("rubble", "Geröll")},
    markers={"fire": ("fire", "Feuer"), "rubble": ("rubble", "Geröll")},
)


class Table:
    """`server` is what the server holds: it takes what we send and what the test relays."""

    def __init__(self, campaign=None, *, join="join_gm", vocabulary=VOCABULARY, remembered=None, **settings):
        self.time, self.count, self.sent = 0.0, 0, []
        usual = {"name": "Bot", "password": recorded.PASSWORD, "version": "1.18.6"}
        self.session = Session(
            Settings(**usual | settings), vocabulary, lambda: remembered, lambda: self.time
        )
        self.server = World(recorded.campaign(join) if campaign is None else campaign)
        self.time += GREETING_DELAY
        list(self.session.wake())
        *login, own_campaign = recorded.frames(join)
        list(self.session.receive(b"".join(login)))
        self.session.port.take_bytes()
        if campaign is not None:
            own_campaign = pack(wire.Message(set_campaign={"campaign": campaign}).SerializeToString())
        self.joining = self.feed(own_campaign)
        self.seen = self.joining[1]
        self.tokens = {token.name: token for token in self.seen.tokens}

    def feed(self, data):
        list(self.session.receive(data))
        return self._reports()

    def relay(self, *messages):
        for message in messages:
            self.server.apply(message)
        return self.feed(b"".join(pack(message.SerializeToString()) for message in messages))

    def hear(self, message):
        return self.feed(pack(message.SerializeToString()))

    def play(self, name):
        return self.relay(*recorded.messages(name))

    def write(self, *changes):
        """The writes are called w1, w2 and so on."""
        for change in changes:
            self.count += 1
            self.session.write([Write(f"w{self.count}", change)])
        return self._reports()

    def wait(self, seconds):
        end = self.time + seconds
        while (alarm := self.session.port.next_alarm()) <= end:
            self.time = max(self.time, alarm)
            list(self.session.wake())
        self.time = end
        return self._reports()

    def take(self, kind=None):
        """What we sent since the last call. The server applies it only now."""
        sent, self.sent = self.sent, []
        for message in sent:
            self.server.apply(message)
        return [message for message in sent if kind is None or message.HasField(kind)]

    def answer(self, zone):
        return self.feed(pack(wire.Message(put_zone={"zone": self.server.zone(zone)}).SerializeToString()))

    def settle(self):
        """The server takes our writes and answers our read-backs until all is quiet."""
        reports = []
        for _ in range(10):
            reports += self.wait(0.5)
            for request in self.take("get_zone"):
                reports += self.answer(request.get_zone.zone)
        return reports

    def _reports(self):
        port = self.session.port
        self.sent += [wire.Message.FromString(unpack(body)) for body in Splitter().feed(port.take_bytes())]
        reports = list(port.reports)
        port.reports.clear()
        return reports


def only(kind, reports):
    return [report for report in reports if isinstance(report, kind)]
