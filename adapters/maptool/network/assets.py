"""Fetches pictures from the server as any client does, without I/O."""

from collections.abc import Callable

from attrs import define, field

from gridwarden.adapters.common.pictures import LARGEST_FILE
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network.port import Port

PATIENCE = 30.0
"""Seconds without a further piece."""


@define
class _Transfer:
    done: Callable[[bytes | None], None]
    size: int | None = None
    data: bytearray = field(factory=bytearray)


class Assets:
    def __init__(self, port: Port) -> None:
        self._port = port
        self._transfers: dict[str, _Transfer] = {}

    def fetch(self, asset: str, done: Callable[[bytes | None], None]) -> None:
        """`done` gets None if the server lacks the picture, or it is too large."""
        self._end(asset, None)
        self._transfers[asset] = _Transfer(done)
        self._port.post(wire.Message(get_asset={"value": asset}))
        self._wait_for(asset)

    def receive(self, message: wire.Message) -> None:
        header, chunk = message.start_asset.header, message.asset_chunk.chunk
        if transfer := self._transfers.get(header.asset):
            transfer.size = header.size
            if not 0 < header.size <= LARGEST_FILE:
                self._end(header.asset, None)
        elif (transfer := self._transfers.get(chunk.asset)) and transfer.size:
            transfer.data += chunk.data
            self._wait_for(chunk.asset)
            if len(transfer.data) >= transfer.size:
                self._end(chunk.asset, bytes(transfer.data))
        else:
            # The server sends a whole asset only as its sign for a broken picture.
            self._end(message.put_asset.asset.id, None)

    def give_up(self) -> None:
        """Ends every transfer, since the campaign or the connection is gone."""
        for asset in list(self._transfers):
            self._end(asset, None)

    def _wait_for(self, asset: str) -> None:
        self._port.after(PATIENCE, ("asset", asset), lambda: self._end(asset, None))

    def _end(self, asset: str, data: bytes | None) -> None:
        if transfer := self._transfers.pop(asset, None):
            self._port.cancel(("asset", asset))
            transfer.done(data)
