"""MapTool's frames: four bytes of length, then one message compressed with zstd."""

import sys
from collections.abc import Iterator

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MEGABYTE = 1 << 20
# A campaign of 3,000 tokens takes 0.3 MB on the wire and 1.6 MB unpacked.
FRAME_LIMIT = 64 * MEGABYTE
MESSAGE_LIMIT = 256 * MEGABYTE

_compressor = zstd.ZstdCompressor(1)


class TooLarge(Exception):
    def __init__(self, limit: int) -> None:
        self.limit = limit


class Garbled(Exception):
    """This frame cannot be read, but the next one can."""


def pack(message: bytes) -> bytes:
    body = _compressor.compress(message, _compressor.FLUSH_FRAME)
    return len(body).to_bytes(4, "big") + body


def unpack(body: bytes) -> bytes:
    # MapTool's frames do not state their size, so only a streaming decoder can cap it.
    decoder = zstd.ZstdDecompressor()
    try:
        message = decoder.decompress(body, MESSAGE_LIMIT + 1)
    except zstd.ZstdError as error:
        raise Garbled(str(error)) from error
    if len(message) > MESSAGE_LIMIT:
        raise TooLarge(MESSAGE_LIMIT)
    if not decoder.eof:
        raise Garbled("the frame ends early")
    return message


class Splitter:
    """Cuts a stream of bytes into the bodies of frames."""

    def __init__(self) -> None:
        self._rest = bytearray()

    @property
    def percent(self) -> int | None:
        """How much has come of the frame that is under way."""
        size = int.from_bytes(self._rest[:4], "big")
        return 100 * len(self._rest) // (4 + size) if len(self._rest) >= 4 else None

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._rest += data
        while len(self._rest) >= 4:
            size = int.from_bytes(self._rest[:4], "big")
            if size > FRAME_LIMIT:
                raise TooLarge(FRAME_LIMIT)
            if len(self._rest) < 4 + size:
                return
            body = bytes(self._rest[4 : 4 + size])
            del self._rest[: 4 + size]
            yield body
