"""Tells the GM's terminal how far a slow join has come."""

import time

import structlog

from gridwarden.adapters.contract import Context
from gridwarden.rules.text.sentences import Text

log = structlog.get_logger()

EVERY = 2.0


class JoinProgress:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._next: float | None = None

    def show(self, state: Text | None) -> None:
        """None while no join is under way. One that is over quickly shows nothing."""
        if state is None:
            self._next = None
        elif self._next is None:
            self._next = time.monotonic() + EVERY
        elif time.monotonic() >= self._next:
            self._next = time.monotonic() + EVERY
            log.info(self._context.render(state), table=self._context.table, kind="joining")
