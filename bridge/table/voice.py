"""What we say at a table, and all else that is sent at most once and so needs no place in the outbox.

It takes ready-made words only for the GM. Players get what `Chat` makes of a ruling, and nothing else.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from uuid import uuid4

from gridwarden.adapters.writes import Change, Channel, Draw, Erase, Say, Write
from gridwarden.bridge.table.chat import Chat
from gridwarden.rules.model.ruling import Ruling

MAX_UNSAID = 20


class Voice:
    def __init__(self, send: Callable[[Sequence[Write]], None], is_joined: Callable[[], bool]) -> None:
        self._send, self._is_joined = send, is_joined
        self._unsaid: deque[Say] = deque(maxlen=MAX_UNSAID)

    def announce(
        self, chat: Chat, ruling: Ruling, *, to_gm: bool = True, whispers_seen: bool = False
    ) -> None:
        self._say(chat.messages(ruling, to_gm=to_gm, whispers_seen=whispers_seen))

    def tell_gm(self, said: str) -> None:
        self._say([Say(said, Channel.GM)])

    def tell_gm_unjoined(self, said: str) -> None:
        """Tells the GM of a table that is connected, whether or not we have joined it."""
        self._write([Say(said, Channel.GM)])

    def catch_up(self, drawings: Iterable[Draw | Erase]) -> None:
        """Sends these, and what the GM missed while the table was away."""
        unsaid = list(self._unsaid)
        self._unsaid.clear()
        self._write([*drawings, *unsaid])

    def _say(self, messages: Iterable[Say]) -> None:
        """With the table away, only what was meant for the GM is kept for later."""
        if self._is_joined():
            self._write(messages)
        else:
            self._unsaid += [each for each in messages if each.channel is Channel.GM]

    def _write(self, changes: Iterable[Change]) -> None:
        if writes := [Write(uuid4().hex, change) for change in changes]:
            self._send(writes)
