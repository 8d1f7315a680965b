"""What we say at a table, and all else that is sent at most once and so needs no place in the outbox."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from uuid import uuid4

from gridwarden.adapters.writes import Change, Channel, Say, Write

MAX_UNSAID = 20


class Voice:
    def __init__(self, send: Callable[[Sequence[Write]], None], is_joined: Callable[[], bool]) -> None:
        self._send, self._is_joined = send, is_joined
        self._unsaid: deque[Say] = deque(maxlen=MAX_UNSAID)

    def send(self, changes: Iterable[Change]) -> None:
        """Sends these now. With the table away, only what was meant for the GM is kept for later."""
        if self._is_joined():
            self.force(changes)
        else:
            self._unsaid += [each for each in changes if isinstance(each, Say) and each.channel is Channel.GM]

    def force(self, changes: Iterable[Change]) -> None:
        """Sends these to a table that is connected, whether or not we have joined it."""
        if writes := [Write(uuid4().hex, change) for change in changes]:
            self._send(writes)

    def tell_gm(self, said: str) -> None:
        self.send([Say(said, Channel.GM)])

    def take_unsaid(self) -> list[Say]:
        unsaid = list(self._unsaid)
        self._unsaid.clear()
        return unsaid
