from math import dist

import pytest

from gridwarden.adapters.maptool.campaign.footprints import cells_marked, footprint_of
from gridwarden.adapters.maptool.campaign.lattice import Kind, Lattice
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from tests.maptool import recorded
from tests.maptool.moves import new_token

TABLES = recorded.notes("grid_table")["grids"]
SQUARES = Lattice(Kind.SQUARE, 50)
CELLS = [(x, y) for x in range(-3, 4) for y in range(-3, 4)]


def lattice_of(table):
    grid = table["grid"]
    ratio = {"ratio": grid["hex_grid"]["hex_ratio"]} if "hex_grid" in grid else {}
    kind = Kind(table["size_map_key"].rpartition(".")[2])
    return Lattice(kind, grid["size"], grid.get("offset_x", 0), grid.get("offset_y", 0), **ratio)


def piece(position, **fields):
    return NativeToken.read(new_token("T", position, **fields))


every_grid = pytest.mark.parametrize("table", TABLES, ids=lambda table: lattice_of(table).grid().frame)
with_cells = pytest.mark.parametrize("table", [t for t in TABLES if "gridless_grid" not in t["grid"]])


@with_cells
def test_conversions_agree_with_maptool(table):
    lattice = lattice_of(table)
    assert [[x, y, *lattice.snap(x, y)] for x, y, *_ in table["pixel_to_cell"]] == table["pixel_to_cell"]
    for column, row, x, y, *back in table["cell_to_pixel_and_back"]:
        assert lattice.position((column, row)) == (x, y)
        assert lattice.snap(x, y) == tuple(back)


@with_cells
def test_footprints_agree_with_maptool(table):
    lattice = lattice_of(table)
    for size in table["footprints"]:
        for case in size["at"]:
            sizes = [{"key": table["size_map_key"], "value": size["id"]}]
            footprint = footprint_of(piece((0, 0), sizes=sizes), lattice)
            cells = lattice.grid().cover(tuple(case["cell"]), footprint.shape)
            assert sorted(map(list, cells)) == sorted(case["occupied"]), size["name"]
            # On stretched hexes, the recording has the picture of a regular one.
            if lattice.ratio == SQUARES.ratio:
                box = [side * size["scale"] for side in case["bounds"][2:]]
                assert footprint.box == pytest.approx(box, abs=2)


def test_gridless_sizes_agree_with_maptool():
    table = next(t for t in TABLES if "gridless_grid" in t["grid"])
    for size in table["footprints"]:
        token = piece((0, 0), sizes=[{"key": table["size_map_key"], "value": size["id"]}])
        footprint = footprint_of(token, lattice_of(table))
        assert footprint.box[0] == pytest.approx(50 * size["scale"], abs=0.1)
        assert len(footprint.shape) == max(1, round(size["scale"])) ** 2


@every_grid
def test_pixels_and_the_rules_agree_on_where_cells_are(table):
    lattice = lattice_of(table)
    for cell in CELLS:
        x, y = lattice.centre(cell)
        assert dist(lattice.on_plane(x, y), lattice.grid().centre(cell)) < 1e-9
        for cx, cy in lattice.corners(cell):
            assert lattice.cell_under(x + (cx - x) * 0.97, y + (cy - y) * 0.97) == cell
            assert lattice.cell_under(x + (cx - x) * 1.03, y + (cy - y) * 1.03) != cell


@every_grid
@pytest.mark.parametrize("snapped", [True, False])
def test_a_token_is_found_where_we_place_it(table, snapped):
    for size in table["footprints"]:
        token = piece((0, 0), snapped=snapped, sizes=[{"key": table["size_map_key"], "value": size["id"]}])
        footprint = footprint_of(token, lattice_of(table))
        assert [footprint.anchor(footprint.position(cell)) for cell in CELLS] == CELLS


@pytest.mark.parametrize(
    ("position", "size", "cell"), [((24, -24), 1, (0, 0)), ((26, -26), 1, (1, -1)), ((95, 110), 2, (2, 2))]
)
def test_an_unsnapped_token_is_on_the_cells_that_it_mostly_covers(position, size, cell):
    assert footprint_of(piece(position, size=size, snapped=False), SQUARES).anchor(position) == cell


@pytest.mark.parametrize(("snapped", "cell"), [(True, (1, 1)), (False, (2, 2))])
def test_without_a_grid_snapping_centres_the_picture(snapped, cell):
    token = piece((100, 100), snapped=snapped, sized=False, width=150, height=150)
    lattice = Lattice(Kind.GRIDLESS, 50)
    assert footprint_of(token, lattice).anchor(token.position) == cell
    assert cells_marked(token, lattice) == set(lattice.grid().cover(cell, lattice.grid().block(3)))


def test_a_stretched_marker_covers_the_ground_under_its_picture():
    free = {"sized": False, "width": 150, "height": 50}
    assert cells_marked(piece((90, 60), snapped=False, **free), SQUARES) == {(2, 1), (3, 1), (4, 1)}
    assert cells_marked(piece((100, 50), layer="OBJECT", **free), SQUARES) == {(1, 1), (2, 1), (3, 1)}
    assert cells_marked(piece((100, 50), layer="BACKGROUND", **free), SQUARES) == {(2, 1), (3, 1), (4, 1)}


@pytest.mark.parametrize(("scale", "cells"), [(1e12, 100 * 100), (0.01, 1), (float("nan"), 1), (-1, 1)])
def test_an_absurd_size_is_bounded(scale, cells):
    token = piece((0, 0), snapped=False, sized=False, scale_x=scale, scale_y=scale)
    assert len(cells_marked(token, SQUARES)) == cells
