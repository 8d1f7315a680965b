from itertools import pairwise
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridwarden.rules.model.grid import Grid, Layout
from gridwarden.rules.text.cells import cells_in, read_cell
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sheet import read_maximum, read_stat, write_stat

cells = st.tuples(st.integers(-30, 30), st.integers(-30, 30))
grids = st.sampled_from(Layout).map(Grid)


@given(grids, cells, cells)
def test_a_line_goes_from_neighbour_to_neighbour(grid, start, end):
    line = grid.line(start, end)
    assert (line[0], line[-1], len(line)) == (start, end, grid.distance(start, end) + 1)
    assert all(b in grid.neighbours(a) for a, b in pairwise(line))


@given(grids.filter(lambda grid: grid.is_hex), cells)
def test_the_six_neighbours_of_a_hex_lie_one_apart(grid, cell):
    assert [round(dist(grid.centre(cell), grid.centre(each)), 6) for each in set(grid.neighbours(cell))] == [
        1
    ] * 6


@pytest.mark.parametrize(
    ("layout", "cell", "further"),
    [
        (Layout.ODD_R, (0, 1), 0),
        (Layout.EVEN_R, (0, 1), 0),
        (Layout.ODD_Q, (1, 0), 1),
        (Layout.EVEN_Q, (1, 0), 1),
    ],
)
def test_odd_and_even_say_which_rows_are_shifted(layout, cell, further):
    assert Grid(layout).centre(cell)[further] == (0.5 if "odd" in layout else -0.5)


@given(grids, cells, st.integers(1, 4))
def test_a_footprint_keeps_its_shape_anywhere(grid, anchor, size):
    shape = grid.block(size)
    assert grid.shape_of(anchor, grid.cover(anchor, shape)) == tuple(sorted(shape))
    assert len(shape) == ((1, 3, 7, 12) if grid.is_hex else (1, 4, 9, 16))[size - 1]


@pytest.mark.parametrize(
    ("word", "cell"),
    [
        ("5,2", (5, 2)),
        ("5C", (5, 2)),
        ("5c", (5, 2)),
        ("C5", (5, 2)),
        ("0AA", (0, 26)),
        ("-2-A", (-2, -1)),
        ("5", None),
    ],
)
def test_cells_are_read_as_the_overlay_writes_them(word, cell):
    assert read_cell(word) == cell


def test_rectangles_and_stray_spaces():
    assert cells_in("2, 0; 3,1..4,2") == {(2, 0), (3, 1), (3, 2), (4, 1), (4, 2)}
    with pytest.raises(Refused):
        cells_in("0,0..9999999,9999999")


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *(
            ("+5", 5),
            (" 17 ", 17),
            ("12/20", 12),
            ("1,5", 1.5),
            ("−3", -3),
            ("", None),
            ("  ", None),
            ("7.0", 7),
        ),
        *(("1.000", "1.000"), ("{HP*2}", "{HP*2}"), ("12 HP", "12 HP"), ("1d6", "1d6")),
    ],
)
def test_stats_are_read_rightly_or_stay_text(typed, value):
    assert read_stat(typed) == value


@pytest.mark.parametrize(
    ("like", "value", "written"),
    [
        ("+5", 3, "+3"),
        ("+5", -1, "-1"),
        ("12 / 20", 8, "8 / 20"),
        ("1,5", 0.5, "0,5"),
        (" 17 ", 9, " 9 "),
        ("", 4, "4"),
    ],
)
def test_writing_keeps_the_form(like, value, written):
    assert write_stat(value, like) == written
    assert read_maximum("12/20") == 20
