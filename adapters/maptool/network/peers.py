"""The other MapTools in the game: who they are, and how we have them run a macro and answer.

A client takes messages in order, and only when it has finished what it was doing. So its answer also
tells us that we have heard all that it had to send before.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from itertools import count
from secrets import token_hex

from attrs import evolve, frozen

from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network.port import Port

ADDON = "gridwarden"
"""The namespace of our add-on."""
ASK_AGAIN_AFTER = 0.25
DIALOG_WITHIN = 60.0
_OUR_DEPTH = 2
"""How many macros are running in a client that runs nothing but our question."""

Answered = Callable[[object], None]
"""Takes what the macro returned, as JSON, or None if no answer came in time."""


@frozen
class Player:
    name: str
    gm: bool
    zone: str


def libraries_in(welcome: wire.Welcome) -> set[str]:
    return {entry.library.namespace.lower() for entry in welcome.libraries.entries}


def quoted(text: str) -> str:
    """A macro expression for this text, whatever quotes and brackets it holds."""
    return f'base64.decode("{b64encode(text.encode(errors="replace")).decode()}")'


class Peers:
    def __init__(self, port: Port, our_name: str) -> None:
        self._port, self._name = port, our_name
        self.players: dict[str, Player] = {}
        """By casefolded name. The one who changed maps last comes last."""
        self.libraries: set[str] = set()
        """The namespaces of the campaign's add-ons."""
        self._questions: dict[str, Answered] = {}
        self._idle_depths: dict[str, int] = {}
        self._ids = map(f"{token_hex(4)}-{{}}".format, count())

    def receive(self, message: wire.Message) -> None:
        match message.WhichOneof("which"):
            case "player_connected":
                new = message.player_connected.player
                self.players[new.name.casefold()] = Player(new.name, new.role == "GM", new.zone)
            case "player_disconnected":
                self.players.pop(message.player_disconnected.player.name.casefold(), None)
            case "player_status":
                status = message.player_status
                if player := self.players.pop(status.name.casefold(), None):
                    self.players[status.name.casefold()] = evolve(player, zone=status.zone)
            case "add_libraries":
                self.libraries |= {entry.namespace.lower() for entry in message.add_libraries.entries}
            case "remove_libraries":
                self.libraries -= {name.lower() for name in message.remove_libraries.names}
            case "remove_all_libraries":
                self.libraries.clear()
            case "exec_link" if message.exec_link.link.startswith("gridwarden:answer:"):
                id, _, answer = message.exec_link.link.removeprefix("gridwarden:answer:").partition(":")
                self._answered(id, decoded(answer))

    def gm(self, zone: str = "") -> str | None:
        """A GM's MapTool, if possible one that shows this map. A daemon shows none, and comes last."""
        gms = [p for p in self.players.values() if p.gm and p.name.casefold() != self._name.casefold()]
        best = min(gms, key=lambda gm: (not gm.zone, gm.zone != zone, gm.name), default=None)
        return best.name if best else None

    def connected(self, name: str) -> str | None:
        player = self.players.get(name.casefold())
        return player.name if player else None

    def call(self, client: str, function: str, *arguments: str) -> None:
        """Has this client call one of MapTool's macro functions. An error there only goes to its log."""
        texts = [wire.Argument(text=each) for each in arguments]
        call = wire.ExecFunction(target=client, source=self._name, name=function, arguments=texts)
        self._port.post(wire.Message(exec_function=call))

    def ask(self, client: str, code: str, value: str, within: float, then: Answered) -> None:
        """Has this client run the macro `code`, and send us what the expression `value` gives after it."""
        id = next(self._ids)
        self._questions[id] = then
        self._port.after(within, ("answer", id), lambda: self._answered(id, None))
        link = f'"gridwarden:answer:{id}:" + base64.encode(json.append("", {value}))'
        # No client has this name, so none follows the link; but all are sent it, and we too.
        self.call(client, "evalMacro", f'{code}[h: execLink({link}, 0, "gridwarden:")]')

    def when_idle(self, client: str, within: float, then: Callable[[], None]) -> None:
        """Calls `then` once this client has finished what it was doing, or is silent for `within` seconds."""
        until = self._port.now() + DIALOG_WITHIN

        def ask() -> None:
            self.ask(client, "", 'json.get(getMacroContext(), "stackSize")', within, answered)

        def answered(depth: object) -> None:
            if isinstance(depth, int) and depth > self._idle_depths.get(client, _OUR_DEPTH):
                # Another macro is under way there, and showing a dialog.
                if self._port.now() < until:
                    self._port.after(ASK_AGAIN_AFTER, ask, ask)
                    return
                self._idle_depths[client] = depth
            then()

        ask()

    def forget_questions(self) -> None:
        self._questions.clear()

    def _answered(self, id: str, answer: object) -> None:
        self._port.cancel(("answer", id))
        if then := self._questions.pop(id, None):
            then(answer[0] if isinstance(answer, list) and answer else None)


def decoded(packed: str) -> object:
    """JSON that a macro sent in Base64, or None."""
    try:
        return json.loads(b64decode(packed).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
