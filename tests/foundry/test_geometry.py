import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwarden.adapters.foundry.areas import TooLargeError, cells_under
from gridwarden.adapters.foundry.geometry import Canvas
from gridwarden.adapters.foundry.wire import Figure, Outline, Scene
from gridwarden.rules.model.grid import Grid, Layout


def canvas(grid=1, size=100, x=0, y=0):
    return Canvas.of(Scene("s", "s", grid, size, 5, x, y))


def footprint(on, width=1, height=None, shape=0):
    return on.footprint(Figure("s.t", "s", "t", 0, 0, width=width, height=height or width, shape=shape))


@pytest.mark.parametrize(
    ("grid", "corner", "cell"),
    [
        (2, (3450, 2078), (35, 24)),
        (2, (2800, 1645), (28, 19)),
        (3, (2950, 2166), (30, 25)),
        (3, (3500, 2599), (35, 30)),
        (4, (3898, 1500), (45, 15)),
        (4, (3811, 1650), (44, 17)),
        (5, (1126, 1750), (13, 18)),
        (5, (1040, 1900), (12, 19)),
    ],
)
def test_hexes_lie_where_saved_worlds_have_their_tokens(grid, corner, cell):
    on = canvas(grid)
    assert on.anchor(footprint(on), *corner) == cell
    assert on.corner(footprint(on), cell) == pytest.approx(corner, abs=1)


@pytest.mark.parametrize(("grid", "cell"), [(1, (2, 1)), (0, (1, 1))])
def test_a_shifted_background_moves_unseen_squares_but_not_the_grid(grid, cell):
    assert canvas(grid, x=530, y=500).cell(710, 650) == cell


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    grid=st.integers(0, 5),
    size=st.integers(20, 300),
    padding=st.tuples(st.integers(0, 2000), st.integers(0, 2000)),
    cell=st.tuples(st.integers(-9, 60), st.integers(-9, 60)),
    width=st.sampled_from([0.5, 1, 1.5, 2, 3, 4]),
    shape=st.integers(0, 5),
)
def test_a_placed_token_is_read_back_on_its_cell_and_padding_only_renumbers(
    grid, size, padding, cell, width, shape
):
    on = canvas(grid, size, *padding)
    token = footprint(on, width, shape=shape)
    assert on.anchor(token, *on.corner(token, cell)) == cell
    assert (0, 0) in token.shape
    if grid:
        bare = canvas(grid, size)
        assert bare.centre(bare.cell(*on.centre(cell))) == pytest.approx(on.centre(cell), abs=1e-6)


@pytest.mark.parametrize("grid", [2, 3, 4, 5])
def test_big_hex_tokens_cover_the_usual_patches(grid):
    on = canvas(grid)
    assert [len(footprint(on, across).shape) for across in (0.5, 1, 2, 3, 4)] == [1, 1, 3, 7, 12]
    assert set(footprint(on, 3).shape) == set(Grid(Layout.HEX).block(3))
    assert [len(footprint(on, 3, shape=shape).shape) for shape in range(6)] == [7, 7, 6, 6, 8, 7]


def test_a_square_token_is_known_by_its_top_left_cell_even_off_the_grid():
    on = canvas(x=500, y=500)
    assert on.anchor(footprint(on, 2), 740, 660) == (2, 2)
    assert footprint(on, 2, 1).shape == ((0, 0), (1, 0))
    assert on.anchor(footprint(on, 0.5), 550, 550) == (0, 0)
    assert len(footprint(on, 1e9).shape) == 2500


def test_the_frame_changes_with_the_ground_and_not_with_the_padding():
    frames = [
        canvas(**fields).grid.frame for fields in ({}, {"x": 500}, {"size": 70}, {"x": 30}, {"grid": 2})
    ]
    assert frames[0] == frames[1]
    assert len(set(frames)) == 4


BAR = {"x": 100, "y": 200, "width": 300, "height": 100}
CROSS = {(2, 1), (1, 2), (2, 2), (3, 2), (2, 3)}


@pytest.mark.parametrize(
    ("shapes", "cells"),
    [
        ([Outline("rectangle", **BAR)], {(1, 2), (2, 2), (3, 2)}),
        ([Outline("rectangle", rotation=90, **BAR)], {(2, 1), (2, 2), (2, 3)}),
        ([Outline("rectangle", **BAR), Outline("ellipse", True, 200, 200, 100, 100)], {(1, 2), (3, 2)}),
        ([Outline("ellipse", False, 140, 140, 220, 220)], CROSS),
        ([Outline("polygon", x=100, points=(0, 0, 220, 0, 0, 220))], {(1, 0), (2, 0), (1, 1)}),
        ([Outline("circle", x=250, y=250, distance=5)], CROSS),
        ([Outline("rect", x=100, y=100, distance=14.15, rotation=45)], {(1, 1), (2, 1), (1, 2), (2, 2)}),
        ([Outline("ray", x=150, y=100, distance=15, width=5, rotation=90)], {(1, 1), (1, 2), (1, 3)}),
        ([Outline("cone", x=50, y=150, distance=12, angle=54)], {(1, 1), (2, 0), (2, 1), (2, 2)}),
        ([Outline("rectangle", False, 310, 310, 20, 20)], {(3, 3)}),
        ([Outline("polygon", points=(10, 10, 290, 10))], {(0, 0), (1, 0), (2, 0)}),
        (
            [
                Outline("outline", points=(0, 0, 300, 0, 300, 100, 0, 100)),
                Outline("outline", points=(110, 10, 190, 10, 190, 90, 110, 90)),
            ],
            {(0, 0), (2, 0)},
        ),
        ([Outline("spiral"), Outline("polygon")], set()),
    ],
)
def test_an_area_covers_the_cells_whose_centre_it_holds(shapes, cells):
    assert cells_under(shapes, canvas()) == cells


def test_a_vast_area_is_refused_before_it_is_counted():
    with pytest.raises(TooLargeError):
        cells_under([Outline("circle", distance=1e12)], canvas())


@pytest.mark.parametrize("grid", range(6))
def test_our_drawing_covers_exactly_its_cells(grid):
    on, cells = canvas(grid, 70, 350, 303), frozenset({(0, 0), (1, 0), (2, 0), (4, 0), (1, 1), (5, 7)})
    assert cells_under([Outline("polygon", points=tuple(each)) for each in on.polygons(cells)], on) == cells
