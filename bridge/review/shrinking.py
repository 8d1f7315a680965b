"""Makes a picture from a table small enough for a page."""

from io import BytesIO

from attrs import frozen
from PIL import Image

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
MOST_PIXELS = 85_000_000
"""A larger picture would take too much memory to open."""


@frozen
class Shrunk:
    webp: bytes
    original_size: tuple[int, int]


def shrink(data: bytes, longest_side: int) -> Shrunk | None:
    """None for what is no picture, or too large a one."""
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as opened:
            size = opened.size
            if size[0] * size[1] > MOST_PIXELS:
                return None
            opened.draft(None, (longest_side, longest_side))
            image = opened.convert("RGBA" if opened.has_transparency_data else "RGB")
        image.thumbnail((longest_side, longest_side))
        image.save(written := BytesIO(), "WEBP", quality=80, method=2)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return Shrunk(written.getvalue(), size)
