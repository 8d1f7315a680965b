"""The names that macros know for MapTool's token sizes."""

from gridwarden.adapters.maptool.campaign.lattice import Kind
from gridwarden.adapters.maptool.campaign.tokens import NativeToken

_SQUARE_SIZES = {
    "Fine": "7F000101CD65152A010000002A000101",
    "Diminutive": "7F000101CD65152A020000002A000101",
    "Tiny": "7F000101CE65152A030000002A000100",
    "Small": "7F000101CE65152A040000002A000100",
    "Large": "7F000101D065152A060000002A000100",
    "Huge": "7F000101D065152A070000002A000100",
    "Gargantuan": "7F000101D165152A080000002A000101",
    "Colossal": "7F000101E165152A090000002A000101",
}
_HEX_SIZES = {
    "1/6": "C0A80F0E0CB9FB560100000040A8090C",
    "1/4": "C0A80F0E0CB9FB560200000040A8090C",
    "1/3": "C0A80F0E0CB9FB560300000040A8090C",
    "1/2": "C0A80F0E0CB9FB560400000040A8090C",
    "2/3": "C0A80F0E0CB9FB560500000040A8090C",
    "Large": "7F00010109655C380200000038000101",
    "Huge": "7F00010109655C380300000038000101",
    "Humongous": "C0A80F464BAAC1B10900000080800A42",
}
_GRIDLESS_SIZES = {str(step): f"C0A80F0EBEFED0A2{step + 12:02X}00000080800E0E" for step in range(-11, 21)}

SIZE_IDS = {
    Kind.SQUARE: _SQUARE_SIZES,
    Kind.ISOMETRIC: _SQUARE_SIZES,
    Kind.HEX_COLUMNS: _HEX_SIZES,
    Kind.HEX_ROWS: _HEX_SIZES,
    Kind.GRIDLESS: _GRIDLESS_SIZES,
}
"""For each kind of grid, the ids of its sizes by their names. The usual size needs none."""

_NAMES = {id: name for sizes in SIZE_IDS.values() for name, id in sizes.items()}


def size_name(token: NativeToken, grid: Kind) -> str:
    """What `getSize()` gives."""
    if not token.sized:
        return ""
    return _NAMES.get(token.sizes.get(grid, ""), "0" if grid is Kind.GRIDLESS else "Medium")
