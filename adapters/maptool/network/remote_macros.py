"""What we have a GM's MapTool run: the add-on's answers about formulas, and the GM's macro after damage."""

import json

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.maptool.campaign.inquiry import Inquiry, Step
from gridwarden.adapters.maptool.campaign.mirror import Mirror, Slot
from gridwarden.adapters.maptool.campaign.unreadable import unreadable_notice
from gridwarden.adapters.maptool.network.peers import ADDON, Peers, quoted
from gridwarden.adapters.maptool.network.port import Port
from gridwarden.rules.text.sentences import text

ANSWER_WITHIN = 10.0
PAUSE = 0.1
"""Between two questions, in which MapTool's window has time for the GM."""
MACRO_DONE_WITHIN = 15.0

# Macros know only the tokens of the current map, so it goes there, and back even if the macro fails.
# Many macros end with abort(0), which is no failure.
_CALL = (
    "[h: gw_map = {map}][h: gw_macro = {macro}][h: macro.catchAbort = 1]"
    "[h: gw_home = getCurrentMapID()]"
    '[h, if(gw_map != gw_home): execFunction("setCurrentMap", json.append("", gw_home), 1)]'
    "[h, if(gw_map != gw_home): setCurrentMap(gw_map)]"
    # macro() hands on the token with which its line began, so it needs a line of its own.
    """[h: switchToken({token})][h: evalMacro('[h, macro(gw_macro): ""]')]"""
)


class RemoteMacros:
    def __init__(self, mirror: Mirror, port: Port, peers: Peers) -> None:
        self._mirror, self._port, self._peers = mirror, port, peers
        self._inquiry = Inquiry(mirror, port.now)
        self._busy = self._mute = self._told = False

    @property
    def available(self) -> bool:
        """The campaign has the add-on, and a GM's MapTool is there to run it."""
        return self._client() is not None

    def start_over(self) -> None:
        """The add-on or a GM has come, so what was unknown may now be had."""
        self._mute = False
        self._inquiry.start_over()
        self.inquire()

    def inquire(self) -> None:
        """Asks soon for the values that are missing or out of date."""
        if self._busy:
            return
        if self._mirror.to_ask and self._client():
            self._busy = True
            self._port.after(PAUSE, "inquiry", self._ask)
        elif not self._told:
            self._told = True
            self._port.tell(*filter(None, [unreadable_notice(self._mirror)]))

    def call(self, slot: Slot, macro: str) -> None:
        """Runs the GM's macro on this token, on one GM's MapTool. It needs no add-on."""

        def done(answer: object) -> None:
            if answer is None:
                self._port.tell(Notice(text("maptool.macro-failed", macro=macro)))

        if client := self._peers.gm(slot.zone.id):
            code = _CALL.format(token=quoted(slot.native.guid), map=quoted(slot.zone.id), macro=quoted(macro))
            self._peers.ask(client, code, "1", MACRO_DONE_WITHIN, done)
        else:
            done(None)

    def _client(self) -> str | None:
        return self._peers.gm() if ADDON in self._peers.libraries and not self._mute else None

    def _ask(self) -> None:
        client = self._client()
        step = self._inquiry.next_step() if client else None
        self._port.tell(*self._inquiry.events())
        if client and step:
            code = f'[h, macro("answer@lib:{ADDON}"): {quoted(json.dumps(step))}]'
            self._peers.ask(client, code, "macro.return", ANSWER_WITHIN, lambda got: self._take(step, got))
            return
        self._busy = False
        self.inquire()

    def _take(self, step: Step, answer: object) -> None:
        # The first release of the add-on has no such macro.
        self._mute = answer is None and step["do"] == "functions"
        self._inquiry.take(step, answer)
        if self._mute:
            self._inquiry.give_up()
        self._port.tell(*self._inquiry.events())
        self._port.after(PAUSE if step["do"] == "evaluate" else 0, "inquiry", self._ask)
