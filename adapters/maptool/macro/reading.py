"""What macros can see of a map, in the form in which the network adapter holds it."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from gridwarden.adapters.maptool.campaign import initiative
from gridwarden.adapters.maptool.campaign.areas import Line
from gridwarden.adapters.maptool.campaign.lattice import Kind, Lattice
from gridwarden.adapters.maptool.campaign.sheets import Definitions
from gridwarden.adapters.maptool.campaign.tokens import NativeToken, Trail
from gridwarden.adapters.maptool.campaign.walls import Blocking
from gridwarden.adapters.maptool.macro import wire

_KINDS = {
    "Vertical Hex": Kind.HEX_COLUMNS,
    "Isometric Hex": Kind.HEX_COLUMNS,
    "Horizontal Hex": Kind.HEX_ROWS,
    "Isometric": Kind.ISOMETRIC,
    "None": Kind.GRIDLESS,
}
# Macros know a size by its English name, and the footprints by its id.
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


def definitions_of(campaign: wire.Campaign) -> Definitions:
    return Definitions(
        {kind.name: dict(kind.properties) for kind in campaign.types}, tuple(sorted(campaign.states))
    )


def lattice_of(grid: wire.GridInfo) -> Lattice:
    kind, size = _KINDS.get(grid.type, Kind.SQUARE), max(grid.size, 1)
    if kind in (Kind.HEX_COLUMNS, Kind.HEX_ROWS) and 0.01 < grid.second_dimension / size < 100:
        return Lattice(kind, size, grid.x_offset, grid.y_offset, size / grid.second_dimension)
    return Lattice(kind, size, grid.x_offset, grid.y_offset)


def token_of(row: wire.Row, lattice: Lattice, bar: str, spellings: Mapping[str, str]) -> NativeToken:
    """`bar` counts as shown, since the add-on looks for itself before it sets one.

    Names of properties come in lower case, and a write would keep that spelling.
    """
    gridless = lattice.kind is Kind.GRIDLESS
    if gridless:
        position = row.cell
    elif row.snapped:
        position = lattice.position(row.cell)
    else:
        x, y = row.corner
        position = x - int(row.layout.get("xOffset", 0)), y - int(row.layout.get("yOffset", 0))
    sizes = _GRIDLESS_SIZES if gridless else _HEX_SIZES if lattice.is_hex else _SQUARE_SIZES
    states: dict[str, bool | float] = dict.fromkeys(row.states, True)
    return NativeToken(
        guid=row.id,
        name=row.name,
        position=position,
        trail=Trail(gridless or not row.snapped, tuple((spot.x, spot.y) for spot in row.path)),
        layer=row.layer,
        pc=row.pc,
        visible=row.visible,
        owner_only=row.owner_only,
        owners=frozenset(row.owners),
        owned_by_all=row.owned_by_all,
        snapped=row.snapped,
        sized=bool(row.size),
        sizes={lattice.kind: sizes.get(row.size, "")},
        picture=row.picture,
        scale=(1.0, 1.0),
        property_type=row.type,
        properties={spellings.get(name, name): raw for name, raw in zip(row.names, row.values, strict=False)},
        states=states | ({bar: 1.0} if bar else {}),
    )


def initiative_of(listed: wire.InitiativeList) -> initiative.Initiative:
    rows = tuple(initiative.Row(seat.tokenId, seat.initiative, seat.holding) for seat in listed.tokens)
    return initiative.Initiative(rows, listed.current, listed.round)


def blocking_of(sight: tuple[float, ...], move: tuple[float, ...]) -> Blocking:
    return Blocking(sight=tuple(_lines(sight)), move=tuple(_lines(move)))


def _lines(numbers: tuple[float, ...]) -> Iterator[Line]:
    """MapTool lists closed loops, and before each further loop the very first point again."""
    points = list(zip(numbers[::2], numbers[1::2], strict=False))
    start = 0
    for index, point in enumerate(points):
        # A loop may touch its own start; it is closed only if the list ends or goes home after that.
        if index > start and point == points[start] and points[index + 1 : index + 2] in ([], points[:1]):
            yield from pairwise(points[start : index + 1])
            start = index + 2
