"""Waits for a framework's verdict on a drag, so that a vetoed move is never ruled."""

from collections.abc import Callable

from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.adapters.maptool.network.peers import ADDON, Peers
from gridwarden.adapters.maptool.network.port import Port

ANSWER_WITHIN = 5.0
ASK_AGAIN_AFTER = 0.25
DIALOG_WITHIN = 60.0
_OUR_DEPTH = 2
"""How many macros are running in a client that runs nothing but our question."""


class Vetoes:
    def __init__(self, mirror: Mirror, port: Port, peers: Peers) -> None:
        self._mirror, self._port, self._peers = mirror, port, peers
        self._idle_depths: dict[str, int] = {}

    def wait(self, player: str, then: Callable[[], None]) -> bool:
        """Calls `then` once this player's MapTool is done with its drop. False if nothing can veto."""
        client = self._peers.connected(player)
        # What another add-on does on a drag cannot be seen from here.
        if client and (self._mirror.judges or self._peers.libraries - {ADDON}):
            self._ask(client, self._port.now() + DIALOG_WITHIN, then)
            return True
        return False

    def _ask(self, client: str, until: float, then: Callable[[], None]) -> None:
        def answered(depth: object) -> None:
            if not isinstance(depth, int) or depth <= self._idle_depths.get(client, _OUR_DEPTH):
                then()
            elif self._port.now() < until:
                # The framework's macro is showing a dialog, and has not decided yet.
                self._port.after(ASK_AGAIN_AFTER, then, lambda: self._ask(client, until, then))
            else:
                self._idle_depths[client] = depth
                then()

        self._peers.ask(client, "", 'json.get(getMacroContext(), "stackSize")', ANSWER_WITHIN, answered)
